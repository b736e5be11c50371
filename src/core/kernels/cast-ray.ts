// The twin of cast-ray.as.ts: one lane at a time, and rounded to single precision after every operation as it is.
import {
  BLOCK_PLANE,
  BLOCK_TRIANGLES,
  BLOCK_U,
  BLOCK_V,
  LANES,
  MISS,
  NODE_BOUNDS,
  NODE_CHILDREN,
} from './triangle-bvh-layout.js';

const single = Math.fround;
/** Stands in for 1 ÷ 0, as in the kernel. */
const HUGE = single(1e30);

/** The nearest hit before `far`, coded as triangle-bvh-layout.ts says, and its distance. */
export function castRay(
  { words, backBias }: { words: Float32Array; backBias: number },
  ray: { origin: number[]; direction: number[]; far: number },
): { found: number; distance: number } {
  const integers = new Int32Array(words.buffer, words.byteOffset, words.length);
  const [origin, direction] = [ray.origin.map(single), ray.direction.map(single)];
  const hit = { found: MISS, distance: single(ray.far) };

  const linear = (at: number, vector: number[]): number =>
    vector.reduce((sum, value, axis) => single(sum + single(words[at + axis * LANES] * value)), 0);
  const affine = (at: number, point: number[]): number => single(linear(at, point) + words[at + 3 * LANES]);

  function testTriangle(at: number): void {
    const rise = linear(at + BLOCK_PLANE, direction);
    const perRise = single(1 / rise);
    const along = single(-affine(at + BLOCK_PLANE, origin) * perRise);
    const point = origin.map((start, axis) => single(start + single(along * direction[axis])));
    const [u, v] = [affine(at + BLOCK_U, point), affine(at + BLOCK_V, point)];
    const biased = rise > 0 ? single(along + single(single(backBias) * perRise)) : along;
    if (!(u >= 0 && v >= 0 && single(u + v) <= 1 && along > 0 && biased < hit.distance)) return;
    hit.found = 2 * integers[at + BLOCK_TRIANGLES] + Number(rise > 0);
    hit.distance = biased;
  }

  /** Where the ray enters a child's box, or Infinity. */
  function entryInto(at: number): number {
    let [enter, leave] = [0, hit.distance];
    direction.forEach((step, axis) => {
      const per = step === 0 ? HUGE : single(1 / step);
      const [low, high] = [0, 1].map((side) =>
        single(single(words[at + NODE_BOUNDS + (2 * axis + side) * LANES] - origin[axis]) * per),
      );
      enter = Math.max(enter, step < 0 ? high : low);
      leave = Math.min(leave, step < 0 ? low : high);
    });
    return enter <= leave ? enter : Infinity;
  }

  function visit(child: number): void {
    const lanes = Array.from({ length: LANES }, (_, lane) => lane);
    if (child < 0) return lanes.forEach((lane) => testTriangle(~child + lane));
    const entries = lanes.map((lane) => entryInto(child + lane));
    const entered = lanes.filter((lane) => entries[lane] < Infinity).sort((a, b) => entries[a] - entries[b]);
    for (const lane of entered)
      if (entries[lane] <= hit.distance) visit(integers[child + NODE_CHILDREN + lane]);
  }

  visit(0);
  return hit;
}
