/** Checks poses that are evenly spaced in t against the screws through their keys. */
import { shown, verdictOf, type Finding, type Verdict } from '../../checking/verdict.js';
import { numbersOf, type Pose } from '../pose.js';
import { alongScrew } from '../screw.js';
import { differenceAt, isSamePose, toleranceFor, type Tolerance } from './differences.js';
import { alongLongWay, MISTAKES, type Mistake } from './mistakes.js';
import type { SampledPoses } from './sampled-poses.js';
import { spacingsOf, type Sample, type Spacing } from './spacings.js';

export interface MotionVerdict extends Verdict {
  /** Our pose for each of the checked ones. */
  ours: Pose[];
}

/** In radians. So near to a half turn, rounding in the keys decides which way is shorter. */
const HALF_TURN_SLACK = 1e-3;

const follows = (samples: Sample[], along: Mistake['along'], tolerance: Tolerance): boolean =>
  samples.every(({ pose, screw, t }) => isSamePose(pose, along(screw, t), tolerance));

/** The samples of each screw that is not followed. A half turn may go either way. */
function wrongScrews({ samples }: Spacing, tolerance: Tolerance): Sample[][] {
  return [...new Set(samples.map(({ screw }) => screw))]
    .map((screw) => samples.filter((sample) => sample.screw === screw))
    .filter((own) => {
      const isHalfTurn = Math.PI - own[0].screw.angle < HALF_TURN_SLACK;
      return !follows(own, alongScrew, tolerance) && !(isHalfTurn && follows(own, alongLongWay, tolerance));
    });
}

const isBetweenKeys = ({ t }: Sample): boolean => t > 0 && t < 1;

/** Programs often print the keys themselves at the ends, so only what lies between tells a mistake. */
function mistakeIn(samples: Sample[], tolerance: Tolerance): Mistake | undefined {
  const between = samples.filter(isBetweenKeys);
  if (follows(between, alongScrew, tolerance)) return undefined;
  return MISTAKES.find(({ along }) => follows(between, along, tolerance));
}

/** The first in which the poses are right, or else are wrong only by known mistakes, or else the documented one. */
function likeliestSpacing(spacings: Spacing[], tolerance: Tolerance): Spacing {
  return (
    spacings.find((spacing) => wrongScrews(spacing, tolerance).length === 0) ??
    spacings.find((spacing) => wrongScrews(spacing, tolerance).every((own) => mistakeIn(own, tolerance))) ??
    spacings[0]
  );
}

function findingAt({ index, pose, screw, t }: Sample, code: string, what: string): Finding {
  return {
    code,
    message: `Pose ${index + 1}, at t = ${shown(t)} of its screw, ${what}`,
    where: { pose: index, line: pose.line },
    values: { name: 'O, U, V, W', yours: numbersOf(pose), ours: numbersOf(alongScrew(screw, t)) },
  };
}

export function checkMotion(keys: Pose[], yours: SampledPoses): MotionVerdict {
  const tolerance = toleranceFor(keys, yours);
  const spacing = likeliestSpacing(spacingsOf(keys, yours.poses), tolerance);

  const [named, differences]: Finding[][] = [[], []];
  for (const samples of wrongScrews(spacing, tolerance)) {
    const wrong = samples.filter((sample) => !follows([sample], alongScrew, tolerance));
    const mistake = mistakeIn(samples, tolerance);
    if (mistake)
      named.push(findingAt(wrong.find(isBetweenKeys)!, mistake.code, `is off the screw. ${mistake.cause}`));
    for (const sample of wrong) {
      const [code, what] = differenceAt(sample, tolerance);
      if (!mistake || code === 'ends' || code === 'not-rigid')
        differences.push(findingAt(sample, code, what));
    }
  }
  if (spacing.stopsShort) {
    const what =
      'is the last, so the motion stops one step short of its last key. With n poses, t is i / (n − 1).';
    named.push(findingAt(spacing.samples.at(-1)!, 'stops-short', what));
  }
  const all = [...named, ...differences];
  const firstOfEachKind = all.filter((finding) => finding === all.find(({ code }) => code === finding.code));
  return {
    ...verdictOf(firstOfEachKind, spacing.assumption ? [spacing.assumption] : []),
    ours: spacing.samples.map(({ screw, t }) => alongScrew(screw, t)),
  };
}
