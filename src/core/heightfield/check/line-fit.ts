/** Fits a line to points, many of which may be astray, by Fischler and Bolles' RANSAC. */
import { seededRandom } from '../../random.js';

export interface Line {
  offset: number;
  slope: number;
}

/** With half the points astray, one of so many pairs is all but sure to be sound. */
const PAIRS = 32;
/** The best line is then fitted again to these shares of the points, the nearest to it. */
const REFITTED_SHARES = [0.4, 0.8];

function leastSquares(xs: Float64Array, ys: Float64Array, points: number[]): Line {
  const count = points.length;
  let sumX = 0;
  let sumY = 0;
  for (const at of points) {
    sumX += xs[at];
    sumY += ys[at];
  }
  const [meanX, meanY] = [sumX / count, sumY / count];
  let sumXY = 0;
  let sumXX = 0;
  for (const at of points) {
    sumXY += (xs[at] - meanX) * (ys[at] - meanY);
    sumXX += (xs[at] - meanX) * (xs[at] - meanX);
  }
  const slope = sumXY / count / (sumXX / count);
  return { offset: meanY - slope * meanX, slope };
}

/** The cheapest line that it finds through the points at `indices`, or else the first guess. */
export function fitLine(
  xs: Float64Array,
  ys: Float64Array,
  indices: number[],
  costOf: (line: Line) => number,
  guess: Line,
): Line & { cost: number } {
  let best = { offset: guess.offset, slope: guess.slope, cost: costOf(guess) };
  const consider = (points: number[]): void => {
    const line = leastSquares(xs, ys, points);
    const cost = Number.isFinite(line.slope) ? costOf(line) : Infinity;
    if (cost < best.cost) best = { offset: line.offset, slope: line.slope, cost };
  };
  const random = seededRandom(1);
  const anyPoint = (): number => indices[Math.floor(random() * indices.length)];
  consider(indices);
  for (let pair = 0; pair < PAIRS; pair++) consider([anyPoint(), anyPoint()]);
  const misses = new Float64Array(indices.length);
  for (const share of REFITTED_SHARES) {
    const { offset, slope } = best;
    for (let at = 0; at < misses.length; at++)
      misses[at] = Math.abs(offset + slope * xs[indices[at]] - ys[indices[at]]);
    const limit = misses.toSorted()[Math.floor(share * misses.length)];
    consider(indices.filter((_, at) => misses[at] <= limit));
  }
  return best;
}
