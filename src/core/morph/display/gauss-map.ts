/** The normal diagrams of a morph's two shapes, as points and arcs to draw. */
import { triangleOf, type CornerTable } from '../../geometry/mesh/corner-table.js';
import { IDENTITY, type Matrix3 } from '../../geometry/linear-map.js';
import { angleBetween, rotate, scale, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { forEachIndex, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Morph } from '../match.js';
import { NormalDiagram } from '../normal-diagram.js';
import { normalOf } from './geometry.js';

/** Points of the unit sphere, packed. `arcs` holds the two ends of each short piece. */
export interface DrawnDiagram {
  normals: Float32Array;
  arcs: Float32Array;
}

export interface GaussMap {
  a: DrawnDiagram;
  b: DrawnDiagram;
  /** The normal of each parallelogram. */
  crossings: Float32Array;
}

/** Four degrees, at which a polyline looks like an arc. */
const RADIANS_PER_PIECE = 0.07;
/** In pieces. An edge with a shorter arc is flat but for rounding, and is not drawn. */
const NEGLIGIBLE = 1e-3;
const PER_STEP = 2048;

const step = stepsOf('gauss map', { crossings: 4, a: 3, b: 3 });

function* drawDiagram(mesh: CornerTable, map: Matrix3): Work<DrawnDiagram> {
  const { normals, directions, bends } = yield* NormalDiagram.of(mesh, map);
  const normalAt = (corner: number): Vec3 => vectorAt(normals.subarray(4 * triangleOf(corner)), 0);
  const arcs: number[] = [];
  const addArc = (corner: number): void => {
    const opposite = mesh.opposites[corner];
    if (opposite < corner) return;
    const [from, to] = [corner, opposite].map((side) => scale(normalAt(side), bends[corner]));
    const angle = angleBetween(from, to);
    const pieces = Math.ceil(angle / RADIANS_PER_PIECE - NEGLIGIBLE);
    const at = (piece: number): Vec3 =>
      rotate(from, vectorAt(directions, corner), (bends[corner] * angle * piece) / pieces);
    for (let piece = 0; piece < pieces; piece++) arcs.push(...at(piece), ...at(piece + 1));
  };
  yield* forEachIndex('draw', bends.length, PER_STEP, addArc);
  return { normals: Float32Array.from(normals.filter((_, at) => at % 4 < 3)), arcs: Float32Array.from(arcs) };
}

export function* drawGaussMap(a: CornerTable, b: CornerTable, morph: Morph): Work<GaussMap> {
  const { counts } = morph;
  const crossings = new Float32Array((3 * counts.edges) / 2);
  const findCrossings = forEachIndex('draw', counts.edges / 2, PER_STEP, (at) =>
    crossings.set(normalOf(morph, a, b, counts.a + counts.b + 2 * at), 3 * at),
  );
  yield* step('crossings', findCrossings);
  return {
    a: yield* step('a', drawDiagram(a, IDENTITY)),
    b: yield* step('b', drawDiagram(b, morph.map)),
    crossings,
  };
}
