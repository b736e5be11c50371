/** `cgfigs/core/morph`. See docs/core.md. */
export type { Finding, Verdict, Where } from '../checking/verdict.js';
export type { CornerTable } from '../geometry/mesh/corner-table.js';
export { matchAllPairs } from './all-pairs.js';
export { checkMorph, type MorphVerdict } from './check/check-morph.js';
export { matchSolids, type MatchOptions, type Morph } from './match.js';
export { makeSolid, type Solid } from './solid.js';
export { morphAt, type Family, type MorphTables } from './tables.js';
