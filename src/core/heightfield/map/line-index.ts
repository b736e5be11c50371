/**
 * Finds how many pixels a point of the ground is from the nearest line. There is a lattice of buckets for each power of
 * two of distance, and each holds the lines only in as much detail as shows from there.
 */
import type { Footprint } from '../render/footprint.js';
import type { Polylines } from './place-overlay.js';

/** The finest lattice has two to this power of buckets a side. */
const FINEST_LEVEL = 10;
/** A lattice leaves out the bends that are smaller than this share of a bucket, which is a few pixels wide. */
const DETAIL = 1 / 16;
/** Simplifying takes quadratic time at worst, so long lines are simplified in pieces. */
const PIECE = 1024;
/** Keeps a point, whose segment and whose extent have no length, from dividing by 0. */
const TINY = 1e-30;

interface Lattice {
  bucketsPerMeter: number;
  side: number;
  /** Bucket b holds the segments from `starts[b]` to `starts[b + 1]` in `members`. */
  starts: Uint32Array;
  members: Uint32Array;
  /** For each segment: its start, and the way to its end. */
  segments: Float32Array;
}

/** From the point (x, y) to a segment that starts at the origin. */
function distanceSquared(x: number, y: number, alongX: number, alongY: number): number {
  const share = Math.max(
    0,
    Math.min(1, (x * alongX + y * alongY) / (alongX * alongX + alongY * alongY) || 0),
  );
  return (x - share * alongX) ** 2 + (y - share * alongY) ** 2;
}

/** For each vertex, the largest tolerance at which Douglas and Peucker's method keeps it. */
function significanceOf({ vertices, ends }: Polylines): Float32Array {
  const significance = new Float32Array(vertices.length / 2);
  // A vertex is kept only while the one that split its stretch is, so its significance has that `limit`.
  const pending: [first: number, last: number, limit: number][] = [];
  ends.forEach((end, line) => {
    for (let first = ends[line - 1] ?? 0; first < end - 1; first += PIECE) {
      const last = Math.min(end - 1, first + PIECE);
      significance[first] = significance[last] = Infinity;
      pending.push([first, last, Infinity]);
    }
  });
  for (let task = pending.pop(); task; task = pending.pop()) {
    const [first, last, limit] = task;
    const [x, y] = [vertices[2 * first], vertices[2 * first + 1]];
    let farthest = -1;
    let largest = 0;
    for (let at = first + 1; at < last; at++) {
      const error = distanceSquared(
        vertices[2 * at] - x,
        vertices[2 * at + 1] - y,
        vertices[2 * last] - x,
        vertices[2 * last + 1] - y,
      );
      if (error > largest) [farthest, largest] = [at, error];
    }
    if (farthest < 0) continue;
    significance[farthest] = Math.min(limit, Math.sqrt(largest));
    pending.push([first, farthest, significance[farthest]], [farthest, last, significance[farthest]]);
  }
  return significance;
}

export class LineIndex {
  /** After `measure`: pixels to the nearest line, or Infinity if none is within reach. */
  distance = 0.5;

  /** In metres from the corner of the square that holds them all. */
  readonly #lines: Polylines;
  readonly #significance: Float32Array;
  readonly #west: number;
  readonly #south: number;
  readonly #size: number;
  /** Each is made when it is first needed. Lattice n has buckets of `size ÷ 2ⁿ`, and the first serves all larger ones. */
  readonly #lattices: (Lattice | undefined)[] = new Array(FINEST_LEVEL + 1).fill(undefined);

