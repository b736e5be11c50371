// The built-in terrains. Their sizes, colours and cameras only set how they look.
import { gridStatistics, type Grid } from '../../geometry/grid.js';
import { add, type Vec3 } from '../../geometry/vector.js';
import { inSlices } from '../../slices.js';
import { finish, type Work } from '../../work.js';
import { diamondSquare, sideFor, type Relief } from './diamond-square.js';
import { plantForest } from './forest.js';
import { Landscape } from './landscape.js';
import { RANGES, type PresetName } from '../options.js';
import type { Rgb, SceneDescription } from '../scene/scene.js';
import type { Shape } from '../scene/shapes.js';
import type { Fractal, Terrain } from '../terrain.js';

export interface PresetOptions extends Partial<Fractal> {
  /** Samples along a side of `fractal`, rounded up to 2ⁿ + 1. */
  resolution?: number;
}

export interface Preset {
  terrain: Terrain;
  scene: SceneDescription;
}

/** The test scene of the University of Utah's ray tracing course, CS 6620. */
function mount(): Preset {
  const side = 201;
  const heights = new Float32Array(side * side).map((_, at) => {
    const [x, y] = [(at % side) / 100 - 1, 1 - Math.floor(at / side) / 100];
    const r2 = 24 * (x * x + y * y);
    // The course's own grid has this one spike at its centre.
    return r2 === 0 ? 3 : (1.2 * Math.sin(15 * x) * Math.sin(30 * y)) / (r2 * Math.sqrt(r2) + 0.47) + 2;
  });
  const painted = (...color: Rgb): Pick<Shape, 'color' | 'diffuse' | 'ambient'> => ({
    color,
    diffuse: 0.6,
    ambient: 0.4,
  });
  const disks = [3, 2.5, 2, 1.5, 1].map((x, index): Shape => ({
    type: 'disk',
    center: [x, -3.3, 2.5],
    normal: [-1, -1, 1],
    radius: 0.5,
    ...(index % 2 === 0 ? painted(1, 0.2, 0.2) : painted(0.2, 1, 0.2)),
  }));
  const planet: Vec3 = [-2, 2, 5];
  const ring = (innerRadius: number, outerRadius: number): Shape => ({
    type: 'ring',
    center: planet,
    normal: [1, -1, 1],
    innerRadius,
    outerRadius,
    ...painted(0.25, 0.25, 1),
  });
  return {
    terrain: { grid: { columns: side, rows: side, heights, cellSize: [0.045, 0.045] } },
    scene: {
      camera: { eye: [-2.5, -20, 10], target: [0.5, 0, 4.5], fov: 26 },
      background: [0.3, 0.6, 0.5],
      ambient: [0.4, 0.4, 0.4],
      terrain: { color: [0.5, 1, 1], diffuse: 0.8, ambient: 0.2, normals: 'patch', sides: 'open' },
      lights: [
        { position: [-40, -40, 100], color: [0.8, 0.8, 0.8] },
        { position: [80, 20, 60], color: [0.5, 0.3, 0.3] },
      ],
      objects: [
        ...disks,
        { type: 'sphere', center: planet, radius: 0.8, ...painted(1, 0, 0) },
        ring(1.2, 1.8),
        ring(2.2, 2.8),
        {
          type: 'triangle',
          vertices: [
            [1, 1, 4],
            [3, -0.5, 2],
            [3, 1.5, 6],
          ],
          ...painted(1, 1, 0),
        },
      ],
    },
  };
}

interface FractalSize {
  resolution: number;
  /** In metres. */
  width: number;
  /** For a height of diamond-square, counted from the mean. */
  toMeters(height: number): number;
}

/** The mean height is taken from a copy with so many samples a side, so that it is the same at every resolution. */
const MEAN_RESOLUTION = 33;

function* fractalGrid(relief: Relief, { resolution, width, toMeters }: FractalSize): Work<Grid> {
  const side = sideFor(resolution);
  const heights = yield* diamondSquare(relief, side);
  const { mean } = gridStatistics({ heights: finish(diamondSquare(relief, MEAN_RESOLUTION)) });
  yield* inSlices('scale', heights.length, (start, end) => {
    for (let at = start; at < end; at++) heights[at] = toMeters(heights[at] - mean);
  });
  return { columns: side, rows: side, heights, cellSize: [width / (side - 1), width / (side - 1)] };
}

