/** A node's sphere and normal cone from its descendants'. `fit-tree.ts` does the same for a whole tree, with a kernel. */
import { COSINE_SLACK, sineOf } from '../../geometry/cones.js';
import { writeUnit } from '../../geometry/mesh/normals.js';
import type { SphereTree } from '../../geometry/sphere-tree.js';
import { MAX_PARTS, FIT_LEVELS, ROUND_UP } from '../../kernels/fit-nodes-layout.js';

export type FittedNodes = Pick<
  SphereTree,
  'spheres' | 'cones' | 'thicknesses' | 'childCounts' | 'links' | 'oriented'
>;

/** Where a part's numbers lie: its centre xyz comes first, and the axis, cosine and sine are its normal cone's. */
const [RADIUS, AXIS, COSINE, SINE, THICKNESS, PART_NUMBERS] = [3, 4, 7, 8, 9, 10];

/** The parts of the node in hand: the descendants that it is fitted to, and must hold. */
const parts = new Float64Array(PART_NUMBERS * MAX_PARTS);

/** There may be at most `MAX_PARTS` of them, so many `levels` down. */
export function fitToDescendants(tree: FittedNodes, node: number, levels = FIT_LEVELS): void {
  const end = listDescendants(tree, node, levels, 0);
  placeCenter(tree, node, end);
  widenToHold(tree, node, end);
}

/** Writes them as parts from `at` on, and returns where they end. */
function listDescendants(tree: FittedNodes, node: number, levels: number, at: number): number {
  const { spheres, cones, thicknesses, childCounts, links } = tree;
  if (levels > 0 && childCounts[node] > 0) {
    const middle = listDescendants(tree, links[node], levels - 1, at);
    return listDescendants(tree, links[node] + 1, levels - 1, middle);
  }
  for (let index = 0; index < 4; index++) {
    parts[at + index] = spheres[4 * node + index];
    parts[at + AXIS + index] = cones[4 * node + index];
  }
  parts[at + SINE] = sineOf(cones[4 * node + 3]);
  parts[at + THICKNESS] = thicknesses[node] * (1 / 255);
  return at + PART_NUMBERS;
}

/** At the middle of the parts' box, facing along the mean of their normals. */
function placeCenter({ spheres, cones, oriented }: FittedNodes, node: number, end: number): void {
  let minX = Infinity,
    minY = Infinity,
    minZ = Infinity,
    maxX = -Infinity,
    maxY = -Infinity,
    maxZ = -Infinity;
  let nx = 0,
    ny = 0,
    nz = 0;
  for (let at = 0; at < end; at += PART_NUMBERS) {
    const x = parts[at];
    const y = parts[at + 1];
    const z = parts[at + 2];
    const radius = parts[at + RADIUS];
    minX = Math.min(minX, x - radius);
    minY = Math.min(minY, y - radius);
    minZ = Math.min(minZ, z - radius);
    maxX = Math.max(maxX, x + radius);
    maxY = Math.max(maxY, y + radius);
    maxZ = Math.max(maxZ, z + radius);
    // Normals that are not oriented would cancel, so each is turned to agree with the sum so far.
    const sign =
      oriented || nx * parts[at + AXIS] + ny * parts[at + AXIS + 1] + nz * parts[at + AXIS + 2] >= 0 ? 1 : -1;
    nx += sign * parts[at + AXIS];
    ny += sign * parts[at + AXIS + 1];
    nz += sign * parts[at + AXIS + 2];
  }
  spheres[4 * node] = (minX + maxX) / 2;
  spheres[4 * node + 1] = (minY + maxY) / 2;
  spheres[4 * node + 2] = (minZ + maxZ) / 2;
  writeUnit(nx, ny, nz, cones, 4 * node);
}

/** The least radius, half-angle and thickness that hold every part's own. */
function widenToHold(
  { spheres, cones, thicknesses, oriented }: FittedNodes,
  node: number,
  end: number,
): void {
  const cx = spheres[4 * node];
  const cy = spheres[4 * node + 1];
  const cz = spheres[4 * node + 2];
  const ax = cones[4 * node];
  const ay = cones[4 * node + 1];
  const az = cones[4 * node + 2];
  let radius = 0;
  let cosine = 1;
  let thickness = 0;
  for (let at = 0; at < end; at += PART_NUMBERS) {
    const x = parts[at] - cx;
    const y = parts[at + 1] - cy;
    const z = parts[at + 2] - cz;
    radius = Math.max(radius, Math.sqrt(x * x + y * y + z * z) + parts[at + RADIUS]);

    // The part's cone ends at the angle between the two axes plus its own half-angle: cos(a + b) = cos a cos b − sin a sin b.
    const dot = ax * parts[at + AXIS] + ay * parts[at + AXIS + 1] + az * parts[at + AXIS + 2];
    const apartCosine = (oriented ? dot : Math.abs(dot)) - COSINE_SLACK;
    const apartSine = sineOf(apartCosine);
    const isPastHalfTurn = apartCosine + parts[at + COSINE] <= 0;
    cosine = isPastHalfTurn
      ? -1
      : Math.min(cosine, apartCosine * parts[at + COSINE] - apartSine * parts[at + SINE]);

    // The part is a thick disc. Tilted, it rises by its radius times the sine, and by its thickness times the cosine.
    const tiltedHeight = parts[at + RADIUS] * Math.min(1, apartSine + parts[at + THICKNESS] * Math.abs(dot));
    thickness = Math.max(thickness, Math.abs(x * ax + y * ay + z * az) + tiltedHeight);
  }
  spheres[4 * node + 3] = radius * ROUND_UP;
  cones[4 * node + 3] = Math.max(-1, cosine - COSINE_SLACK);
  thicknesses[node] = Math.min(255, Math.ceil((255 * thickness) / radius));
}
