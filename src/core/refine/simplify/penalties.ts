/** What quadrics cannot see: a contraction may flip a face, crowd a fan or change the topology. */
import { INTACT, type CollapsingMesh } from './collapsing-mesh.js';
import type { Quadrics } from './quadrics.js';

/**
 * The most faces at the two ends together. Both count the two killed faces, so this leaves a fan of 16. A larger
 * fan would make many contractions prerequisites of one.
 */
const MAX_FAN = 20;
/** Checking every edge of a hub would take quadratic time, so its contractions are taken to flip a face. */
const MAX_CHECKED_FAN = 200;
/** A face that turns by more than 78° counts as flipped, since two such turns would flip it. */
const LEAST_COSINE = 0.2;
/** A face a millionth as high as it is long has no direction to speak of. This is the square of that share. */
const SLIVER = 1e-12;
/**
 * Penalties, in units of the squared area that the two vertices stand for. That is about the cost of moving all of
 * it by its own width, so a penalized contraction waits until its whole neighbourhood is too small to matter.
 */
const PENALTY = 1;
/** A flip is the worst of these faults, so it waits until the others have been allowed. */
const FLIP_PENALTY = 100;

/** Whether the selected contraction, at the quadrics' `optimum`, turns a face over or flattens it to a line. */
function flipsAFace(
  { ring, keptCount, changedCount }: CollapsingMesh,
  { positions, optimum }: Quadrics,
  kept: number,
  merged: number,
): boolean {
  for (let at = 0; at < changedCount; at++) {
    const a = 3 * (at < keptCount ? kept : merged);
    const b = 3 * ring[2 * at];
    const c = 3 * ring[2 * at + 1];
    const ex = positions[c] - positions[b];
    const ey = positions[c + 1] - positions[b + 1];
    const ez = positions[c + 2] - positions[b + 2];
    const ux = positions[a] - positions[b];
    const uy = positions[a + 1] - positions[b + 1];
    const uz = positions[a + 2] - positions[b + 2];
    const vx = optimum[0] - positions[b];
    const vy = optimum[1] - positions[b + 1];
    const vz = optimum[2] - positions[b + 2];
    // Dot products of the normals e × u and e × v, by Lagrange's identity.
    const ee = ex * ex + ey * ey + ez * ez;
    const eu = ex * ux + ey * uy + ez * uz;
    const ev = ex * vx + ey * vy + ez * vz;
    const before = ee * (ux * ux + uy * uy + uz * uz) - eu * eu;
    const after = ee * (vx * vx + vy * vy + vz * vz) - ev * ev;
    const between = ee * (ux * vx + uy * vy + uz * vz) - eu * ev;
    const sliver = SLIVER * ee * ee;
    if (before <= sliver) continue;
    if (after <= sliver || between <= LEAST_COSINE * Math.sqrt(before * after)) return true;
  }
  return false;
}

/** For the contraction that `quadrics` last placed. A penalty above `threshold` may be understated. */
export function penaltyFor(
  mesh: CollapsingMesh,
  quadrics: Quadrics,
  kept: number,
  merged: number,
  threshold: number,
): number {
  const area = quadrics.area(kept) + quadrics.area(merged);
  const unit = area * area;
  const fan = mesh.valence[kept] + mesh.valence[merged];
  if (fan > MAX_CHECKED_FAN) return FLIP_PENALTY * unit;
  const isCrowded = fan > MAX_FAN;
  if (isCrowded && PENALTY * unit > threshold) return PENALTY * unit;
  mesh.select(kept, merged);
  if (flipsAFace(mesh, quadrics, kept, merged)) return FLIP_PENALTY * unit;
  return isCrowded || mesh.topologyChange() !== INTACT ? PENALTY * unit : 0;
}
