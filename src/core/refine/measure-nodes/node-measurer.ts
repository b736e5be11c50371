import type { Mesh } from '../../geometry/mesh.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import { ColorDeviation } from './color-deviation.js';
import type { Bounds, Unmeasured } from '../hierarchy.js';
import { ERASES, PINCHES } from '../simplify/collapsing-mesh.js';
import { DistanceToFan } from './distance-to-fan.js';
import type { TopologyChanges } from '../hierarchy/face-history.js';
import { Fan } from './fan.js';
import { NodeBounds } from './node-bounds.js';
import { DistanceToSurface } from './distance-to-surface.js';
import { oneCornerEach, Samples } from './samples.js';
import type { StitchedMesh } from '../hierarchy/stitches.js';
import { SurfaceWalk } from './surface-walk.js';

const SAMPLES_PER_STEP = 1 << 14;

/** Fills in the bounds of nodes, in an order in which they can be made. */
export interface NodeMeasurer {
  /** Measures the node at a place in that order, from 0 up, and returns about how many triangles it tested. */
  measure(place: number): number;
  /** The bounds are complete only after this. */
  finish?(): void;
}

/** A node's error is the distance between its fan and the original surface, both ways, and at least its children's. */
export function* plainMeasurer(
  hierarchy: Unmeasured,
  stitched: StitchedMesh,
  { kinds, hinges }: TopologyChanges,
  { errors, spheres, cones }: Bounds,
  order: Uint32Array,
  mesh: Mesh,
): Work<NodeMeasurer> {
  const { positions, leafCount, colorWedges } = hierarchy;
  // A vertex on a seam is a sample for each side, so that the seam's own displacement counts.
  const corners = oneCornerEach(colorWedges?.ofLeafCorner ?? mesh.triangles);
  const colors = colorWedges && new ColorDeviation(mesh, hierarchy, corners);
  if (colors)
    yield* forEachIndex('samples', corners.length, SAMPLES_PER_STEP, (sample) => colors.addSample(sample));
  const fan = new Fan(hierarchy, stitched.triangles);
  const samples = new Samples(positions, stitched.triangles, corners);
  const toFan = new DistanceToFan(positions, samples, colors);
  const walk = new SurfaceWalk(stitched, positions);
  const toSurface = new DistanceToSurface(positions, fan, samples, walk);
  const bounds = new NodeBounds(positions, spheres, cones);

  function measure(place: number): number {
    const node = order[place];
    const change = kinds[node - leafCount];
    const hinge = hinges[node - leafCount];
    walk.effort = 0;
    fan.load(node);
    colors?.follow(fan);
    samples.detach(fan);
    // A thin part that is pinched flat has hardly moved, yet it is gone from the picture for all its length.
    let error = Math.max(errors[fan.kept], errors[fan.merged], change === PINCHES ? fan.reach : 0);
    if (fan.size > 0) error = toSurface.measure(toFan.measure(fan, error));
    else if (hinge >= 0) error = Math.max(error, toFan.moveToHinge(fan.nodeAt[hinge], hinge));
    // The error of a contraction that erases a piece stays infinite.
    if (change !== ERASES) errors[node] = error;
    bounds.fitSphere(fan, samples);
    bounds.fitCone(fan, samples);
    return walk.effort + samples.count * (fan.size >> 1);
  }
  return { measure };
}
