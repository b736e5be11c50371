/**
 * Holds a front to a triangle budget by raising the tolerance. The count never rises with the tolerance, so a
 * search finds the least one that fits. That answer jitters as the view turns, and triangles would flicker with
 * it, so a tolerance is kept for as long as it uses most of the budget and no more.
 */
import type { Work } from '../work.js';
import { ViewCriteria, type Goal } from './criteria.js';
import { ActiveFront } from './front.js';
import type { VertexHierarchy } from './hierarchy.js';

/**
 * The search runs over whole levels, where level k is a tolerance of 2^(k ÷ this) pixels. The count is about
 * inversely proportional to the tolerance, so one level changes it by 0.07%.
 */
const LEVELS_PER_OCTAVE = 1024;
/** A thousandth of a pixel, below which nothing shows, and a million pixels, above which nothing more collapses. */
const LOWEST_LEVEL = -10 * LEVELS_PER_OCTAVE;
const HIGHEST_LEVEL = 20 * LEVELS_PER_OCTAVE;
/** The first search starts coarse, at 64 pixels, so that it never builds a front much larger than the budget. */
const FIRST_LEVEL = 6 * LEVELS_PER_OCTAVE;
/** In levels: about what a slow turn changes from one frame to the next. */
const FIRST_STRIDE = 4;
/** A tolerance is kept while it uses at least this share of the budget. A narrower range changes it more often. */
const LEAST_USE = 0.92;
/** A lowered tolerance aims for this share, which leaves the count room to drift both ways. */
const REFILLED_USE = 0.95;

export class TriangleBudget {
  readonly #hierarchy: VertexHierarchy;
  /** Tolerances are tried on a front of its own, since the figure's may be held or on its way. */
  #trial: ActiveFront | undefined;
  #level = FIRST_LEVEL;
  /** The settings that `#level` is the answer to. Others start afresh. */
  #settings: string | undefined;

  constructor(hierarchy: VertexHierarchy) {
    this.#hierarchy = hierarchy;
  }

  get level(): number {
    return this.#level;
  }

  /** Takes over the `level` that another budget reached for this goal. */
  resume(goal: Goal, level: number): void {
    this.#level = Math.min(level, HIGHEST_LEVEL);
    this.#settings = settingsOf(goal);
  }

  /** The criteria for a goal, with a tolerance that keeps to its budget. */
  *criteriaFor(goal: Goal): Work<ViewCriteria> {
    const asked = new ViewCriteria(this.#hierarchy, goal);
    const { triangleBudget: budget } = goal;
    const hasSameSettings = this.#settings === settingsOf(goal);
    this.#settings = settingsOf(goal);
    if (budget === undefined) return asked;
    const trial = (this.#trial ??= new ActiveFront(this.#hierarchy));
    // The level of the goal's own tolerance, which a budget may raise but never lower.
    const lowest = Math.max(LOWEST_LEVEL, Math.floor(LEVELS_PER_OCTAVE * Math.log2(asked.tolerance)));
    const criteriaAt = (level: number): ViewCriteria =>
      level === lowest ? asked : new ViewCriteria(this.#hierarchy, goal, 2 ** (level / LEVELS_PER_OCTAVE));
    /** The share of the budget that a level's front takes. */
    function* useAt(level: number): Work<number> {
      yield* trial.moveTo(criteriaAt(level));
      return trial.triangleCount / budget!;
    }

    let level = Math.max(this.#level, lowest);
    let use = hasSameSettings ? yield* useAt(level) : Infinity;
    if (use < LEAST_USE) {
      level = yield* leastLevel(useAt, REFILLED_USE, level, lowest);
      use = yield* useAt(level);
    }
    // One split may force so many others that refilling falls short.
    if (use > 1 || use < LEAST_USE) level = yield* leastLevel(useAt, 1, level, lowest);
    this.#level = level;
    return criteriaAt(level);
  }
}

const settingsOf = ({ pixelError, criteria, triangleBudget }: Goal): string =>
  JSON.stringify([pixelError, criteria, triangleBudget]);

/**
 * The least level that uses at most `mostUse` of the budget. The search gallops from `start` in doubling strides
 * until it has passed the answer, and from then on the middle of the bracket is the nearer, so it bisects.
 */
function* leastLevel(
  useAt: (level: number) => Work<number>,
  mostUse: number,
  start: number,
  lowest: number,
): Work<number> {
  let [tooFine, fitting] = [lowest - 1, HIGHEST_LEVEL];
  const middle = (): number => Math.floor((tooFine + fitting) / 2);
  let level = Math.min(start, HIGHEST_LEVEL - 1);
  for (let stride = FIRST_STRIDE; fitting - tooFine > 1; stride = Math.min(2 * stride, LEVELS_PER_OCTAVE)) {
    if ((yield* useAt(level)) <= mostUse) {
      fitting = level;
      level = Math.max(level - stride, middle());
    } else {
      tooFine = level;
      level = Math.min(level + stride, middle());
    }
  }
  return fitting;
}
