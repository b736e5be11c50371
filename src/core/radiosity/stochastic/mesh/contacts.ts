// Where one triangle stands on another, the light on that other jumps: from a room to the next, or from the open
// floor to the dark under a box. Elements are cut along these discontinuity edges. Where two triangles overlap in one
// plane, only one can be seen, and the other loses that part.
import { forEachNear } from '../../../geometry/bvh/bvh-search.js';
import type { Bvh } from '../../../geometry/bvh.js';
import {
  cross,
  distance,
  dot,
  lerp,
  normalize,
  subtract,
  vectorAt,
  type Vec3,
} from '../../../geometry/vector.js';
import { emits } from '../../scene/scene.js';
import type { Surface } from '../../visibility/surface.js';
import { hoverOver, PARALLEL, shortestHovering } from '../../visibility/thresholds.js';
import { COPLANAR } from '../../visibility/tolerances.js';
import { LEAF, type ElementMesh, type Plane } from './element-mesh.js';
import type { Grid } from './grid.js';

type Segment = [Vec3, Vec3];

/** Shorter contacts would shatter the floor under anything round. Patches are kept apart there by rays instead. */
const SHORTEST = 0.002;
/** A cut runs right across its element, so more segments than this are first parted by the grid. */
const MOST_SEGMENTS = 6;

const heightOver = (plane: Plane, point: Vec3): number =>
  plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] - plane[3];

/** The plane that stands upright on a segment. What lies to the segment's left is above it. */
function planeThrough([from, to]: Segment, normal: Vec3): Plane {
  const across = normalize(cross(normal, subtract(to, from)));
  return [...across, dot(across, from)];
}

const edgesOf = (corners: Vec3[]): Segment[] =>
  corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);

/** The part of a segment that is clearly above a plane or, with a `side` of −1, below it. */
function clipSegment([from, to]: Segment, plane: Plane, side = 1): Segment | undefined {
  const start = side * heightOver(plane, from) - COPLANAR;
  const end = side * heightOver(plane, to) - COPLANAR;
  if (start <= 0 && end <= 0) return undefined;
  const crossing = lerp(from, to, start / (start - end));
  return [start < 0 ? crossing : from, end < 0 ? crossing : to];
}

/** The marks that a triangle leaves on a plane, given the heights of its corners. */
function footprints(corners: Vec3[], heights: number[], hover: number): Segment[] {
  const crossings: Vec3[] = [];
  const marks: Segment[] = [];
  edgesOf(corners).forEach((edge, corner) => {
    const [start, end] = [heights[corner], heights[(corner + 1) % 3]];
    if (start > COPLANAR !== end > COPLANAR)
      crossings.push(lerp(...edge, Math.min(1, Math.max(0, start / (start - end)))));
    const higher = Math.max(start, end);
    const hovers = higher > COPLANAR && higher <= hover && Math.min(start, end) > -COPLANAR;
    if (hovers && distance(...edge) > shortestHovering(higher)) marks.push(edge);
  });
  if (crossings.length === 2 && distance(crossings[0], crossings[1]) > SHORTEST)
    marks.push(crossings as Segment);
  return marks;
}

export class Contacts {
  /** How many triangles have been looked at, which is a measure of the time spent. */
  tested = 0;
  /** For a face that has lost a part, a face that covers it. */
  readonly coveringFaces = new Map<number, number>();

  readonly #mesh: ElementMesh;
  readonly #surface: Surface;
  readonly #grid: Grid;
  readonly #bvh: Bvh;
  readonly #isLamp: boolean[];

  constructor(mesh: ElementMesh, grid: Grid, bvh: Bvh) {
    this.#mesh = mesh;
    this.#surface = mesh.surface;
    this.#grid = grid;
    this.#bvh = bvh;
    this.#isLamp = mesh.surface.scene.materials.map(emits);
  }