  /** The lines are in metres. A point is a line with two equal vertices. */
  constructor({ vertices, ends }: Polylines) {
    const low = [Infinity, Infinity];
    vertices.forEach((value, at) => (low[at & 1] = Math.min(low[at & 1], value)));
    [this.#west, this.#south] = low;
    this.#lines = { vertices: vertices.map((value, at) => value - low[at & 1]), ends };
    this.#size = this.#lines.vertices.reduce((most, value) => Math.max(most, value), TINY);
    this.#significance = significanceOf(this.#lines);
  }

  /** Looks as far as `reach` pixels from the footprint's point, and stops at the first line within `enough`. */
  measure(footprint: Footprint, reach: number, enough: number): void {
    const meters = reach * footprint.longest;
    const x = footprint.x - this.#west;
    const y = footprint.y - this.#south;
    const size = this.#size;
    this.distance = Infinity;
    if (x < -meters || y < -meters || x > size + meters || y > size + meters) return;
    // The finest lattice whose buckets are still as wide as the reach.
    const level = 31 - Math.clz32(Math.max(1, Math.min(size / meters, 1 << FINEST_LEVEL)));
    const { bucketsPerMeter, side, starts, members, segments } = (this.#lattices[level] ??=
      this.#makeLattice(level));
    const bucket =
      Math.max(0, Math.min(side - 1, (y * bucketsPerMeter) | 0)) * side +
      Math.max(0, Math.min(side - 1, (x * bucketsPerMeter) | 0));
    const { xx, xy, yy } = footprint;
    let nearest = Infinity;
    for (
      let slot = starts[bucket], end = starts[bucket + 1];
      slot < end && nearest > enough * enough;
      slot++
    ) {
      const at = 4 * members[slot];
      const fromX = x - segments[at];
      const fromY = y - segments[at + 1];
      const alongX = segments[at + 2];
      const alongY = segments[at + 3];
      // The point of the segment that is nearest on screen.
      const weightX = xx * alongX + xy * alongY;
      const weightY = xy * alongX + yy * alongY;
      const share = Math.max(
        0,
        Math.min(1, (fromX * weightX + fromY * weightY) / (alongX * weightX + alongY * weightY + TINY)),
      );
      const offX = fromX - share * alongX;
      const offY = fromY - share * alongY;
      nearest = Math.min(nearest, xx * offX * offX + 2 * xy * offX * offY + yy * offY * offY);
    }
    this.distance = Math.sqrt(nearest);
  }

  #segmentsAt(tolerance: number): Float32Array {
    const { vertices, ends } = this.#lines;
    const segments: number[] = [];
    ends.forEach((end, line) => {
      for (let from = ends[line - 1] ?? 0, to = from + 1; to < end; to++) {
        if (this.#significance[to] <= tolerance) continue;
        const [x, y] = [vertices[2 * from], vertices[2 * from + 1]];
        segments.push(x, y, vertices[2 * to] - x, vertices[2 * to + 1] - y);
        from = to;
      }
    });
    return Float32Array.from(segments);
  }

  /** A bucket holds every segment that comes within a bucket's width of it. */
  #makeLattice(level: number): Lattice {
    const side = 1 << level;
    const bucketsPerMeter = side / this.#size;
    const segments = this.#segmentsAt(level < FINEST_LEVEL ? DETAIL / bucketsPerMeter : 0);
    const inside = (buckets: number): number => Math.max(0, Math.min(side - 1, Math.floor(buckets)));
    const forEachBucket = (visit: (bucket: number, segment: number) => void): void => {
      for (let segment = 0; 4 * segment < segments.length; segment++) {
        const [x, y] = [segments[4 * segment] * bucketsPerMeter, segments[4 * segment + 1] * bucketsPerMeter];
        const [dx, dy] = [
          segments[4 * segment + 2] * bucketsPerMeter,
          segments[4 * segment + 3] * bucketsPerMeter,
        ];
        for (let row = inside(Math.min(y, y + dy) - 1); row <= inside(Math.max(y, y + dy) + 1); row++) {
          // The stretch of the segment that is within a bucket of this row.
          const a = x + dx * (dy ? Math.max(0, Math.min(1, (row - 1 - y) / dy)) : 0);
          const b = x + dx * (dy ? Math.max(0, Math.min(1, (row + 2 - y) / dy)) : 1);
          for (let column = inside(Math.min(a, b) - 1); column <= inside(Math.max(a, b) + 1); column++)
            visit(row * side + column, segment);
        }
      }
    };
    // A counting sort: each bucket's end is found, and then moved back to its start.
    const starts = new Uint32Array(side * side + 1);
    forEachBucket((bucket) => starts[bucket]++);
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
    const members = new Uint32Array(starts[side * side]);
    forEachBucket((bucket, segment) => (members[--starts[bucket]] = segment));
    return { bucketsPerMeter, side, starts, members, segments };
  }
}
