/** The radiosities that right programs give with one of the classic mistakes. */
import { counted } from '../../counted.js';
import { scale } from '../../geometry/vector.js';
import type { Weighting } from './estimates.js';
import type { FacePatch, FacePatches } from './face-patches.js';
import { transposed, type Matrix } from './matrix.js';
import { emissionOf, gathered } from './plain-radiosity.js';
import { quickRadiosity } from './quick-radiosity.js';
import { asUsed, SMALL_FORM_FACTOR, type RightSolution, type CandidateSolution } from './solutions.js';
import { WRONG_WEIGHTS } from './wrong-weights.js';

export interface Mistake {
  code: string;
  /** What the right program `base` may give with this mistake in it. */
  solve(patches: FacePatches, base: RightSolution): CandidateSolution[];
}

/** Shooting has stopped early while it lacks this share of the light that is reflected. */
const UNCONVERGED = 0.1;
/** Its states are compared each time the number of shots has grown by this factor. */
const SHOT_STEP = 1.2;

function unoccluded(patches: FacePatches, formFactors: Matrix): Matrix {
  const { list } = patches;
  const matrix = formFactors.slice();
  for (let sender = 0, at = 0; sender < list.length; sender++) {
    for (let receiver = 0; receiver < list.length; receiver++, at++) {
      if (matrix[at] > SMALL_FORM_FACTOR) continue;
      const { center, area } = list[receiver];
      const delta = patches.kernel(sender, list[sender].center, receiver, center) * area;
      matrix[at] = Math.max(matrix[at], delta / (1 + delta));
    }
  }
  return matrix;
}

/** The lamps' entries keep their precision, and change as much as the hemicube's do. */
function reweighted({ estimate, formFactors }: RightSolution, weighting: Weighting): Matrix {
  const [plain, matrix] = [estimate.matrix(), estimate.matrix(weighting)];
  for (let at = 0; at < matrix.length; at++) if (plain[at] > 0) matrix[at] *= formFactors[at] / plain[at];
  return matrix;
}

/** Progressive shooting, as it stands from time to time until it nears `converged`. */
function* earlyStops(list: FacePatch[], used: Matrix, converged: Float64Array): Generator<CandidateSolution> {
  const [radiosity, unshot] = [emissionOf(list), emissionOf(list)];
  const powerAt = (light: Float64Array, patch: number): number =>
    list[patch].area * (light[3 * patch] + light[3 * patch + 1] + light[3 * patch + 2]);
  const power = (light: Float64Array): number =>
    list.reduce((sum, _, patch) => sum + powerAt(light, patch), 0);
  const enough = power(converged) - UNCONVERGED * (power(converged) - power(radiosity));
  for (let shots = 1, next = 1; shots <= 2 * list.length; shots++) {
    let sender = 0;
    for (let patch = 1; patch < list.length; patch++)
      if (powerAt(unshot, patch) > powerAt(unshot, sender)) sender = patch;
    const light = unshot.slice(3 * sender, 3 * sender + 3);
    unshot.fill(0, 3 * sender, 3 * sender + 3);
    for (let patch = 0; patch < list.length; patch++) {
      for (let channel = 0; channel < 3; channel++) {
        const gain = list[patch].reflectance[channel] * used[patch * list.length + sender] * light[channel];
        radiosity[3 * patch + channel] += gain;
        unshot[3 * patch + channel] += gain;
      }
    }
    // Until a patch other than a lamp has shot, there is only direct light, which has a name of its own.
    if (shots < next || list[sender].isEmitter) continue;
    if (power(radiosity) >= enough) return;
    next = SHOT_STEP * shots;
    const description = `The light is as after only about ${counted(shots, 'shot')}. Add what a patch receives to its unshot radiosity, and go on until less than 1% of all light is unshot.`;
    yield { description, radiosity: radiosity.slice() };
  }
}

