// Joins elements at their corners and T-junctions, within a facet and across facets, so that light interpolated
// between the vertices has no seams. Elements on two sides of a discontinuity or of a sharp edge are kept apart.
import { BoxIndex } from '../../../geometry/bvh/box-index.js';
import { dot, vectorAt, type Vec3 } from '../../../geometry/vector.js';
import { forEachInSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { PointSet } from '../../visibility/point-set.js';
import { GENTLE_FOLD, NARROW, SLIGHT_FOLD } from '../../visibility/thresholds.js';
import { stitching } from '../progress.js';
import { cornersOn, facetWidth, pointOn, type Facet } from './facets.js';
import { crosses, type Segment } from './polygon.js';
import type { ElementNode } from './subdivision.js';
import { WELD } from './tolerances.js';

/** A place on the outline of an element: a corner, or where a neighbour's corner meets an edge. */
interface Stitch {
  element: number;
  /** It lies this share of the way from the corner to the next. */
  corner: number;
  along: number;
  vertex: number;
}

export interface Stitching {
  /** For each element, its vertices in order. */
  rings: number[][];
  /** Stitches at one point that share their light are one vertex. */
  vertices: Vec3[];
}

/** The points that lie on the segment between two others, in order, with how far along each is. */
function pointsBetween(
  points: Vec3[],
  from: number,
  to: number,
  search: BoxIndex,
): [point: number, along: number][] {
  const [a, b] = [points[from], points[to]];
  const [dx, dy, dz] = [b[0] - a[0], b[1] - a[1], b[2] - a[2]];
  const found: [number, number][] = [];
  for (const point of search.nearBoxRound([a, b], WELD)) {
    if (point === from || point === to) continue;
    const [x, y, z] = [points[point][0] - a[0], points[point][1] - a[1], points[point][2] - a[2]];
    const along = (x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz);
    const missSquared = (x - along * dx) ** 2 + (y - along * dy) ** 2 + (z - along * dz) ** 2;
    if (along > 0 && along < 1 && missSquared < WELD ** 2) found.push([point, along]);
  }
  return found.sort((first, second) => first[1] - second[1]);
}

function isSmoothFold(a: Facet, b: Facet): boolean {
  const cosine = dot(a.normal, b.normal);
  return cosine > SLIGHT_FOLD || (cosine > GENTLE_FOLD && facetWidth(a) < NARROW && facetWidth(b) < NARROW);
}

/** A point just inside the element from one of its stitches. */
function insideOf({ facet, outline, u, v }: ElementNode, { corner, along }: Stitch): Vec3 {
  const next = (2 * corner + 2) % outline.length;
  const ownU = outline[2 * corner] + along * (outline[next] - outline[2 * corner]);
  const ownV = outline[2 * corner + 1] + along * (outline[next + 1] - outline[2 * corner + 1]);
  return pointOn(facet, ownU + (u - ownU) / 10, ownV + (v - ownV) / 10);
}

/** Whether one of the element's discontinuities lies between two points. */
function isParted({ facet: { uAxis, vAxis }, discontinuities }: ElementNode, from: Vec3, to: Vec3): boolean {
  const path: Segment = [dot(from, uAxis), dot(from, vAxis), dot(to, uAxis), dot(to, vAxis)];
  return discontinuities.some((discontinuity) => crosses(path, discontinuity, 2 * WELD));
}

/** Parts the stitches at one point into those that are joined, directly or through others. */
function groupStitches(stitches: Stitch[], elements: ElementNode[]): Stitch[][] {
  const areJoined = (a: Stitch, b: Stitch): boolean => {
    const [first, second] = [elements[a.element], elements[b.element]];
    if (first.facet !== second.facet && !isSmoothFold(first.facet, second.facet)) return false;
    if (first.discontinuities.length + second.discontinuities.length === 0) return true;
    const [from, to] = [insideOf(first, a), insideOf(second, b)];
    return !isParted(first, from, to) && !isParted(second, from, to);
  };
  const groups: Stitch[][] = [];
  while (stitches.length > 0) {
    const group = [stitches.pop()!];
    for (let member = 0; member < group.length; member++) {
      for (let index = stitches.length - 1; index >= 0; index--) {
        if (!areJoined(group[member], stitches[index])) continue;
        group.push(stitches[index]);
        stitches[index] = stitches[stitches.length - 1];
        stitches.pop();
      }
    }
    groups.push(group);
  }
  return groups;
}

export function* stitch(elements: ElementNode[]): Work<Stitching> {
  const welded = new PointSet(2 * elements.length, WELD);
  const outlines: number[][] = [];
  /** For each point, those to which an edge leads. */
  const leads: number[][] = [];
  const weldCorners = ({ facet, outline: polygon }: ElementNode): void => {
    const outline = cornersOn(facet, polygon).map((corner) => welded.weld(...corner));
    outline.forEach((point, corner) => (leads[point] ??= []).push(outline[(corner + 1) % outline.length]));
    outlines.push(outline);
  };
  yield* stitching('weld', forEachInSlices('stitch', elements, 512, weldCorners));

  const points = Array.from({ length: welded.count }, (_, point) => vectorAt(welded.xyz, point));
  const search = yield* stitching(
    'index',
    BoxIndex.of(points.length, (index) => [points[index]]),
  );
  const meetings = points.map((): Stitch[] => []);
  const rings: Stitch[][] = [];
  const addRing = (outline: number[], element: number): void => {
    const ring: Stitch[] = (rings[element] = []);
    const add = (point: number, corner: number, along: number): void => {
      // A sliver may pass through one point twice.
      if (meetings[point].at(-1)?.element === element) return;
      ring.push({ element, corner, along, vertex: -1 });
      meetings[point].push(ring[ring.length - 1]);
    };
    outline.forEach((from, corner) => {
      const to = outline[(corner + 1) % outline.length];
      add(from, corner, 0);
      // An edge that some neighbour has too is whole.
      if (leads[to].includes(from)) return;
      for (const [point, along] of pointsBetween(points, from, to, search)) add(point, corner, along);
    });
  };
  yield* stitching('rings', forEachInSlices('stitch', outlines, 512, addRing));

  const vertices: Vec3[] = [];
  const addVertices = (point: Vec3, index: number): void => {
    for (const stitches of groupStitches(meetings[index], elements)) {
      for (const member of stitches) member.vertex = vertices.length;
      vertices.push(point);
    }
  };
  yield* stitching('vertices', forEachInSlices('stitch', points, 512, addVertices));
  return { rings: rings.map((ring) => ring.map(({ vertex }) => vertex)), vertices };
}