function* mountains(fractal: Fractal, resolution: number): Work<Preset> {
  // A hyperbola: low ground is flattened into valley floors, and high ground keeps its slopes.
  const toMeters = (height: number): number => 400 + 1000 * (height + Math.sqrt(height * height + 0.2));
  // At the default resolution, this width makes cells of 10 m.
  const grid = yield* fractalGrid(
    { ...fractal, rise: 3.2, hills: 2 },
    { resolution, width: 10_240, toMeters },
  );
  return { terrain: { grid }, scene: {} };
}

function* forest({ seed, roughness }: Fractal): Work<Preset> {
  // Wooded hills are smoother than mountains.
  const grid = yield* fractalGrid(
    { seed, roughness: 0.7 * roughness, hills: 4 },
    { resolution: 257, width: 640, toMeters: (height) => 60 + 45 * height },
  );
  return {
    terrain: { grid },
    scene: {
      camera: { eye: [-50, -440, 270], target: [10, -40, 58], fov: 36 },
      terrain: {
        tints: [
          [0.5, 0.68, 0.38],
          [0.7, 0.8, 0.45],
          [0.9, 0.86, 0.58],
        ],
      },
      objects: yield* plantForest(grid, seed),
    },
  };
}

const ALPINE: Rgb[] = [
  [0.26, 0.42, 0.26],
  [0.3, 0.48, 0.26],
  [0.48, 0.58, 0.3],
  [0.66, 0.6, 0.42],
  [0.7, 0.64, 0.58],
  ...Array<Rgb>(4).fill([0.9, 0.92, 0.96]),
];

/** In metres: a summit is sought among places this far apart, and then among ever closer ones round the highest. */
const SUMMIT_SEARCH = { firstGap: 600, lastGap: 0.01, narrowing: 5, gapsEachWay: 10 };
/** In metres: where the eye stands from the summit, unless that leaves it too little above the ground. */
const EYE_OFFSET: Vec3 = [-2600, -4200, 600];
const LEAST_EYE_HEIGHT = 300;

/** To a centimetre, so that an exported scene is fit to read. */
function findSummit(ground: Landscape): Vec3 {
  const { firstGap, lastGap, narrowing, gapsEachWay } = SUMMIT_SEARCH;
  let summit: Vec3 = [0, 0, -Infinity];
  for (let gap = firstGap; gap > lastGap; gap /= narrowing) {
    const [east, north] = summit;
    for (let row = -gapsEachWay; row <= gapsEachWay; row++) {
      for (let column = -gapsEachWay; column <= gapsEachWay; column++) {
        const [x, y] = [east + gap * column, north + gap * row];
        const height = ground.heightAt(x, y, lastGap);
        if (height > summit[2]) summit = [x, y, height];
      }
    }
  }
  return summit.map((meters) => Math.round(100 * meters) / 100) as Vec3;
}

function landscape(fractal: Fractal): Preset {
  const ground = new Landscape(fractal);
  const target = findSummit(ground);
  const eye = add(target, EYE_OFFSET).map(Math.round) as Vec3;
  eye[2] = Math.max(eye[2], Math.round(ground.heightAt(eye[0], eye[1], 1)) + LEAST_EYE_HEIGHT);
  return {
    terrain: { landscape: fractal },
    scene: {
      camera: { eye, target, fov: 40 },
      background: [0.8, 0.86, 0.93],
      zenith: [0.3, 0.5, 0.85],
      haze: 30_000,
      terrain: { tints: ALPINE, sides: 'open' },
    },
  };
}

/** Four patches with cells of 1 m, which together are z = (1 − |x|)(1 − |y|). */
const threeByThree = (): Preset => ({
  terrain: {
    grid: { columns: 3, rows: 3, heights: Float32Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0), cellSize: [1, 1] },
  },
  scene: { terrain: { normals: 'patch', sides: 'open' } },
});

export function* makePreset(name: PresetName, options: PresetOptions = {}): Work<Preset> {
  const {
    seed = RANGES.seed.default,
    roughness = RANGES.roughness.default,
    resolution = RANGES.resolution.default,
  } = options;
  const fractal = { seed, roughness };
  switch (name) {
    case 'fractal':
      return yield* mountains(fractal, resolution);
    case 'mount':
      return mount();
    case 'forest':
      return yield* forest(fractal);
    case 'qaeb':
      return landscape(fractal);
    case '3x3':
      return threeByThree();
  }
}
