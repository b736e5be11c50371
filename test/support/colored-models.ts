// Generated textured and low-poly models, as `Mesh`es. Each is about 2 across and round the origin.
import { makeMaterial } from '../../src/core/geometry/color/material.js';
import { weld } from '../../src/core/geometry/mesh/weld.js';

const TURN = 2 * Math.PI;

/** Red, green, blue, yellow, cyan and magenta. */
export const HUES = [
  [220, 40, 40],
  [40, 180, 60],
  [40, 70, 220],
  [235, 205, 40],
  [40, 200, 210],
  [200, 50, 190],
];

/** `paint(u, v)` gives sRGB bytes, and perhaps alpha. */
export function paintedTexture(width, height, paint, wrap = 'clamp') {
  const data = new Uint8Array(4 * width * height).fill(255);
  for (let at = 0; at < width * height; at++)
    data.set(paint(((at % width) + 0.5) / width, (Math.floor(at / width) + 0.5) / height), 4 * at);
  return { image: { width, height, data }, wrap: [wrap, wrap] };
}

/** Grids of `{ cells: [columns, rows], place(s, t), uv?(s, t), color?, material? }`, welded where they meet. */
export function patchwork(patches, materials) {
  const [positions, uvs, colors, triangleMaterials] = [[], [], [], []];
  for (const { cells, place, uv, color, material = 0 } of patches) {
    for (let cell = 0; cell < cells[0] * cells[1]; cell++) {
      for (const corner of [0, 1, 3, 0, 3, 2]) {
        const s = ((cell % cells[0]) + (corner & 1)) / cells[0];
        const t = (Math.floor(cell / cells[0]) + (corner >> 1)) / cells[1];
        // Rounding makes the two sides of a seam meet exactly.
        positions.push(...place(s, t).map((value) => Math.round(value * 2 ** 20) / 2 ** 20));
        uvs.push(...(uv?.(s, t) ?? [0, 0]));
        colors.push(...(color ?? []));
      }
      triangleMaterials.push(material, material);
    }
  }
  return weld({
    positions: Float64Array.from(positions),
    triangles: Uint32Array.from({ length: positions.length / 3 }, (_, corner) => corner),
    colors: colors.length > 0 ? Uint8Array.from(colors) : undefined,
    cornerUvs: materials?.some(({ texture }) => texture) ? Float32Array.from(uvs) : undefined,
    materials,
    triangleMaterials: materials && Uint32Array.from(triangleMaterials),
  });
}

/** A point on one of the six sides of the cube of side 2. The sides face +x, +y, +z, −x, −y and −z. */
function onCube(side, s, t) {
  const sign = side < 3 ? 1 : -1;
  const point = [sign, sign * (2 * s - 1), 2 * t - 1];
  return [0, 1, 2].map((axis) => point[(axis + 6 - side) % 3]);
}

const sides = (describe) => HUES.map((_, side) => describe(side));
const shaded = (color, share) => color.map((value) => share * value);

/** Six charts of one hue each, with dark spots, in a picture whose sides are no powers of two. Gutters are white. */
const atlas = () =>
  paintedTexture(300, 200, (u, v) => {
    const [s, t] = [(3 * u) % 1, (2 * v) % 1];
    if (Math.max(Math.abs(s - 0.5), Math.abs(t - 0.5)) > 0.48) return [255, 255, 255];
    const hue = HUES[Math.floor(3 * u) + 3 * Math.floor(2 * v)];
    return shaded(hue, Math.sin(16 * s) * Math.sin(13 * t) > 0.3 ? 0.5 : 1);
  });
const inAtlas = (side) => (s, t) => [
  ((side % 3) + 0.1 + 0.8 * s) / 3,
  (Math.floor(side / 3) + 0.1 + 0.8 * t) / 2,
];

