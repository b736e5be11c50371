// How far a right program's radiosities can be from ours.
import { distance } from '../../geometry/vector.js';
import type { Estimates } from './estimates.js';
import type { FacePatches } from './face-patches.js';
import { reciprocal } from './matrix.js';
import type { Reading } from './readings.js';
import { UNSHOT } from './solutions.js';

/** The distance between the unit normals of one surface: about 6°. */
const SAME_NORMAL = 0.1;

export interface RadiosityBounds {
  /** The radiosities of the right programs. Anything between them is right too. */
  rights: Float64Array[];
  /** See `cellErrors`. */
  errors: number[];
  /** The room's mean reflected radiosity. */
  mean: number;
  /** For each patch, those whose light may be mixed into its own. */
  mixedWith: number[][];
}

/** For each value, the error that the hemicubes' cells explain: those of all its senders, which are independent. */
export function cellErrors(
  patches: FacePatches,
  { center }: Estimates,
  radiosity: Float64Array,
  resolution: number,
): number[] {
  const count = patches.list.length;
  const [visible, bounds] = [center.matrix(), center.errorBounds(resolution).entries];
  const gathering = bounds.map((bound, at) => (visible[at] > 0 ? bound : 0));
  const shooting = reciprocal(
    gathering,
    patches.list.map(({ area }) => area),
  );
  return Array.from(radiosity, (_, at) => {
    const [patch, channel] = [Math.floor(at / 3), at % 3];
    let squared = 0;
    for (let other = 0; other < count; other++) {
      squared +=
        (Math.max(gathering[patch * count + other], shooting[patch * count + other]) *
          radiosity[3 * other + channel]) **
        2;
    }
    return patches.list[patch].reflectance[channel] * Math.sqrt(squared);
  });
}

/** For each patch, itself and those that share a corner with it. */
export function neighborsOf({ list }: FacePatches): number[][] {
  const keys = list.map(({ triangles }) => triangles.flatMap(({ corners }) => corners.map(String)));
  const patchesAt = new Map<string, number[]>();
  keys.forEach((own, patch) =>
    own.forEach((key) => patchesAt.set(key, [...(patchesAt.get(key) ?? []), patch])),
  );
  return keys.map((own, patch) => [...new Set([patch, ...own.flatMap((key) => patchesAt.get(key)!)])]);
}

/** Patches of one material that face one way, such as a wall. Their errors from cells mostly cancel. */
export function surfacesOf({ list, scene }: FacePatches): number[][] {
  const surfaces: number[][] = [];
  for (const [patch, { normal }] of list.entries()) {
    const isAlike = ([other]: number[]): boolean =>
      scene.faceMaterials[other] === scene.faceMaterials[patch] &&
      distance(list[other].normal, normal) < SAME_NORMAL;
    (surfaces.find(isAlike) ?? surfaces[surfaces.push([]) - 1]).push(patch);
  }
  return surfaces;
}

/** How far the mean over some patches is from any right one, in its worst channel. Above 0, it is more than is allowed. */
export function excessOver(
  { list }: FacePatches,
  group: number[],
  { lows, highs }: Reading,
  { rights, errors, mean, mixedWith }: RadiosityBounds,
): number {
  const area = group.reduce((sum, patch) => sum + list[patch].area, 0);
  const excessIn = (channel: number): number => {
    const average = (valueAt: (at: number, patch: number) => number): number =>
      group.reduce((sum, patch) => sum + list[patch].area * valueAt(3 * patch + channel, patch), 0) / area;
    const rightValues = (patch: number): number[] =>
      mixedWith[patch].flatMap((other) => rights.map((radiosity) => radiosity[3 * other + channel]));
    const low = average((_, patch) => Math.min(...rightValues(patch)));
    const high = average((_, patch) => Math.max(...rightValues(patch)));
    const miss = Math.max(low - average((at) => highs[at]), average((at) => lows[at]) - high);
    return miss / (UNSHOT * (high + mean) + average((at) => errors[at]) / Math.sqrt(group.length)) - 1;
  };
  return Math.max(...[0, 1, 2].map(excessIn));
}
