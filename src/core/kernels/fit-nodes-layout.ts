/**
 * A node is fitted to its descendants this many levels down, or to its leaves if they are as few. Merging just
 * two children adds slack at every level, which swells coarse splats; going to the leaves every time is slow.
 */
export const FIT_LEVELS = 4;
/** Those descendants are the node's parts. */
export const MAX_PARTS = 1 << FIT_LEVELS;
/** Rounding a radius to single precision must not shrink it. */
export const ROUND_UP = 1 + 2e-7;
