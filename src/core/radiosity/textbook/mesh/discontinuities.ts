// Where one facet stands on another, the light on that other jumps: from a room to the next, or from the open floor
// to the dark under a box. Elements are cut along these lines, and never share light across them.
import { dot, lerp, type Vec3 } from '../../../geometry/vector.js';
import { hoverOver, shortestHovering } from '../../visibility/thresholds.js';
import { cornersOn, facetWidth, flatten, type Facet } from './facets.js';
import { segmentLength, touchesPolygon, type Segment } from './polygon.js';
import type { Room } from './room.js';
import { SNAP, WELD } from './tolerances.js';

/** The cosine of the greatest angle between the facets of a curved surface. */
const CURVED = 0.8;

/** The segments along which a polygon stands on the plane of `facet`, passes through it, or hovers just above it. */
function contactsWith(facet: Facet, corners: Vec3[], hover: number): Segment[] {
  const heights = corners.map((corner) => dot(corner, facet.normal) - facet.offset);
  if (!heights.some((height) => height > SNAP) || heights.every((height) => height > hover)) return [];
  const crossings: Vec3[] = [];
  const contacts: Segment[] = [];
  heights.forEach((height, corner) => {
    const next = (corner + 1) % corners.length;
    if (height > SNAP !== heights[next] > SNAP) {
      const along = Math.min(1, Math.max(0, height / (height - heights[next])));
      crossings.push(lerp(corners[corner], corners[next], along));
    }
    const higher = Math.max(height, heights[next]);
    if (higher <= SNAP || higher > hover || Math.min(height, heights[next]) < -SNAP) return;
    const edge = flatten(facet, [corners[corner], corners[next]]) as Segment;
    if (segmentLength(edge) > shortestHovering(higher)) contacts.push(edge);
  });
  if (crossings.length === 2) contacts.push(flatten(facet, crossings) as Segment);
  return contacts.filter((segment) => segmentLength(segment) > SNAP);
}

/** The discontinuities on a facet or along its edges, longest first. */
export function discontinuitiesOn(facet: Facet, { facets, occluders }: Room): Segment[] {
  const hover = hoverOver(facetWidth(facet));
  const discontinuities: Segment[] = [];
  for (const index of occluders.search.nearBoxRound(cornersOn(facet), hover + WELD)) {
    const other = facets[index];
    // The gentle folds of a curved surface are no discontinuities, unless one part hangs over the other.
    const margin = dot(other.normal, facet.normal) > CURVED ? -WELD : 2 * WELD;
    for (const contact of contactsWith(facet, cornersOn(other), hover)) {
      if (touchesPolygon(contact, facet.outline, margin)) discontinuities.push(contact);
    }
  }
  return discontinuities.sort((a, b) => Math.round((segmentLength(b) - segmentLength(a)) / WELD));
}
