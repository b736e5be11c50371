/** Form factors between patches that cannot see each other, from anywhere on either. */
import { Faults, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { dot, normalize, subtract } from '../../geometry/vector.js';
import { sampledFormFactor } from './estimates.js';
import type { FacePatches } from './face-patches.js';
import type { MatrixFindings } from './matrix-findings.js';
import type { Matrix } from './matrix.js';

/** Of the pairs that our rays never joined, so many are tried again, with so many rays each. */
const RECHECKED = { pairs: 4000, samples: 32 };
/** A sliver of a patch can slip between our rays and still fill a coarse cell. Such slivers stay under this much of a row. */
const SLIVER_SHARE = 1e-3;
/** A kind of pair that has less than this share of the stray light says nothing of the cause. */
const MINOR_SHARE = 0.05;
/** The sine of the angle within which a corner lies in a patch's own plane. */
const IN_PLANE = 1e-4;

/** Why the receiver cannot be seen: something is in the way, it shows its back, or no cell points at it. */
function obstacleBetween(patches: FacePatches, pair: number[]): 'hidden' | 'back' | 'behind' | undefined {
  const isJoined = (occludes: boolean): boolean =>
    (['center', 'area'] as const).some(
      (from) => sampledFormFactor(patches, pair, from, { samples: RECHECKED.samples, occludes }) > 0,
    );
  if (isJoined(true)) return undefined;
  if (isJoined(false)) return 'hidden';
  const [{ center, normal }, { triangles }] = pair.map((patch) => patches.list[patch]);
  const isAbove = triangles.some(({ corners }) =>
    corners.some((corner) => dot(normalize(subtract(corner, center)), normal) > IN_PLANE),
  );
  return isAbove ? 'back' : 'behind';
}

/** `unseen` are the entries above 0 whose patches our rays never joined. */
export function visibilityFault(
  patches: FacePatches,
  findings: MatrixFindings,
  yours: Matrix,
  unseen: number[],
): Finding | undefined {
  const faults = new Faults<number>();
  const light = { hidden: 0, back: 0, behind: 0 };
  for (const at of unseen.sort((a, b) => yours[b] - yours[a]).slice(0, RECHECKED.pairs)) {
    const obstacle = obstacleBetween(patches, findings.pairOf(at));
    if (!obstacle) continue;
    faults.note(yours[at], () => at);
    light[obstacle] += yours[at];
  }
  const total = light.hidden + light.back + light.behind;
  if (total <= SLIVER_SHARE * patches.list.length) return undefined;
  const [hasHidden, hasBehind] = [light.hidden, light.behind].map((part) => part > MINOR_SHARE * total);
  const pairs = `${counted(faults.count, 'pair')} or more`;
  const [code, lead] = !hasHidden
    ? [
        'back-faces',
        `Patches that do not face each other exchange light, in ${pairs}. Check the direction of the normals, and that a patch cannot see itself or its own plane.`,
      ]
    : !hasBehind
      ? [
          'no-occlusion',
          `Light passes through other patches, in ${pairs}. Each cell must keep only the nearest patch.`,
        ]
      : ['visibility', `Patches that cannot see each other exchange light, in ${pairs}.`];
  return faults.report((at) => findings.atPair(code, at, lead, yours[at], 0));
}
