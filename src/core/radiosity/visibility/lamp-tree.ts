// A binary tree over a lamp's triangles, which groups those that are near each other and face the same way.
import { boundingBox } from '../../geometry/bounds.js';
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';

/** Plain data, so that it can be sent to other workers. */
export interface LampShape {
  /** Nine numbers for each triangle. */
  corners: Float64Array;
  /** For each triangle, what its emission texture makes of the lamp's radiance. It is above 0. */
  weights: Float64Array;
}

export interface LampTriangles extends LampShape {
  normals: Float64Array;
  /** The weighted area of all the triangles before each, and after the last. */
  areasBefore: Float64Array;
}

export interface LampNode {
  /** It holds the triangles from `start` up to `end`. */
  start: number;
  end: number;
  children: [LampNode, LampNode] | undefined;
  /** Packed xyz, if it is one triangle, or two that make a flat convex quad. */
  outline: Float64Array | undefined;
  /** The centroid, and the sphere about it. */
  x: number;
  y: number;
  z: number;
  radius: number;
  /** Weighted. The vector is the sum of the normals times their areas. */
  area: number;
  areaX: number;
  areaY: number;
  areaZ: number;
  /** How far its triangles' area vectors stray to either side, in all. */
  spread: number;
  /** Beyond this squared distance it counts as a point. */
  farSquared: number;
  /** It is so small a part of the lamp that it counts as a point even where the horizon cuts it. */
  isMinor: boolean;
}

/** From this many radii away a whole lamp is a point to within half a per cent. Parts err less, and both ways. */
const FAR = { whole: 12, part: 3 };
/** The least length of the mean normal of a group that counts as flat. */
const FLAT = 0.93;
/** Of the lamp's area. See `LampNode.isMinor`. */
const MINOR_SHARE = 1 / 32;

interface Triangle {
  corners: Vec3[];
  weight: number;
  area: number;
  center: Vec3;
  normal: Vec3;
}

function trianglesOf({ corners: packed, weights }: LampShape): Triangle[] {
  return Array.from(weights, (weight, index) => {
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(packed, 3 * index + corner));
    const doubled = cross(subtract(b, a), subtract(c, a));
    const center = scale(add(add(a, b), c), 1 / 3);
    return {
      corners: [a, b, c],
      weight,
      area: (weight * length(doubled)) / 2,
      center,
      normal: normalize(doubled),
    };
  });
}

/** The halves on the two sides of the middle of the widest spread, whether that is of places or of normals. */
function halve(group: Triangle[], lampRadius: number): Triangle[][] {
  const spreads = (['center', 'normal'] as const).flatMap((key) => {
    const { min, max } = boundingBox(group.flatMap((triangle) => triangle[key]));
    // Places go first while the group is wide, so that separate fittings part before their sides do.
    const unit = key === 'center' ? lampRadius / 8 : 1;
    return min.map((low, axis) => ({
      key,
      axis,
      middle: (low + max[axis]) / 2,
      width: (max[axis] - low) / unit,
    }));
  });
  const { key, axis, middle } = spreads.reduce((a, b) => (b.width > a.width ? b : a));
  const below = group.filter((triangle) => triangle[key][axis] < middle);
  if (below.length === 0) return [group.slice(0, group.length >> 1), group.slice(group.length >> 1)];
  return [below, group.filter((triangle) => triangle[key][axis] >= middle)];
}

function outlineOf([first, second, ...more]: Triangle[]): Float64Array | undefined {
  if (!second) return Float64Array.from(first.corners.flat());
  if (more.length > 0 || first.weight !== second.weight || dot(first.normal, second.normal) < 1 - 1e-9)
    return undefined;
  const isIn = (triangle: Triangle, corner: Vec3): boolean =>
    triangle.corners.some((other) => distance(other, corner) < 1e-9);
  const own = first.corners.findIndex((corner) => !isIn(second, corner));
  const added = second.corners.filter((corner) => !isIn(first, corner));
  if (added.length !== 1) return undefined;
  const quad = first.corners.toSpliced((own + 2) % 3, 0, added[0]);
  const turnsLeft = (corner: Vec3, at: number): boolean =>
    dot(cross(subtract(corner, quad.at(at - 1)!), subtract(quad[(at + 1) % 4], corner)), first.normal) > 0;
  return quad.every(turnsLeft) ? Float64Array.from(quad.flat()) : undefined;
}

/** The triangles come back in the order of the tree. */
export function buildLampTree(shape: LampShape): { root: LampNode; triangles: LampTriangles } {
  const ordered: Triangle[] = [];
  function build(group: Triangle[], whole?: { area: number; radius: number }): LampNode {
    const area = group.reduce((sum, triangle) => sum + triangle.area, 0);
    const sumOf = (key: 'center' | 'normal'): Vec3 =>
      group.reduce<Vec3>((sum, triangle) => addScaled(sum, triangle[key], triangle.area), [0, 0, 0]);
    const [center, areaVector] = [scale(sumOf('center'), 1 / area), sumOf('normal')];
    const radius = group.reduce(
      (most, { corners }) => Math.max(most, ...corners.map((corner) => distance(corner, center))),
      0,
    );
    const lamp = (whole ??= { area, radius });
    const far = Math.max(FAR.part, FAR.whole * Math.sqrt(area / lamp.area)) * radius;
    const start = ordered.length;
    if (group.length === 1) ordered.push(group[0]);
    const children =
      group.length > 1 ? halve(group, lamp.radius).map((half) => build(half, lamp)) : undefined;
    return {
      start,
      end: ordered.length,
      children: children as LampNode['children'],
      outline: outlineOf(group),
      x: center[0],
      y: center[1],
      z: center[2],
      radius,
      area,
      areaX: areaVector[0],
      areaY: areaVector[1],
      areaZ: areaVector[2],
      // The normals' variance, halved for one direction across their mean; an even spread of ±s has s² ÷ 3.
      spread: Math.sqrt(1.5 * Math.max(0, area ** 2 - length(areaVector) ** 2)),
      farSquared: length(areaVector) > FLAT * area ? far * far : Infinity,
      isMinor: area < MINOR_SHARE * lamp.area,
    };
  }
  const root = build(trianglesOf(shape));
  const areasBefore = new Float64Array(ordered.length + 1);
  ordered.forEach(({ area }, index) => (areasBefore[index + 1] = areasBefore[index] + area));
  const triangles = {
    corners: Float64Array.from(ordered.flatMap(({ corners }) => corners.flat())),
    weights: Float64Array.from(ordered, ({ weight }) => weight),
    normals: Float64Array.from(ordered.flatMap(({ normal }) => normal)),
    areasBefore,
  };
  return { root, triangles };
}
