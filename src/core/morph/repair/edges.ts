/** Edges with more than two triangles: where solids touch, a fin stands on a surface, or a face is there twice. */
import {
  BORDER,
  buildCornerTable,
  facingEdge,
  link,
  triangleOf,
  type CornerTable,
} from '../../geometry/mesh/corner-table.js';
import { vertexCount, type Mesh } from '../../geometry/mesh.js';
import { cross, dot, normalize, perpendicular, subtract, vectorAt } from '../../geometry/vector.js';
import { forEachInSlices, inSlices } from '../../slices.js';
import type { Work } from '../../work.js';

/**
 * In radians, well above what single precision leaves between two faces that coincide. Of two such faces, the one
 * that ends a solid sorts before the one that starts the next.
 */
const COINCIDENT = 1e-4;
const PER_STEP = 4096;

/** For each of the edges that `corners` face, all the corners that face it. */
function* cornersRound(mesh: Mesh, corners: number[]): Work<number[][]> {
  const keyOf = (corner: number): number => {
    const [from, to] = facingEdge(mesh, corner);
    return Math.min(from, to) * vertexCount(mesh) + Math.max(from, to);
  };
  const edges = new Map(corners.map((corner) => [keyOf(corner), [] as number[]]));
  yield* inSlices('edges', mesh.triangles.length, (start, end) => {
    for (let corner = start; corner < end; corner++) edges.get(keyOf(corner))?.push(corner);
  });
  return [...edges.values()];
}

/**
 * Keeps one of each set of equal triangles among the suspects. Two that face opposite ways are the walls of two
 * solids, and both stay, unless every suspect has such a twin: then the mesh was saved with both its sides.
 */
function* withoutCopies({ positions, triangles }: Mesh, suspects: number[]): Work<Mesh> {
  const keysOf = (triangle: number): [front: string, back: string] => {
    const vertices = vectorAt(triangles, triangle);
    const first = vertices.indexOf(Math.min(...vertices));
    const [a, b, c] = [0, 1, 2].map((side) => vertices[(first + side) % 3]);
    return [`${a} ${b} ${c}`, `${a} ${c} ${b}`];
  };
  const isCopy = new Uint8Array(triangles.length / 3);
  const seen = new Set<string>();
  const backs: number[] = [];
  yield* forEachInSlices('edges', suspects, PER_STEP, (triangle) => {
    const [front, back] = keysOf(triangle);
    if (seen.has(front)) isCopy[triangle] = 1;
    else if (seen.has(back)) backs.push(triangle);
    seen.add(front);
  });
  if (2 * backs.length === seen.size) for (const triangle of backs) isCopy[triangle] = 1;
  return { positions, triangles: triangles.filter((_, corner) => !isCopy[triangleOf(corner)]) };
}

/**
 * Going round an edge, each face either enters solid or leaves it. They are paired like brackets, so that each pair
 * bounds one wedge of solid. Any that is left over is a border.
 */
function pairRound(table: CornerTable, corners: number[]): void {
  const { positions, triangles, opposites } = table;
  const [from, to] = facingEdge(table, corners[0]);
  const origin = vectorAt(positions, from);
  const axis = normalize(subtract(vectorAt(positions, to), origin));
  const [x, y] = [perpendicular(axis), cross(axis, perpendicular(axis))];
  const enters = (corner: number): boolean => facingEdge(table, corner)[0] === to;
  const angleOf = (corner: number): number => {
    const tip = subtract(vectorAt(positions, triangles[corner]), origin);
    const angle = Math.atan2(dot(tip, y), dot(tip, x)) + (enters(corner) ? COINCIDENT : -COINCIDENT);
    return (angle + 2 * Math.PI) % (2 * Math.PI);
  };
  const sorted = corners.toSorted((a, b) => angleOf(a) - angleOf(b));
  const isFree = (corner: number): boolean => opposites[corner] === BORDER;
  for (const corner of corners) opposites[corner] = BORDER;
  const entered: number[] = [];
  // A wedge may straddle the angle zero, so the leaving faces get a second turn.
  for (const corner of [...sorted, ...sorted.filter((other) => !enters(other))]) {
    if (enters(corner)) entered.push(corner);
    else if (isFree(corner) && entered.length > 0) link(opposites, corner, entered.pop()!);
  }
}

/** A table in which each triangle has at most one neighbour at each edge. `nonManifold` has a corner at each bad one. */
export function* separateSheets(mesh: Mesh, nonManifold: number[]): Work<CornerTable> {
  const suspects = new Set((yield* cornersRound(mesh, nonManifold)).flat().map(triangleOf));
  const { table, nonManifold: remaining } = yield* buildCornerTable(
    yield* withoutCopies(mesh, [...suspects]),
  );
  yield* forEachInSlices('edges', yield* cornersRound(table, remaining), PER_STEP, (corners) =>
    pairRound(table, corners),
  );
  return table;
}
