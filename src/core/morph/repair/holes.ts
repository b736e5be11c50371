import {
  BORDER,
  borderCorners,
  link,
  next,
  previous,
  type CornerTable,
} from '../../geometry/mesh/corner-table.js';
import { triangulatePolygon } from '../../geometry/mesh/triangulate.js';
import { add, scale, vectorAt } from '../../geometry/vector.js';
import { resized } from '../../resized.js';

/** Each hole's border corners, in the order in which its cap must run. */
function traceHoles(table: CornerTable): number[][] {
  const endingAt = new Map(borderCorners(table).map((corner) => [table.triangles[previous(corner)], corner]));
  const holes: number[][] = [];
  for (const start of endingAt.keys()) {
    const hole: number[] = [];
    for (let vertex = start; endingAt.has(vertex);) {
      const corner = endingAt.get(vertex)!;
      endingAt.delete(vertex);
      hole.push(corner);
      vertex = table.triangles[next(corner)];
    }
    holes.push(hole);
  }
  return holes;
}

/**
 * For each corner of a cap, its opposite in the cap or on the hole's border. The cap's corners are numbered from
 * `offset`. Undefined if the cap does not close the hole.
 */
function capOpposites(
  cap: number[],
  boundary: number[],
  hole: number[],
  offset: number,
): number[] | undefined {
  const facing = new Map(
    hole.map((corner, at) => [`${boundary[(at + 1) % boundary.length]},${boundary[at]}`, corner]),
  );
  cap.forEach((_, corner) => facing.set(`${cap[next(corner)]},${cap[previous(corner)]}`, offset + corner));
  const opposites = cap.map(
    (_, corner) => facing.get(`${cap[previous(corner)]},${cap[next(corner)]}`) ?? BORDER,
  );
  const isWhole = cap.length >= 3 * (boundary.length - 2) && facing.size === hole.length + cap.length;
  return isWhole && !opposites.includes(BORDER) ? opposites : undefined;
}

/** What the caps add to each array of a corner table. */
type Caps = Record<'positions' | 'triangles' | 'opposites', number[]>;

function addCap({ positions, triangles }: CornerTable, hole: number[], caps: Caps): void {
  const boundary = hole.map((corner) => triangles[previous(corner)]);
  const offset = triangles.length + caps.triangles.length;
  let cap = triangulatePolygon(positions, boundary);
  let opposites = capOpposites(cap, boundary, hole, offset);
  // A boundary that crosses itself from every side defeats ear clipping, but a fan round its centre always closes it.
  if (!opposites) {
    const center = (positions.length + caps.positions.length) / 3;
    const sum = boundary.map((vertex) => vectorAt(positions, vertex)).reduce(add);
    caps.positions.push(...scale(sum, 1 / boundary.length));
    cap = boundary.flatMap((vertex, at) => [vertex, boundary[(at + 1) % boundary.length], center]);
    opposites = capOpposites(cap, boundary, hole, offset)!;
  }
  for (const vertex of cap) caps.triangles.push(vertex);
  for (const opposite of opposites) caps.opposites.push(opposite);
}

function appended<Packed extends Float64Array | Uint32Array | Int32Array>(
  head: Packed,
  tail: number[],
): Packed {
  const whole = resized(head, head.length + tail.length);
  whole.set(tail, head.length);
  return whole;
}

/** Closes every hole. Each vertex must have one fan, as after `numberFans`. */
export function capHoles(table: CornerTable): { table: CornerTable; holes: number } {
  const loops = traceHoles(table);
  // Two borders between the same two vertices are a slit, which needs no cap.
  for (const [first, second] of loops.filter(({ length }) => length === 2))
    link(table.opposites, first, second);
  const holes = loops.filter(({ length }) => length > 2);
  const caps: Caps = { positions: [], triangles: [], opposites: [] };
  for (const hole of holes) addCap(table, hole, caps);
  const capped = {
    positions: appended(table.positions, caps.positions),
    triangles: appended(table.triangles, caps.triangles),
    opposites: appended(table.opposites, caps.opposites),
  };
  caps.opposites.forEach((opposite, at) => link(capped.opposites, table.triangles.length + at, opposite));
  return { table: capped, holes: holes.length };
}
