/** The content of one pane, as plain data for the page's renderer. Points are relative to the summary's origin. */
import type { RgbaImage } from '../../core/geometry/color/image.js';
import { triangleCount, vertexCount, type Mesh } from '../../core/geometry/mesh.js';
import { clamp, lerp, type Vec3 } from '../../core/geometry/vector.js';

/** sRGB, each from 0 to 1. */
export type Color = Vec3;

/** `yours`, `ours` and `marked` are the page's orange, blue and green, which a worker may not import. */
export const COLORS = {
  yours: [0.95, 0.52, 0.12],
  ours: [0.2, 0.5, 0.92],
  wrong: [0.9, 0.2, 0.2],
  same: [0.84, 0.85, 0.87],
  marked: [0.16, 0.66, 0.38],
} satisfies Record<string, Color>;

interface MeshStyle {
  /** Its colours are its light, so it gets no shading. */
  isLit?: boolean;
  /** So that a room can be seen from outside. */
  hidesBacks?: boolean;
  /** It shows only where nothing else is drawn. */
  isBackdrop?: boolean;
}

/** Separate triangles, or points. */
export interface DrawnMesh extends MeshStyle {
  isPoints: boolean;
  positions: Float32Array;
  colors: Uint8Array;
  /** Barycentric coordinates as bytes. One that never falls to 0 leaves its edge undrawn. */
  edges: Uint8Array;
}

/** Paths and spheres are drawn as lines, over the meshes. */
export interface Drawing {
  meshes?: DrawnMesh[];
  paths?: { points: Vec3[]; color: Color }[];
  spheres?: { center: Vec3; radius: number; color: Color }[];
  image?: RgbaImage;
}

/** What the colours mean, in the shape of the page's legends. */
export type ColorKey =
  | { kind: 'swatches'; title?: string; entries: { label: string; color: Color }[] }
  | { kind: 'ramp'; title: string; colors: Color[]; from: number; to: number };

interface MeshColoring extends MeshStyle {
  /** Of a triangle, or of a cloud's point. */
  colorOf(triangle: number): Color;
  /** For the edge opposite a corner. All are drawn by default. */
  hasEdge?(triangle: number, corner: number): boolean;
}

export function coloredMesh(
  mesh: Mesh,
  origin: Vec3,
  { colorOf, hasEdge, ...style }: MeshColoring,
): DrawnMesh {
  const isPoints = triangleCount(mesh) === 0;
  const count = isPoints ? vertexCount(mesh) : mesh.triangles.length;
  const positions = new Float32Array(3 * count);
  const [colors, edges] = [new Uint8Array(3 * count), new Uint8Array(3 * count)];
  for (let at = 0; at < count; at++) {
    const [vertex, triangle] = [isPoints ? at : mesh.triangles[at], Math.floor(at / 3)];
    const color = colorOf(isPoints ? at : triangle);
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * at + axis] = mesh.positions[3 * vertex + axis] - origin[axis];
      colors[3 * at + axis] = Math.round(255 * clamp(color[axis], 0, 1));
      edges[3 * at + axis] = isPoints || axis === at % 3 || hasEdge?.(triangle, axis) === false ? 255 : 0;
    }
  }
  return { ...style, isPoints, positions, colors, edges };
}

/** Triangles in one colour. With no triangles there is nothing, rather than a cloud. */
export const plainMesh = (mesh: Mesh, origin: Vec3, color: Color, style?: MeshStyle): DrawnMesh[] =>
  triangleCount(mesh) > 0 ? [coloredMesh(mesh, origin, { ...style, colorOf: () => color })] : [];

/** The colour at a share of the way along evenly spaced ones. */
export function colorAlong(colors: Color[], share: number): Color {
  if (Number.isNaN(share)) return COLORS.wrong;
  const place = clamp(share, 0, 1) * (colors.length - 1);
  const index = Math.min(Math.floor(place), colors.length - 2);
  return lerp(colors[index], colors[index + 1], place - index);
}

export const swatches = (entries: Record<string, Color>, title?: string): ColorKey => ({
  kind: 'swatches',
  title,
  entries: Object.entries(entries).map(([label, color]) => ({ label, color })),
});
