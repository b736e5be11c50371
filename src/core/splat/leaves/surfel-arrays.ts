import { gather } from '../../geometry/mesh/attributes.js';
import { resized } from '../../resized.js';
import type { Surfels } from '../surfels.js';

/** How many numbers each array holds for a surfel. */
const SIZES = {
  positions: 3,
  vertices: 1,
  radii: 1,
  normals: 3,
  cosines: 1,
  colors: 3,
  intensities: 1,
  classes: 1,
};

type Values = Float32Array | Uint32Array | Uint8Array;

function mapArrays<S extends Surfels>(surfels: S, change: (values: Values, size: number) => Values): S {
  const names = Object.keys(SIZES) as (keyof typeof SIZES)[];
  const changed = names.map((name) => [name, surfels[name] && change(surfels[name], SIZES[name])]);
  return { ...surfels, ...Object.fromEntries(changed) };
}

export const selectSurfels = <S extends Surfels>(surfels: S, indices: Uint32Array): S =>
  mapArrays(surfels, (values, size) => gather(values, indices, size));

/** Some stretches of the surfels, each from a start up to an end, followed by room for `extra` more. */
export function joinStretches<S extends Surfels>(surfels: S, stretches: [number, number][], extra = 0): S {
  const count = stretches.reduce((sum, [start, end]) => sum + end - start, extra);
  return mapArrays(surfels, (values, size) => {
    const joined = resized(values.slice(0, 0), size * count);
    let at = 0;
    for (const [start, end] of stretches) {
      joined.set(values.subarray(size * start, size * end), at);
      at += size * (end - start);
    }
    return joined;
  });
}

export const firstSurfels = <S extends Surfels>(surfels: S, count: number): S =>
  mapArrays(surfels, (values, size) => values.subarray(0, size * count));
