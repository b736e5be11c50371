import type { View } from '../../../core/geometry/camera.js';
import { scale, subtract, vectorAt, type Vec3 } from '../../../core/geometry/vector.js';
import { firstHalfOf, normalOf, type Geometry } from '../../../core/morph/display/geometry.js';
import type { GaussMap } from '../../../core/morph/display/gauss-map.js';
import { placedVertex } from '../../../core/morph/display/picking.js';
import { FAMILIES, sourceFeaturesOf } from '../../../core/morph/tables.js';
import { matrixOf, poseAt, type Pose } from '../../../core/motion/pose.js';
import type { DrawnMorph, FittedSolid } from '../../../workers/morph-service.js';
import { INK, type Rgba } from '../../figure/drawing/color.js';
import { Lines } from '../../figure/drawing/lines.js';
import { blend, stillItem, type Item, type Layer, type Picture } from '../scene.js';
import { onScreen, type Cell, type Layout } from './layout.js';

/** Two shapes and the morph that was made from them. */
export interface Matched {
  a: FittedSolid;
  b: FittedSolid;
  morph: DrawnMorph;
}

/** Where a fitted shape stands, and how large. */
export interface ScaledPose {
  pose: Pose;
  size: number;
}

export interface Appearance {
  placements: [ScaledPose, ScaledPose];
  colors: [Rgba, Rgba];
  blends: boolean;
  families: string[];
}

/** A picked triangle: the whole facet that it is part of, and the vertices of A and of B that made it. */
export interface Picked {
  morph: DrawnMorph;
  facet: Feature;
  from: Feature;
  to: Feature;
  normal: Vec3;
}

interface Feature {
  vertices: number[];
  triangles: Uint32Array;
}

export function pickedAt({ a, b, morph }: Matched, triangle: number): Picked {
  const origin = sourceFeaturesOf(morph, triangle);
  const isQuad = origin.family === 'edges';
  const first = firstHalfOf(morph, triangle);
  const triangles = morph.triangles.slice(3 * first, 3 * first + (isQuad ? 6 : 3));
  const outline = (vertices: number[]): Feature => ({
    vertices,
    triangles: Uint32Array.from(vertices.length === 3 ? vertices : []),
  });
  const facet = { vertices: [...new Set(triangles)], triangles };
  return {
    morph,
    facet,
    from: outline(origin.a),
    to: outline(origin.b),
    normal: normalOf(morph, a, b, triangle),
  };
}

export function itemOf(
  { role, t: fixed }: Cell,
  { a, b, morph }: Matched,
  appearance: Appearance,
  now: number,
): Item {
  const [from, to] = appearance.placements.map(({ pose, size }) => matrixOf(pose, size));
  if (role === 'from') return stillItem(a.geometry, from, appearance.colors[0]);
  if (role === 'to') return stillItem(b.geometry, to, appearance.colors[1]);
  const t = fixed ?? now;
  const colors = FAMILIES.map((family, at) => {
    if (!appearance.families.includes(family)) return undefined;
    return appearance.blends ? blend(...appearance.colors, t) : [...appearance.colors, INK.red][at];
  });
  return { geometry: morph, t, from, to, colors };
}

function highlighted(item: Item, { vertices, triangles }: Feature): Layer {
  const points = vertices.map((vertex) => placedVertex(item, vertex));
  // Relative to the first point, so that far-off coordinates survive single precision.
  const local = points.map((point) => subtract(point, points[0]));
  const geometry = { start: item.geometry.start, end: item.geometry.end, triangles };
  return {
    items: [
      item,
      ...(triangles.length > 0 ? [{ ...item, geometry, colors: [INK.yellow], role: 'decal' as const }] : []),
    ],
    strokes: [
      { lines: new Lines().loop(local, INK.yellow), width: points.length === 2 ? 4 : 2, onTop: true },
    ],
    dots: [
      {
        points: Float32Array.from(local.flat()),
        color: INK.yellow,
        size: points.length === 1 ? 11 : 4,
        onTop: true,
      },
    ],
    matrix: matrixOf(poseAt(points[0])),
  };
}

/** The marks on a unit sphere. The more there are, the finer they are drawn. */
export function gaussMarks(
  { a, b, crossings }: GaussMap,
  colors: [Rgba, Rgba],
): Pick<Layer, 'strokes' | 'dots'> {
  const weight = (count: number, most: number): number =>
    Math.max(most / 4, Math.min(most, (most * 12) / Math.sqrt(count)));
  const strokes = [a, b].map(({ arcs, normals }, side) => {
    const lines = new Lines();
    for (let at = 0; 3 * at < arcs.length; at += 2)
      lines.segment(vectorAt(arcs, at), vectorAt(arcs, at + 1), colors[side]);
    return { lines, width: weight(normals.length / 3, 2) };
  });
  const dots = [a.normals, b.normals, crossings].map((points, family) => ({
    points,
    color: [...colors, INK.red][family],
    size: weight(points.length, 9),
  }));
  return { strokes, dots };
}

/** The marks lie just inside their cell, and the globe just under them, so that it hides only those at the back. */
const [MARKS_RADIUS, GLOBE_RADIUS] = [0.96, 0.985];
const GLOBE_COLOR: Rgba = [0.93, 0.94, 0.96, 1];

export interface MorphScene {
  matched: Matched;
  appearance: Appearance;
  layout: Layout;
  view: View;
  gauss?: { globe: Geometry; marks: Pick<Layer, 'strokes' | 'dots'> };
  picked?: Picked;
}

function gaussLayer({ gauss, picked, layout }: MorphScene, { radius }: Cell): Layer {
  if (!gauss) return { items: [] };
  const pose = poseAt(layout.world.content!.center);
  const mark = picked && {
    points: Float32Array.from(scale(picked.normal, 1.01)),
    color: INK.yellow,
    size: 12,
  };
  return {
    // The globe's mesh is one unit across.
    items: [stillItem(gauss.globe, matrixOf(pose, 2 * GLOBE_RADIUS * MARKS_RADIUS * radius), GLOBE_COLOR)],
    strokes: gauss.marks.strokes,
    dots: [...gauss.marks.dots!, ...(mark ? [mark] : [])],
    matrix: matrixOf(pose, MARKS_RADIUS * radius),
  };
}

export function morphPicture(scene: MorphScene, t: number): Picture {
  const { matched, appearance, layout, view, picked } = scene;
  const layerOf = (cell: Cell): Layer => {
    if (cell.role === 'gauss') return gaussLayer(scene, cell);
    const item = itemOf(cell, matched, appearance, t);
    return picked
      ? highlighted(item, picked[cell.role === 'morph' ? 'facet' : cell.role])
      : { items: [item] };
  };
  return {
    view,
    layers: layout.cells.map((cell) => ({ ...layerOf(cell), shift: onScreen(cell, layout, view).shift })),
  };
}
