// Turns a scene's faces, whatever their shape, into flat convex facets.
import { triangulatePolygon } from '../../../geometry/mesh/triangulate.js';
import {
  add,
  cross,
  dot,
  length,
  normalize,
  scale,
  subtract,
  vectorAt,
  type Vec3,
} from '../../../geometry/vector.js';
import { extentOf, measurePolygon, type Polygon } from './polygon.js';
import { cornersOf, type Scene } from '../../scene/scene.js';
import { FLAT, RIM } from './tolerances.js';

/** Orthonormal axes, right-handed in the order u, v, normal. */
export interface Axes {
  uAxis: Vec3;
  vAxis: Vec3;
  normal: Vec3;
}

/** A flat convex part of one face. Its points are u·uAxis + v·vAxis + offset·normal. */
export interface Facet extends Axes {
  face: number;
  material: number;
  offset: number;
  outline: Polygon;
  area: number;
}

/** Polygons with more corners are halved, so that the cost of testing one is bounded. */
const MAX_CORNERS = 8;

export function pointOn({ uAxis, vAxis, normal, offset }: Facet, u: number, v: number, lift = 0): Vec3 {
  const height = offset + lift;
  return [
    u * uAxis[0] + v * vAxis[0] + height * normal[0],
    u * uAxis[1] + v * vAxis[1] + height * normal[1],
    u * uAxis[2] + v * vAxis[2] + height * normal[2],
  ];
}

export function cornersOn(facet: Facet, polygon = facet.outline, lift = 0): Vec3[] {
  const corners: Vec3[] = [];
  for (let at = 0; at < polygon.length; at += 2)
    corners.push(pointOn(facet, polygon[at], polygon[at + 1], lift));
  return corners;
}

export function flatten({ uAxis, vAxis }: Axes, points: Vec3[]): Polygon {
  const polygon: Polygon = [];
  for (const point of points) polygon.push(dot(point, uAxis), dot(point, vAxis));
  return polygon;
}

/** The shorter side of the facet's box. */
export function facetWidth({ outline }: Facet): number {
  const [u0, v0, u1, v1] = extentOf(outline);
  return Math.min(u1 - u0, v1 - v0);
}

/** The normal, with the area as its length. */
function areaVector(corners: Vec3[]): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (let corner = 2; corner < corners.length; corner++) {
    sum = add(sum, cross(subtract(corners[corner - 1], corners[0]), subtract(corners[corner], corners[0])));
  }
  return scale(sum, 0.5);
}

/** Leaves out corners that repeat, or lie on a straight side. */
function essentialCorners(corners: Vec3[]): Vec3[] {
  const kept = [...corners];
  for (let corner = kept.length - 1; corner >= 0 && kept.length > 2; corner--) {
    const toPrevious = subtract(kept.at(corner - 1)!, kept[corner]);
    const toNext = subtract(kept[(corner + 1) % kept.length], kept[corner]);
    const longest = Math.max(length(subtract(toNext, toPrevious)), length(toNext), length(toPrevious));
    if (length(cross(toPrevious, toNext)) <= FLAT * longest) kept.splice(corner, 1);
  }
  return kept;
}

/** Along the edge that gives the box of least perimeter, so that both halves of a rectangle get the same grid. */
function chooseAxes(corners: Vec3[], normal: Vec3): Axes {
  let best!: Axes;
  let least = Infinity;
  corners.forEach((corner, index) => {
    const vAxis = normalize(cross(normal, subtract(corners[(index + 1) % corners.length], corner)));
    const axes = { uAxis: cross(vAxis, normal), vAxis, normal };
    const [u0, v0, u1, v1] = extentOf(flatten(axes, corners));
    if (u1 - u0 + v1 - v0 < least - FLAT) [best, least] = [axes, u1 - u0 + v1 - v0];
  });
  return best;
}

function isFlatAndConvex(corners: Vec3[]): boolean {
  const normal = normalize(areaVector(corners));
  let turning = 0;
  for (const [index, corner] of corners.entries()) {
    const arriving = subtract(corner, corners.at(index - 1)!);
    const leaving = subtract(corners[(index + 1) % corners.length], corner);
    const turn = Math.atan2(dot(cross(arriving, leaving), normal), dot(arriving, leaving));
    if (turn <= 0 || Math.abs(dot(subtract(corner, corners[0]), normal)) > 2 * FLAT) return false;
    turning += turn;
  }
  // A star also turns left at every corner, but goes round more than once.
  return turning < 3 * Math.PI;
}

/** The facets of a polygon known to be flat and convex. There are none for one without width. */
export function convexFacets(points: Vec3[], owner: Pick<Facet, 'face' | 'material'>): Facet[] {
  const corners = essentialCorners(points);
  if (corners.length < 3) return [];
  if (corners.length > MAX_CORNERS) {
    const middle = corners.length >> 1;
    const halves = [corners.slice(0, middle + 1), [...corners.slice(middle), corners[0]]];
    return halves.flatMap((half) => convexFacets(half, owner));
  }
  const { uAxis, vAxis, normal } = chooseAxes(corners, normalize(areaVector(corners)));
  const offset = corners.reduce((sum, corner) => sum + dot(corner, normal), 0) / corners.length;
  const outline = flatten({ uAxis, vAxis, normal }, corners);
  const { face, material } = owner;
  const facet = { face, material, uAxis, vAxis, normal, offset, outline, area: measurePolygon(outline).area };
  return facetWidth(facet) > RIM && facet.area > 0 ? [facet] : [];
}

/** A bent quad becomes two triangles, split from its first corner to its third. */
export function facetsOfFace(
  { faces, positions: scenePositions }: Scene,
  positions: Float64Array,
  owner: Pick<Facet, 'face' | 'material'>,
): Facet[] {
  const polygon = cornersOf(faces, owner.face);
  const corners = essentialCorners(Array.from(polygon, (vertex) => vectorAt(positions, vertex)));
  if (corners.length <= 3 || isFlatAndConvex(corners)) return convexFacets(corners, owner);
  const triangles = triangulatePolygon(scenePositions, polygon).map((vertex) => vectorAt(positions, vertex));
  const facets: Facet[] = [];
  for (let at = 0; at < triangles.length; at += 3)
    facets.push(...convexFacets(triangles.slice(at, at + 3), owner));
  return facets;
}
