/** Keys are sorted by digits of this many bits, in three passes. */
export const DIGIT_BITS = 11;
/** For each point: its number in two lists for each axis. */
export const LIST_BYTES = 3 * 2 * 4;
/** After those, two pairs of key and number for sorting. Their room then serves the splits. */
export const SCRATCH_BYTES = LIST_BYTES + 2 * 8;
/** The `compact` rule leaves sets of at most this many to the median, which fills the lowest groups of a `.qs` best. */
export const FEW_POINTS = 32;
/** A median that lies further than this share of the set's length from its middle is lopsided. */
export const LOPSIDED = 0.25;
