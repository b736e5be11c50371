// Adaptive subdivision: an element is quartered where the direct light differs much between its corners.
import { forEachInSlices, openEnded } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { LightSampler } from '../lights.js';
import type { ElementNode } from './subdivision.js';

/** The difference that is let pass, as a share of the element's own light. */
const TOLERANCE = 0.4;
/** A guess at the indirect light, which hides differences in the dark, as a share of the mean direct light. */
const AMBIENT = 0.25;
/** The most elements that are added, those with the greatest differences first. */
const BUDGET = 30_000;

const halvesOf = (element: ElementNode): ElementNode[] => (element.halve() ? element.children! : [element]);

function* quarterInRounds(first: ElementNode[], rounds: number, sampler: LightSampler): Work<void> {
  let elements = first;
  let ambient: number | undefined;
  for (let round = 0, left = BUDGET; round < rounds; round++) {
    const samples: number[][] = [];
    yield* forEachInSlices('subdivide', elements, 256, (element) =>
      samples.push(sampler.brightnessOn(element)),
    );
    ambient ??=
      (AMBIENT * first.reduce((sum, { area }, index) => sum + area * samples[index][0], 0)) /
      first.reduce((sum, { area }) => sum + area, 0);
    const differences = samples.map(
      (some) => (Math.max(...some) - Math.min(...some)) / (Math.max(...some) + ambient!),
    );
    // Quartering an element adds three.
    const worst = [...elements.keys()]
      .filter((index) => differences[index] > TOLERANCE)
      .sort((a, b) => differences[b] * elements[b].area - differences[a] * elements[a].area)
      .slice(0, Math.max(0, Math.floor(left / 3)));
    elements = worst.flatMap((index) => halvesOf(elements[index]).flatMap(halvesOf));
    left -= elements.length - worst.length;
  }
}

export const refine = (elements: ElementNode[], rounds: number, sampler: LightSampler): Work<void> =>
  openEnded('subdivide', 8, quarterInRounds(elements, rounds, sampler));
