// Checks the radiosity of each patch. It is first fitted with right programs, which gather or shoot, and with classic
// mistakes. If no mistake explains it, each patch and each surface's mean must be near enough to the right programs'.
import { Faults, shown, verdictOf, type Finding, type Verdict } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { vectorAt } from '../../geometry/vector.js';
import { ASSUMED_RESOLUTION, estimatesFor } from './estimates.js';
import type { FacePatches } from './face-patches.js';
import { fitRightSolutions, meanReflected, namedMistake, outside, type Fit } from './fit-radiosity.js';
import type { PrintedRadiosities } from './printed-results.js';
import { cellErrors, excessOver, neighborsOf, surfacesOf } from './radiosity-bounds.js';
import { rightSolutions } from './solutions.js';

export interface RadiosityVerdict extends Verdict {
  /** Red, green and blue for each patch, both as radiosity. */
  ours: Float64Array;
  yours: Float64Array;
}

/** A finding without its numbers. */
interface Fault {
  code: string;
  patch: number;
  lead: string;
}

/** The worst surface and the worst patch, if they are out of bounds. */
function faultsBy(patches: FacePatches, excessOf: (group: number[]) => number): Fault[] {
  const { list, scene } = patches;
  const excesses = list.map((_, patch) => excessOf([patch]));
  const [single, broad] = [new Faults<number>(), new Faults<number[]>()];
  excesses.forEach((excess, patch) => single.note(excess, () => patch));
  for (const surface of surfacesOf(patches))
    broad.note(surface.length > 1 ? excessOf(surface) : 0, () => surface);
  const faults: Fault[] = [];
  if (broad.worst) {
    const patch = broad.worst.reduce((worst, other) => (excesses[other] > excesses[worst] ? other : worst));
    const { name } = scene.materials[scene.faceMaterials[patch]];
    const lead = `The mean light is wrong on ${counted(broad.count, 'surface')}, and most on one of the material "${name}".`;
    faults.push({ code: 'surface', patch, lead });
  }
  if (single.worst !== undefined) {
    const lead = `The hemicube’s cells cannot explain the error on ${single.count} of the ${list.length} patches.`;
    faults.push({ code: 'value', patch: single.worst, lead });
  }
  return faults;
}

export function checkRadiosity(
  patches: FacePatches,
  printed: PrintedRadiosities,
  resolution?: number,
): RadiosityVerdict {
  /** `solution` is the right program with which the printed colours are compared, under `reading`. */
  const verdict = (faults: Fault[], { reading, solution }: Omit<Fit, 'misfit'>): RadiosityVerdict => {
    const findings = faults.map(({ code, patch, lead }): Finding => {
      const [yours, ours] = [vectorAt(reading.values, patch), vectorAt(solution.radiosity, patch)];
      return {
        code,
        message: `${lead} Patch ${patch + printed.firstNumber} has the radiosity ${shown(yours)}, where we have ${shown(ours)}.`,
        where: { patch, line: printed.lines?.[patch], point: patches.placeOf(patch) },
        values: { name: 'radiosity', yours, ours },
      };
    });
    const assumptions = [reading.description, solution.description];
    return {
      ...verdictOf(findings, assumptions),
      ours: solution.radiosity,
      yours: Float64Array.from(reading.values),
    };
  };

  const estimates = estimatesFor(patches, resolution);
  const rights = rightSolutions(patches, estimates);
  const mean = meanReflected(patches, rights[0].radiosity);
  const fits = fitRightSolutions(rights, printed, mean);
  const [right] = fits;

  const failed = printed.colors.findIndex((color) => !color.every((value) => value >= 0));
  if (failed >= 0) {
    const lead =
      'A radiosity is negative or is not a number. Light grows without end if a row of form factors sums to more than 1, or unshot light is not set to 0 after its shot.';
    return verdict([{ code: 'not-a-number', patch: failed, lead }], right);
  }

  const wrong = namedMistake(patches, fits, printed, mean);
  if (wrong) {
    const { reading, solution } = wrong;
    const apart = new Faults<number>();
    solution.base.radiosity.forEach((value, at) =>
      apart.note(outside(value, reading.lows[at], reading.highs[at]) / (value + mean), () =>
        Math.floor(at / 3),
      ),
    );
    const { worst: patch } = apart;
    const faults =
      patch === undefined ? [] : [{ code: solution.mistake.code, patch, lead: solution.description }];
    return verdict(faults, { reading, solution: solution.base });
  }

  const alike = rights.filter(({ isNormalized }) => isNormalized === right.solution.isNormalized);
  const bounds = {
    rights: alike.map(({ radiosity }) => radiosity),
    errors: cellErrors(patches, estimates, right.solution.radiosity, resolution ?? ASSUMED_RESOLUTION),
    mean,
    mixedWith: printed.areSmoothed ? neighborsOf(patches) : patches.list.map((_, patch) => [patch]),
  };
  return verdict(
    faultsBy(patches, (group) => excessOver(patches, group, right.reading, bounds)),
    right,
  );
}
