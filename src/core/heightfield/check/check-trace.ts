/**
 * Checks a picture of a terrain, or its depths. Each right choice is traced at a sample of pixels, and the one that fits
 * best is compared with the whole picture. If that fits badly, each classic mistake is tried too, to name a cause.
 */
import { verdictOf, type Finding, type Verdict } from '../../checking/verdict.js';
import { FigureError } from '../../errors.js';
import type { InputFile } from '../../formats/source.js';
import { gridStatistics, type Grid } from '../../geometry/grid.js';
import { gridBox } from '../grid/grid-heights.js';
import type { RenderSettings } from '../render/render-settings.js';
import { prepareScene, type Scene } from '../scene/scene.js';
import { CandidateSearch, type Candidate } from './candidates.js';
import { countBeyondShadows, countFaults, describeFaults, placeOf } from './describe-faults.js';
import { RIGHT_NORMALS, wrongNormals } from './direct-light.js';
import { fitDepth } from './fit-depth.js';
import { fitShading } from './fit-shading.js';
import type { Comparison, Fit, Mistake } from './fit.js';
import { GBuffer, GROUND, type Setup } from './g-buffer.js';
import { hasSeveralColors, isUnlit, overflows } from './ground-colors.js';
import { dropPenumbraFaults } from './penumbra.js';
import { readTracedPicture, type Picture } from './picture.js';
import { verdictImages, type VerdictImages } from './verdict-images.js';

export type PictureKind = 'image' | 'depth';

export interface TraceVerdict extends Verdict, VerdictImages {}

/** Rounding to eight bits leaves about this misfit, so a mistake must gain more to be believed. */
const LEAST_GAIN = 0.1;
/** A mistake that fits the sample only roughly may leave these shares of the whole picture unexplained, together. */
const LEFT_OVER = { ofGround: 0.01, ofFaults: 0.1 };
/** A depth this large is a program's stand-in for a miss, such as the largest float. */
const MISS_DEPTH = 1e30;

const NO_LIGHT = {
  code: 'no-light',
  message:
    'The ground is all one shade, so no light reaches it. See that the cosine and the shadow ray both take the way towards the light.',
};

const OVERFLOW = {
  code: 'overflow',
  message: 'Bright values wrap round to dark ones. Cut each off at 1 before it becomes a byte.',
};

/** The whole picture, as the right program that is most like it would draw it. */
interface BestRight extends Candidate {
  buffer: GBuffer;
  comparison: Comparison;
}

/** What is wrong, and the candidate whose assumptions go with it. */
interface Cause {
  mistake: Mistake;
  candidate: Candidate;
}

const largestBelow = (values: Float32Array, limit: number, least: number): number =>
  values.reduce((most, value) => (value > most && value < limit ? value : most), least);

function setupOf(grid: Grid, scene: Scene, settings: RenderSettings): Setup {
  const { min, max } = gridStatistics(grid);
  return { grid, box: gridBox(grid, min, max), scene: prepareScene(scene), settings };
}

/** A mistake is named if it halves the misfit, or where sampling blurs every fit, doubles what is explained. */
const isFarBetter = ({ misfit }: Fit, than: Fit): boolean =>
  than.misfit - misfit > LEAST_GAIN &&
  (misfit < than.misfit / 2 || 1 - misfit > 2 * (1 - than.misfit) + LEAST_GAIN);

function explainsWhole(setup: Setup, { fit, layout }: Candidate, { buffer, comparison }: BestRight): boolean {
  // Wrong normals can shade as a misplaced sun does, but they leave its shadows where they were.
  const movesSun = !!layout.turnLight;
  if (fit.misfit <= 2 * LEAST_GAIN && !movesSun) return true;
  const whole = new GBuffer(setup, layout, buffer.pixels, buffer.lightColors.length > 0);
  const left = (movesSun ? countFaults : countBeyondShadows)(fit.compare(whole));
  const groundCount = buffer.entriesOf(GROUND).length;
  return left <= LEFT_OVER.ofGround * groundCount + LEFT_OVER.ofFaults * countBeyondShadows(comparison);
}

