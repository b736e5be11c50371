/** Points in the neighbourhood that a tangent plane is fitted to, the point itself included. */
export const NEIGHBORHOOD = 12;
/** Scanning this few points is quicker than descending to them. */
export const MAX_SCANNED = 12;
/** In place of a point's first neighbour: the kernel has left it to the plain search. */
export const GIVEN_UP = 0xffffffff;
/** Kept for each neighbourhood: xx, yy, zz, xy, yz, zx, and one that only makes room for a SIMD store. */
export const COVARIANCE_NUMBERS = 7;
