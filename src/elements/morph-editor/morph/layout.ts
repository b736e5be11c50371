/** Where the shapes stand. They share one camera and are moved apart on screen, so each turns in its own place. */
import { boundingBox, type Box } from '../../../core/geometry/bounds.js';
import { focalLength, projectPoint, type Size, type View } from '../../../core/geometry/camera.js';
import { frameBox, type UpAxis } from '../../../core/geometry/camera/framing.js';
import {
  addScaled,
  distance,
  lerp,
  normalize,
  subtract,
  toRadians,
  type Vec3,
} from '../../../core/geometry/vector.js';
import type { World } from '../../figure/camera/camera-rig.js';
import { INSTANTS } from '../scene.js';

export interface Cell {
  role: 'from' | 'morph' | 'to' | 'gauss';
  /** For a morph that does not follow the figure's own t. */
  t?: number;
  /** Right and down from the middle of the picture, in the world's units. */
  x: number;
  y: number;
  radius: number;
}

export interface Arrangement {
  layout: 'triple' | 'strip' | 'single';
  /** The spheres round A and B. */
  centers: [Vec3, Vec3];
  radii: [number, number];
  hasGaussMap: boolean;
  up: UpAxis;
}

export interface Layout {
  cells: Cell[];
  world: World;
}

/** In degrees. It is narrow, so that the shapes show little perspective. */
const FOV = 16;
/** Between cells, in radii of the largest. */
const GAP = 0.1;
/** The share of the picture that the cells may fill. */
const FILL = 0.96;
/** Room for the captions. */
const CAPTION_PIXELS = 18;

function rowOf({ layout, radii: [a, b], centers }: Arrangement): Omit<Cell, 'x' | 'y'>[] {
  if (layout === 'single') return [{ role: 'morph', radius: Math.max(a, b) + distance(...centers) / 2 }];
  const between =
    layout === 'triple'
      ? [{ radius: Math.max(a, b) }]
      : INSTANTS.slice(1, -1).map((t) => ({ t, radius: (1 - t) * a + t * b }));
  return [
    { role: 'from', radius: a },
    ...between.map((cell) => ({ ...cell, role: 'morph' as const })),
    { role: 'to', radius: b },
  ];
}

function cellsOf(arrangement: Arrangement, aspect: number): Cell[] {
  const row = rowOf(arrangement);
  const largest = Math.max(...row.map(({ radius }) => radius));
  // The Gauss map joins the row in a wide picture, and goes under it in a tall one.
  const isBeside = aspect > (row.length + 1) / 2;
  if (arrangement.hasGaussMap && isBeside)
    row.push({ role: 'gauss', radius: largest * (row.length > 1 ? 1.3 : 0.9) });
  let edge = 0;
  const cells = row.map((cell) => ({
    ...cell,
    x: (edge += 2 * cell.radius + GAP * largest) - cell.radius,
    y: 0,
  }));
  if (arrangement.hasGaussMap && !isBeside) {
    const radius = largest * Math.min(row.length, 1.5 + 0.1 * row.length);
    cells.push({ role: 'gauss', radius, x: (edge + GAP * largest) / 2, y: 1.3 * largest + radius });
  }
  return cells;
}

export function layOut(arrangement: Arrangement, { width, height }: Size): Layout {
  const loose = cellsOf(arrangement, width / height);
  const { min, max } = boundingBox(
    loose.flatMap(({ x, y, radius }) => [x - radius, y - radius, 0, x + radius, y + radius, 0]),
  );
  const [middleX, middleY] = lerp(min, max, 0.5);
  const cells = loose.map((cell) => ({ ...cell, x: cell.x - middleX, y: cell.y - middleY }));
  const unitsPerPixel = Math.max(
    (max[0] - min[0]) / (FILL * width),
    (max[1] - min[1]) / Math.max(height / 2, FILL * height - 2 * CAPTION_PIXELS),
  );

  const center = lerp(...arrangement.centers, 0.5);
  const radius = Math.max(...cells.map((cell) => cell.radius));
  const box: Box = { min: addScaled(center, [1, 1, 1], -radius), max: addScaled(center, [1, 1, 1], radius) };
  const { eye } = frameBox(box, { width, height }, { up: arrangement.up, azimuth: 28, elevation: 20 });
  const range = (unitsPerPixel * height) / 2 / Math.tan(toRadians(FOV / 2));
  const camera = {
    eye: addScaled(center, normalize(subtract(eye, center)), range),
    target: center,
    fov: FOV,
  };
  return { cells, world: { origin: [0, 0, 0], box, camera, content: { center, radius } } };
}

/** A cell on screen, in pixels. */
export interface ScreenCell {
  shift: [number, number];
  x: number;
  y: number;
  radius: number;
}

export function onScreen(cell: Cell, { world }: Layout, view: View): ScreenCell {
  const [x, y, depth] = projectPoint(view, world.content!.center);
  const pixels = focalLength(view) / Math.max(depth, view.near);
  const shift: ScreenCell['shift'] = [cell.x * pixels, cell.y * pixels];
  return { shift, x: x + shift[0], y: y + shift[1], radius: cell.radius * pixels };
}