  /** Cuts one triangle's elements along all that touches it. */
  cut(triangle: number): void {
    const surface = this.#surface;
    const { marks, covers } = this.#find(triangle);
    if (marks.length + covers.length === 0) return;
    const normal = vectorAt(surface.normals, triangle);
    const coverEdges = covers.map((cover) => edgesOf(surface.cornersOf(cover)));
    const borders = edgesOf(surface.cornersOf(triangle)).map((edge) => planeThrough(edge, normal));
    const segments = [...coverEdges.flat(), ...marks]
      .sort((a, b) => distance(...b) - distance(...a))
      .flatMap((whole) => {
        const part = borders.reduce<Segment | undefined>(
          (rest, border) => rest && clipSegment(rest, border),
          whole,
        );
        return part ? [{ part, plane: planeThrough(whole, normal) }] : [];
      });
    this.#cutAlong(triangle, segments);
    covers.forEach((cover, index) => {
      const sides = coverEdges[index].map((edge) => planeThrough(edge, normal));
      for (const element of this.#mesh.collectLeaves(triangle)) {
        const center = vectorAt(this.#mesh.centers, element);
        this.tested++;
        if (sides.some((side) => heightOver(side, center) < 0)) continue;
        this.#mesh.cover(element, cover);
        this.coveringFaces.set(surface.faces[triangle], surface.faces[cover]);
      }
    });
  }

  #find(triangle: number): { marks: Segment[]; covers: number[] } {
    const surface = this.#surface;
    const { triangles, points, faces } = surface;
    const normal = vectorAt(surface.normals, triangle);
    const [a, b, c] = normal;
    const offset = dot(normal, vectorAt(points.xyz, triangles[3 * triangle]));
    const hover = Math.max(COPLANAR, hoverOver(surface.width(triangle)));
    this.#mesh.measureBox(triangle);
    const box = this.#mesh.box.map((side, at) => side + (at < 3 ? -hover : hover));
    const reachesPlane = (bounds: Float32Array, at: number): boolean => {
      const middle =
        a * (bounds[at] + bounds[at + 3]) +
        b * (bounds[at + 1] + bounds[at + 4]) +
        c * (bounds[at + 2] + bounds[at + 5]);
      const spread =
        Math.abs(a) * (bounds[at + 3] - bounds[at]) +
        Math.abs(b) * (bounds[at + 4] - bounds[at + 1]) +
        Math.abs(c) * (bounds[at + 5] - bounds[at + 2]);
      return (middle + spread) / 2 - offset > -COPLANAR && (middle - spread) / 2 - offset < hover;
    };
    const marks: Segment[] = [];
    const covers: number[] = [];
    const heights = [0.5, 0.5, 0.5];
    const visit = (other: number): void => {
      this.tested++;
      let shared = 0;
      for (let corner = 0; corner < 3; corner++) {
        const point = triangles[3 * other + corner];
        heights[corner] =
          a * points.xyz[3 * point] + b * points.xyz[3 * point + 1] + c * points.xyz[3 * point + 2] - offset;
        for (let own = 0; own < 3; own++) if (point === triangles[3 * triangle + own]) shared++;
      }
      const lowest = Math.min(heights[0], heights[1], heights[2]);
      const highest = Math.max(heights[0], heights[1], heights[2]);
      if (faces[other] === faces[triangle] || lowest > hover) return;
      if (highest <= COPLANAR) {
        const isInPlane = lowest >= -COPLANAR && surface.alignment(triangle, other) > PARALLEL;
        if (isInPlane && this.#liesOnTop(other, triangle) && this.#overlap(triangle, other))
          covers.push(other);
      } else if (shared < 2 && surface.longestEdge(other) > SHORTEST) {
        marks.push(...footprints(surface.cornersOf(other), heights, hover));
      }
    };
    forEachNear(this.#bvh, box, visit, reachesPlane);
    return { marks, covers };
  }

  /** A lamp lies on its ceiling, a rug on the floor, and the first of two copies on the second. */
  #liesOnTop(upper: number, lower: number): boolean {
    const surface = this.#surface;
    const isLamp = this.#isLamp[surface.materialOf(upper)];
    if (isLamp !== this.#isLamp[surface.materialOf(lower)]) return isLamp;
    // Rounded, so that copies tie and yet the order has no cycles.
    const upperArea = Math.fround(surface.faceAreas[surface.faces[upper]]);
    const lowerArea = Math.fround(surface.faceAreas[surface.faces[lower]]);
    return upperArea === lowerArea ? surface.faces[upper] < surface.faces[lower] : upperArea < lowerArea;
  }

  /** For two triangles in one plane. */
  #overlap(first: number, second: number): boolean {
    return !this.#hasSeparatingEdge(first, second) && !this.#hasSeparatingEdge(second, first);
  }

  #hasSeparatingEdge(triangle: number, other: number): boolean {
    const surface = this.#surface;
    const { xyz } = surface.points;
    let mostA = -Infinity;
    let mostB = -Infinity;
    let mostC = -Infinity;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * surface.triangles[3 * other + corner];
      surface.locate(triangle, xyz[at], xyz[at + 1], xyz[at + 2]);
      mostA = Math.max(mostA, 1 - surface.weightB - surface.weightC);
      mostB = Math.max(mostB, surface.weightB);
      mostC = Math.max(mostC, surface.weightC);
    }
    return Math.min(mostA, mostB, mostC) < Math.min(0.1, COPLANAR / surface.width(triangle));
  }

  /** Hands the segments down the tree, and cuts each element along the longest of those that reach it. */
  #cutAlong(root: number, all: { part: Segment; plane: Plane }[]): void {
    const mesh = this.#mesh;
    const pending = [{ node: root, segments: all }];
    for (let task = pending.pop(); task; task = pending.pop()) {
      const { node, segments } = task;
      this.tested += segments.length;
      if (mesh.children[node] === LEAF && segments.length > MOST_SEGMENTS && mesh.sizeOf(node) > 4 * SHORTEST)
        this.#grid.halve(node, this.#grid.cellSize(this.#grid.levelOf(mesh.sizeOf(node) / 2)));
      if (mesh.children[node] === LEAF && !segments.some(({ plane }) => mesh.cut(node, plane))) continue;
      const cut = [...mesh.planes.subarray(4 * node, 4 * node + 4)] as Plane;
      [-1, 1].forEach((side, child) => {
        const reaching = segments.flatMap(({ part: whole, plane }) => {
          const part = clipSegment(whole, cut, side);
          return part ? [{ part, plane }] : [];
        });
        if (reaching.length > 0) pending.push({ node: mesh.children[node] + child, segments: reaching });
      });
    }
  }
}