/** `sample` is given for a shaded picture that has faults, whose colours may tell the cause by themselves. */
function findCause(
  setup: Setup,
  search: CandidateSearch,
  right: BestRight,
  picture: Picture,
  sample: GBuffer | undefined,
): Cause | undefined {
  if (sample && isUnlit(sample, picture)) return { mistake: NO_LIGHT, candidate: right };
  const wrong = right.fit.misfit > LEAST_GAIN ? search.bestWrong() : undefined;
  if (wrong?.fit.mistake && isFarBetter(wrong.fit, right.fit) && explainsWhole(setup, wrong, right))
    return { mistake: wrong.fit.mistake, candidate: wrong };
  if (!sample || !hasSeveralColors(sample, picture)) return undefined;
  if (overflows(sample, picture)) return { mistake: OVERFLOW, candidate: right };
  throw new FigureError(
    'unsupported',
    'The ground has more than one colour, so its shading cannot be judged. Give it one colour, or check its depths.',
  );
}

/** A cause is shown where the worst fault is, or else where the two pictures differ most. */
function findingOf(
  { code, message }: Mistake,
  faults: Finding[],
  picture: Picture,
  ours: Float32Array,
): Finding {
  if (faults.length > 0) return { ...faults[0], code, message };
  let [worst, most] = [0, 0];
  picture.values.forEach((value, at) => {
    if (Math.abs(value - ours[at]) > most) [worst, most] = [at, Math.abs(value - ours[at])];
  });
  return { code, message, ...placeOf(picture, ours, Math.floor(worst / 3)) };
}

/** The picture's own size replaces that of the settings. */
export function checkTracedPicture(
  grid: Grid,
  scene: Scene,
  settings: RenderSettings,
  kind: PictureKind,
  given: Picture,
): TraceVerdict {
  const isShaded = kind === 'image';
  if (isShaded && !scene.lights?.length && settings.sun[1] <= 0)
    throw new FigureError(
      'attribute',
      'The sun is down, so there is no shading to check. Raise it, or check depths.',
    );
  const { width, height } = given;
  const isFloat = given.step === 0;
  const setup = setupOf(grid, scene, { ...settings, width, height });
  // Shades in floats may be brighter than 1. They are judged with the brightest as 1, and reported as they were given.
  const white = isShaded && isFloat ? largestBelow(given.values, Infinity, 1) : 1;
  const picture = white > 1 ? { ...given, values: given.values.map((value) => value / white) } : given;

  const search = new CandidateSearch(setup, isShaded, (buffer, withMistakes) =>
    isShaded
      ? fitShading(buffer, picture, white, withMistakes ? wrongNormals(grid) : RIGHT_NORMALS)
      : fitDepth(buffer, picture, setup.settings, withMistakes),
  );
  const right = search.bestRight();
  const allPixels = new Uint32Array(width * height).map((_, at) => at);
  const buffer = new GBuffer(setup, right.layout, allPixels, isShaded);
  const comparison = right.fit.compare(buffer);
  if (white > 1) comparison.ours = comparison.ours.map((value) => value * white);
  const isSoft = isShaded && dropPenumbraFaults(setup, right.layout, comparison);
  const faults = describeFaults(given, comparison, buffer.entriesOf(GROUND).length, right.fit.isExact);

  const sample =
    isShaded && faults.length > 0 ? new GBuffer(setup, right.layout, search.pixels, true) : undefined;
  const cause = findCause(setup, search, { ...right, buffer, comparison }, picture, sample);
  const { assumptions, fit } = cause?.candidate ?? right;
  return {
    ...verdictOf(cause ? [findingOf(cause.mistake, faults, given, comparison.ours)] : faults, [
      ...assumptions,
      ...fit.assumptions,
      ...(isSoft ? ['Shadows are soft, so their edges are not judged.'] : []),
    ]),
    ...verdictImages(
      given,
      comparison,
      !isShaded && isFloat ? largestBelow(comparison.ours, MISS_DEPTH, 0) : white,
    ),
  };
}

/** `checkTracedPicture` for a PNG, PPM, PGM or PFM file. */
export const checkTrace = (
  grid: Grid,
  scene: Scene,
  settings: RenderSettings,
  kind: PictureKind,
  file: InputFile,
): TraceVerdict => checkTracedPicture(grid, scene, settings, kind, readTracedPicture(file));
