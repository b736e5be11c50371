// How both solvers tell curves from creases, and what counts as touching. Lengths are shares of the room's diagonal.
import { toRadians } from '../../geometry/vector.js';

/** The cosine between two normals that differ only by the rounding in a file. */
export const PARALLEL = 0.9999;
/** The cosine of a fold so slight, as in a bent quad, that it is no fold. */
export const SLIGHT_FOLD = Math.cos(toRadians(3));
/** Between faces that are `NARROW`, a fold this gentle stands for a curve. A prism of ten sides folds by 36°. */
export const GENTLE_FOLD = Math.cos(toRadians(37));
export const NARROW = 0.02;

const HOVER = 0.005;

/** An edge that hovers lower than this over a face, as a ceiling lamp's does, is as good as standing on it. */
export const hoverOver = (faceWidth: number): number => Math.min(HOVER, faceWidth / 10);

/** But only if it is longer than this, which leaves out the edges of curved things. */
export const shortestHovering = (height: number): number => Math.max(HOVER, 6 * height);
