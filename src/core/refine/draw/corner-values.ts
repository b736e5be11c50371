import { LINEAR_OF_BYTE } from '../../geometry/color/image.js';
import { wedgeAt } from '../appearance/wedges.js';
import type { Geomorph } from '../geomorph.js';
import { faceOfEntry, isKilled, type VertexHierarchy } from '../hierarchy.js';
import type { DrawnTriangle } from './drawn-triangle.js';

/** Whether a face outlives a node's contraction, and so has a wedge at the node. */
function isInFan({ touched, leafCount }: VertexHierarchy, node: number, face: number): boolean {
  for (let at = touched.starts[node - leafCount]; at < touched.starts[node - leafCount + 1]; at++)
    if (faceOfEntry(touched.items[at]) === face) return !isKilled(touched.items[at]);
  return false;
}

/** Adds a share of the normal and the colours that a corner has at a node. A stitch takes the node's first. */
function addAppearance(
  hierarchy: VertexHierarchy,
  corner: number,
  node: number,
  share: number,
  out: DrawnTriangle,
): void {
  const { normals, normalWedges, colorWedges, colors, uvs, faceCount } = hierarchy;
  const side = corner % 3;
  const isStitch = corner >= 3 * faceCount;
  const shading = isStitch ? node : wedgeAt(hierarchy, normalWedges, corner, node);
  const coloring = isStitch || !colorWedges ? node : wedgeAt(hierarchy, colorWedges, corner, node);
  for (let axis = 0; axis < 3; axis++) {
    out.normals[3 * side + axis] += share * normals[3 * shading + axis];
    out.colors[3 * side + axis] += share * (colors ? LINEAR_OF_BYTE[colors[3 * coloring + axis]] : 1);
  }
  for (let axis = 0; uvs && axis < 2; axis++) out.uvs[2 * side + axis] += share * uvs[2 * coloring + axis];
}

/** Fills in a live face's corners, each as a blend of its node and the ancestors that are still opening or closing. */
export function blendCorners({ drawn, progress }: Geomorph, face: number, out: DrawnTriangle): void {
  const { hierarchy, corners } = drawn;
  const { parents, positions, faceCount } = hierarchy;
  for (let at = 0; at < 9; at++) out.positions[at] = out.normals[at] = out.colors[at] = out.uvs[at % 6] = 0;
  for (let side = 0; side < 3; side++) {
    const corner = 3 * face + side;
    let hasWedge = true;
    // Each node takes its parent's progress as its share of what is left, and passes the rest up.
    for (let node = corners[corner], left = 1; left > 0; node = parents[node]) {
      const parent = parents[node];
      const share = parent < 0 ? left : left * progress[parent];
      for (let axis = 0; axis < 3; axis++)
        out.positions[3 * side + axis] += share * positions[3 * node + axis];
      if (hasWedge) {
        // Above the contraction that kills the face it has no wedge, so the last one takes all that is left.
        hasWedge = share < left && isInFan(hierarchy, parent, face);
        addAppearance(hierarchy, corner, node, hasWedge ? share : left, out);
      }
      left -= share;
    }
  }
  // The two sides of a stitch may lie far apart in the texture, so it shows one texel.
  if (face >= faceCount) for (let at = 2; at < 6; at++) out.uvs[at] = out.uvs[at - 2];
}