/** E + F·B, or E + ρ·F·B if it is reflected. */
const bounced = (list: FacePatch[], used: Matrix, light: Float64Array, isReflected: boolean): Float64Array =>
  Float64Array.from(
    list.flatMap(({ emitted, reflectance }, patch) =>
      gathered(used, patch, light).map(
        (value, at) => emitted[at] + (isReflected ? reflectance[at] : 1) * value,
      ),
    ),
  );

/** B = E + F·ρB, so ρB solves the right equation for lamps of ρE. */
function withSendersReflectance(list: FacePatch[], used: Matrix): Float64Array[] {
  const dimmed = list.map(({ reflectance, emitted }) => ({
    reflectance,
    emitted: emitted.map((value, channel) => value * reflectance[channel]) as FacePatch['emitted'],
  }));
  // Black lamps would leave the room dark, as many other mistakes do.
  if (!dimmed.some(({ emitted }) => emitted.some(Boolean))) return [];
  return [bounced(list, used, quickRadiosity(dimmed, used), false)];
}

const mistake = (
  code: string,
  description: string,
  solve: (patches: FacePatches, base: RightSolution) => Float64Array[],
): Mistake => ({
  code,
  solve: (patches, base) => solve(patches, base).map((radiosity) => ({ radiosity, description })),
});

export const MISTAKES: Mistake[] = [
  ...WRONG_WEIGHTS.map(({ code, cause, weighting }) =>
    mistake(code, cause, (patches, base) => [
      quickRadiosity(patches.list, asUsed(patches, base, reweighted(base, weighting))),
    ]),
  ),
  mistake(
    'no-occlusion',
    'Nothing casts a shadow. Each cell must keep only the nearest patch.',
    (patches, base) => [
      quickRadiosity(patches.list, asUsed(patches, base, unoccluded(patches, base.formFactors))),
    ],
  ),
  mistake(
    'extra-pi',
    'The light is divided by π once too often. The form factors hold that division, so the reflectance needs none.',
    (patches, base) => {
      const dimmed = patches.list.map(({ reflectance, emitted }) => ({
        reflectance: scale(reflectance, 1 / Math.PI),
        emitted,
      }));
      return [quickRadiosity(dimmed, asUsed(patches, base, base.formFactors))];
    },
  ),
  mistake(
    'area-ratio',
    'The form factor is taken the wrong way round. Light shot from i raises j by ρ(j)·ΔB(i)·F(i, j)·A(i) ÷ A(j), and light gathered at i is ρ(i)·F(i, j)·B(j).',
    (patches, base) => {
      const rows = asUsed(patches, { ...base, shoots: false }, base.formFactors);
      return [quickRadiosity(patches.list, transposed(rows, patches.list.length))];
    },
  ),
  mistake(
    'direct-only',
    'Only the direct light is there. What a patch receives must be added to its unshot radiosity too, and shot on.',
    (patches, base) => [
      bounced(patches.list, asUsed(patches, base, base.formFactors), emissionOf(patches.list), true),
    ],
  ),
  {
    code: 'unconverged',
    solve: (patches, base) => [
      ...earlyStops(patches.list, asUsed(patches, base, base.formFactors), base.radiosity),
    ],
  },
  mistake(
    'sender-reflectance',
    'The light is multiplied by the reflectance of the patch that sends it. It is the receiver that reflects it.',
    (patches, base) => withSendersReflectance(patches.list, asUsed(patches, base, base.formFactors)),
  ),
  mistake(
    'missing-emission',
    'The lamps lack their own emission. Start with B = E, and not only ΔB = E.',
    ({ list }, { radiosity }) => [emissionOf(list).map((value, at) => radiosity[at] - value)],
  ),
  mistake('swapped-channels', 'Red and blue are swapped.', (_, { radiosity }) => [
    radiosity.map((__, at) => radiosity[at + 2 - 2 * (at % 3)]),
  ]),
  // A program's 1 is either a radiosity or a radiance.
  mistake(
    'clamped',
    'The values are cut off at 1. Do that only for display, and print them as they are.',
    (_, { radiosity }) => [1, Math.PI].map((white) => radiosity.map((value) => Math.min(white, value))),
  ),
];