function onLumpyBall(side, s, t) {
  const point = onCube(side, s, t);
  const [x, y, z] = point.map((value) => value / Math.hypot(...point));
  const radius = 1 + 0.08 * Math.sin(5 * x) * Math.cos(4 * y + 3 * z);
  return [radius * x, radius * y, radius * z];
}

/** The side of a cone's frustum round the y axis. */
const turned = (bottomRadius, bottom, topRadius, top) => (s, t) => {
  const radius = bottomRadius + t * (topRadius - bottomRadius);
  return [radius * Math.sin(TURN * s), bottom + t * (top - bottom), radius * Math.cos(TURN * s)];
};

const plain = (...color) => makeMaterial({ color });

export const COLORED_MODELS = {
  /** Twelve triangles, whose detail is all in the texture. */
  'textured cube': () =>
    patchwork(
      sides((side) => ({ cells: [1, 1], place: (s, t) => onCube(side, s, t), uv: inAtlas(side) })),
      [makeMaterial({ texture: atlas() })],
    ),

  /** Like a scan: dense, with seams between charts that lie apart in the atlas. */
  'textured ball': (cells = 24) =>
    patchwork(
      sides((side) => ({
        cells: [cells, cells],
        place: (s, t) => onLumpyBall(side, s, t),
        uv: inAtlas(side),
      })),
      [makeMaterial({ texture: atlas() })],
    ),

  /** Hard borders between the colours of corners. */
  'painted cube': (cells = 8) =>
    patchwork(
      sides((side) => ({ cells: [cells, cells], place: (s, t) => onCube(side, s, t), color: HUES[side] })),
    ),

  /** Long thin triangles, flat ends, several materials, and a tinted label that repeats. */
  can: () => {
    const stripes = (u, v) => (Math.abs(u - 0.5) + Math.abs(v - 0.5) < 0.35 ? HUES[2] : [240, 240, 240]);
    const label = makeMaterial({ color: [1, 0.8, 0.4], texture: paintedTexture(64, 64, stripes, 'repeat') });
    return patchwork(
      [
        { cells: [48, 1], place: turned(0, -1, 0.7, -1), material: 1 },
        { cells: [48, 1], place: turned(0.7, -1, 0.7, 0.8), uv: (s, t) => [4 * s, 2 - 2 * t] },
        { cells: [48, 1], place: turned(0.7, 0.8, 0.5, 1), material: 1 },
        { cells: [48, 1], place: turned(0.5, 1, 0, 1), material: 2 },
      ],
      [label, plain(0.5, 0.5, 0.55), plain(0.7, 0.05, 0.05)],
    );
  },

  /** A few large triangles in plain materials, in separate pieces. */
  'low-poly tree': () =>
    patchwork(
      [
        { cells: [5, 1], place: turned(0.2, -1, 0.15, -0.3) },
        { cells: [7, 1], place: turned(0, -0.4, 0.9, -0.4), material: 1 },
        { cells: [7, 1], place: turned(0.9, -0.4, 0, 0.6), material: 1 },
        { cells: [6, 1], place: turned(0.6, 0.2, 0, 1.1), material: 2 },
      ],
      [plain(0.25, 0.1, 0.03), plain(0.03, 0.25, 0.05), plain(0.2, 0.55, 0.1)],
    ),

  /** A flat sheet that is cut to a leaf by its texture's alpha, with coordinates that are not linear on it. */
  leaf: () => {
    const paint = (u, v) => [
      ...shaded(HUES[1], Math.sin(30 * v - 24 * Math.abs(u - 0.5)) > 0.5 ? 0.5 : 1),
      Math.abs(u - 0.5) < 0.45 * Math.sin(Math.PI * v) ? 255 : 0,
    ];
    return patchwork(
      [{ cells: [24, 24], place: (s, t) => [2 * s - 1, 2 * t - 1, 0], uv: (s, t) => [s, (t + t * t) / 2] }],
      [makeMaterial({ texture: paintedTexture(128, 128, paint), alphaMode: 'mask' })],
    );
  },
};
