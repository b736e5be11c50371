/** Whether a cut is fine enough, judged by its silhouette alone, since any measure of error is allowed. */
import { shown, type Finding } from '../../checking/verdict.js';
import type { Size } from '../../geometry/camera.js';
import type { Detail } from './detail.js';
import { maskOf, widestGap, type Triangles } from './masks.js';

export interface Silhouettes extends Size {
  /** Row by row, `COVERED` where the checked mesh is, and where the original is. */
  yours: Uint8Array;
  original: Uint8Array;
  /** In pixels of the view: how far apart they are, and may be. */
  error: number;
  limit: number;
}

/** A heuristic judges one contraction, and those under it may add as much again. Sampling adds a pixel more. */
const HEURISTIC_FACTOR = 2;
/** A larger picture is sampled more coarsely. */
const MOST_PIXELS = 2 ** 21;
/** Our error is a cautious one, so a node is blamed only where it is this many times the limit. */
const BLAMED_FACTOR = 2;
/** A cause is named when it explains this share of the blamed nodes, and they are at least so many. */
const EVIDENCE = { count: 3, share: 0.9 };
/** A program's own mean normal may be this far from ours, in radians. */
const NORMAL_SLACK = 0.2;

/** Looks for what the nodes that are too coarse have in common. */
function whyCoarse({ cut, ours, loose, inner }: Detail, limit: number): [code: string, cause: string] {
  const blamed = inner.filter(
    (node) =>
      cut.active[node] === node && ours.shouldSplit(node) && ours.pixelError(node) > BLAMED_FACTOR * limit,
  );
  const explains = (test: (node: number) => boolean): boolean =>
    blamed.length >= EVIDENCE.count && blamed.filter(test).length >= EVIDENCE.share * blamed.length;
  if (explains((node) => loose.distanceOutside(node) > 0)) {
    const cause =
      'The nodes that are too coarse lie outside the view, but reach into it. Test a sphere round all that a node stands for.';
    return ['frustum-without-radius', cause];
  }
  if (explains((node) => loose.turnFromEye(node) > Math.PI / 2 - NORMAL_SLACK)) {
    const cause =
      'The nodes that are too coarse face away on the whole, but not everywhere. Test a cone round all their normals.';
    return ['orientation-without-cone', cause];
  }
  return ['silhouette', 'The mesh is too coarse there.'];
}

export function checkSilhouette(
  detail: Detail,
  mesh: Triangles,
): { silhouettes: Silhouettes; finding?: Finding } {
  const { hierarchy, lineage, goal, ours } = detail;
  const { view } = goal;
  // The view's pixels along one side of a mask's.
  const step = Math.ceil(Math.sqrt((view.width * view.height) / MOST_PIXELS));
  const size = { width: Math.ceil(view.width / step), height: Math.ceil(view.height / step) };
  const yours = maskOf(mesh, { ...view, ...size });
  const original = maskOf({ positions: hierarchy.positions, triangles: lineage.faces }, { ...view, ...size });
  const [lacking, surplus] = [widestGap(original, yours, size), widestGap(yours, original, size)];
  const gap = lacking.distance >= surplus.distance ? lacking : surplus;
  const [error, limit] = [step * gap.distance, HEURISTIC_FACTOR * ours.tolerance + step];
  const silhouettes = { ...size, yours, original, error, limit };
  if (error <= limit) return { silhouettes };

  const [code, cause] = whyCoarse(detail, limit);
  const side = gap === lacking ? 'inside' : 'outside';
  const finding: Finding = {
    code,
    message: `The silhouette is ${shown(error)} pixels ${side} that of the original, and a tolerance of ${shown(ours.tolerance)} explains ${shown(limit)} at most. ${cause}`,
    where: { pixel: [step * gap.pixel[0], step * gap.pixel[1]] },
    values: { name: 'pixels between the silhouettes', yours: [error], ours: [ours.tolerance] },
  };
  return { silhouettes, finding };
}
