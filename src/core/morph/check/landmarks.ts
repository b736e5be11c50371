/** Vertices that every right morph has, by which a checked mesh is registered with ours. */
import type { CornerTable } from '../../geometry/mesh/corner-table.js';
import { IDENTITY } from '../../geometry/linear-map.js';
import { vertexCount } from '../../geometry/mesh.js';
import { scale, vectorAt } from '../../geometry/vector.js';
import { finish } from '../../work.js';
import { matchSolids } from '../match.js';
import { withTurn, type Landmark } from './registration.js';
import { tieBreaks } from './ties.js';

/** In radians. A larger turn leaves fewer landmarks, and a smaller one more that some programs lack. */
const TRIAL_TURN = 0.01;
/** Three points fix a turn and a shift, and a third of the landmarks are left out of the fit. */
const MIN_LANDMARKS = 4;
/** Enough to fix them many times over. */
const MAX_LANDMARKS = 300;

/** The pairs of vertices that stay however ties are broken, or all of them if there are few such. */
export function landmarksOf(a: CornerTable, b: CornerTable): Landmark[] {
  const [some, ...others] = tieBreaks(TRIAL_TURN).map((turn) => {
    const { pairs } = finish(matchSolids(a, b, { rotation: withTurn(IDENTITY, turn) }));
    return new Set(
      Array.from({ length: pairs.length / 2 }, (_, at) => pairs[2 * at] * vertexCount(b) + pairs[2 * at + 1]),
    );
  });
  const lasting = [...some].filter((pair) => others.every((other) => other.has(pair)));
  const chosen = lasting.length >= MIN_LANDMARKS ? lasting : [...some];
  const stride = Math.ceil(chosen.length / MAX_LANDMARKS);
  return chosen
    .filter((_, at) => at % stride === 0)
    .map((pair) => [
      vectorAt(a.positions, Math.floor(pair / vertexCount(b))),
      vectorAt(b.positions, pair % vertexCount(b)),
    ]);
}

export const weighted = (landmarks: Landmark[], ofA: number, ofB: number): Landmark[] =>
  landmarks.map(([a, b]) => [scale(a, ofA), scale(b, ofB)]);
