/** Divides a run of queries into steps of about equal time. One query may find no candidates, or all of them. */
import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Matches } from '../matches.js';

/** Costs are counted in tests of one pair of features. They only pace the steps, so rough ones do. */
const COST_PER_STEP = 100_000;
/** About what walking the tree costs. */
const SEARCH_COST = 20;

/** Testing a vertex costs more the more edges it has, though most tests stop at one of the first few. */
export const vertexTestCost = (valence: number): number => 1 + (valence >> 3);

/** Calls `query`, which returns its cost, for each index. It throws once the morph is too large. */
export function* forEachQuery(count: number, matches: Matches, query: (index: number) => number): Work<void> {
  for (let index = 0; index < count;) {
    for (let cost = 0; index < count && cost < COST_PER_STEP;) cost += SEARCH_COST + query(index++);
    matches.checkSize();
    yield progressOf('match', index, count);
  }
}
