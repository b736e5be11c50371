// A scene made fit for solving: scaled to a diagonal of 1, cut into facets, and with no two facets in one place.
import { BoxIndex } from '../../../geometry/bvh/box-index.js';
import { FigureError } from '../../../errors.js';
import { dot } from '../../../geometry/vector.js';
import { forEachInSlices, inSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { noAreaError, roomCoordinatesOf, type RoomCoordinates } from '../../scene/room-coordinates.js';
import { emits, type Scene } from '../../scene/scene.js';
import { isGlassFace } from '../../scene/triangles.js';
import { PARALLEL } from '../../visibility/thresholds.js';
import { meshing } from '../progress.js';
import { Occluders } from '../rendering/occluders.js';
import { convexFacets, cornersOn, facetsOfFace, flatten, type Facet } from './facets.js';
import { subtractPolygon } from './polygon.js';
import { COPLANAR } from './tolerances.js';

export interface Room extends RoomCoordinates {
  scene: Scene;
  facets: Facet[];
  occluders: Occluders;
  area: number;
  /** With the parts that other faces cover. */
  faceAreas: Float64Array;
  /** The largest facet of each face that has any, with the parts that other faces cover. */
  largestFacets: Map<number, Facet>;
  /** For a face that has lost a whole facet, as a repeated one has, the face that covers it. */
  coveringFaces: Map<number, number>;
}

/** Each becomes at least one patch, with a hemicube in which all the others are drawn. */
const MAX_FACES = 100_000;
/** Two faces are equally large if their areas differ by less than this share, as copies do by rounding. */
const SAME_AREA = 1e-9;

/**
 * Where faces overlap in one plane, only one can be seen: a lamp rather than its ceiling, a rug rather than the
 * floor, the first of two copies. The other loses that part.
 */
function* removeOverlaps(
  facets: Facet[],
  scene: Scene,
  faceAreas: Float64Array,
  coveringFaces: Room['coveringFaces'],
): Work<Facet[]> {
  const search = yield* meshing(
    'index',
    BoxIndex.of(facets.length, (index) => cornersOn(facets[index])),
  );
  const isLamp = scene.materials.map(emits);
  const liesOnTop = (a: Facet, b: Facet): boolean => {
    if (isLamp[a.material] !== isLamp[b.material]) return isLamp[a.material];
    const [areaA, areaB] = [faceAreas[a.face], faceAreas[b.face]];
    return Math.abs(areaA - areaB) > SAME_AREA * areaA ? areaA < areaB : a.face < b.face;
  };
  const uncovered = (facet: Facet): Facet[] => {
    let pieces = [facet.outline];
    for (const index of search.nearBoxRound(cornersOn(facet), COPLANAR)) {
      const other = facets[index];
      if (dot(other.normal, facet.normal) < PARALLEL || !liesOnTop(other, facet)) continue;
      const corners = cornersOn(other);
      if (corners.some((corner) => Math.abs(dot(corner, facet.normal) - facet.offset) > COPLANAR)) continue;
      const cover = flatten(facet, corners);
      pieces = pieces.flatMap((piece) => subtractPolygon(piece, cover) ?? [piece]);
      if (pieces.length > 0) continue;
      coveringFaces.set(facet.face, other.face);
      return [];
    }
    if (pieces[0] === facet.outline) return [facet];
    return pieces.flatMap((piece) => convexFacets(cornersOn(facet, piece), facet));
  };
  const kept: Facet[] = [];
  yield* meshing(
    'overlaps',
    forEachInSlices('mesh', facets, 128, (facet) => kept.push(...uncovered(facet))),
  );
  return kept;
}

export function* buildRoom(scene: Scene): Work<Room> {
  const faceCount = scene.faces.ends.length;
  if (faceCount > MAX_FACES) {
    throw new FigureError(
      'limit',
      `${scene.name} has more than 100,000 polygons, the limit for textbook quality. Use standard quality.`,
    );
  }
  const { origin, size } = roomCoordinatesOf(scene);
  const positions = scene.positions.map((value, at) => (value - origin[at % 3]) / size);

  const all: Facet[] = [];
  const faceAreas = new Float64Array(faceCount);
  const largestFacets = new Map<number, Facet>();
  const addFaces = (start: number, end: number): void => {
    for (let face = start; face < end; face++) {
      if (isGlassFace(scene, face)) continue;
      const owner = { face, material: scene.faceMaterials[face] };
      for (const facet of facetsOfFace(scene, positions, owner)) {
        all.push(facet);
        faceAreas[face] += facet.area;
        if (facet.area > (largestFacets.get(face)?.area ?? 0)) largestFacets.set(face, facet);
      }
    }
  };
  yield* meshing('facets', inSlices('mesh', faceCount, addFaces, 256));
  if (all.length === 0) throw noAreaError(scene);

  const coveringFaces = new Map<number, number>();
  const facets = yield* removeOverlaps(all, scene, faceAreas, coveringFaces);
  const occluders = yield* meshing('occluders', Occluders.of(facets));
  const area = facets.reduce((sum, facet) => sum + facet.area, 0);
  return { scene, origin, size, facets, occluders, area, faceAreas, largestFacets, coveringFaces };
}
