// Grids, pictures and an independent ray caster for the terrain tracer's tests.
import { ScratchRay } from '../../src/core/geometry/bvh/scratch-ray.js';
import { Film } from '../../src/core/heightfield/render/film.js';
import { buildScene, prepareScene } from '../../src/core/heightfield/scene/scene.js';
import { openingCamera } from '../../src/core/heightfield/view/opening-camera.js';
import { indexOverlay } from '../../src/core/heightfield/map/overlay-index.js';
import { prepareTerrain, terrainBounds } from '../../src/core/heightfield/prepared-terrain.js';
import { inspectPixel } from '../../src/core/heightfield/render/inspect.js';
import { PixelShader } from '../../src/core/heightfield/render/pixel-shader.js';
import { finish } from '../../src/core/work.js';

/** `height` is given metres east and north of the centre. */
export function gridOf(columns, rows, height, cellSize = [1, 1]) {
  const grid = { columns, rows, cellSize, heights: new Float32Array(columns * rows) };
  grid.heights = grid.heights.map((_, at) =>
    height(...placeOf(grid, at % columns, Math.floor(at / columns))),
  );
  return grid;
}

export const placeOf = ({ columns, rows, cellSize }, column, row) => [
  (column - (columns - 1) / 2) * cellSize[0],
  ((rows - 1) / 2 - row) * cellSize[1],
];

export function rayOf([originX, originY, originZ], [directionX, directionY, directionZ]) {
  return Object.assign(new ScratchRay(), { originX, originY, originZ, directionX, directionY, directionZ });
}

/**
 * The first hit among all the cells, or Infinity. Each patch's parabola is fitted through three points of
 * the ray and bisected, so it shares neither a traversal nor a formula with the tracer.
 */
export function bruteForce(grid, origin, direction, reach = 1e4) {
  const { columns, rows, heights, cellSize } = grid;
  let nearest = Infinity;
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0; column < columns - 1; column++) {
      const low = placeOf(grid, column, row + 1);
      let [from, to] = [0, reach];
      for (const axis of [0, 1]) {
        const [near, far] = [0, cellSize[axis]].map((side) => low[axis] + side - origin[axis]);
        if (direction[axis] === 0) to = near <= 0 && far >= 0 ? to : -1;
        else {
          from = Math.max(from, Math.min(near / direction[axis], far / direction[axis]));
          to = Math.min(to, Math.max(near / direction[axis], far / direction[axis]));
        }
      }
      if (from > to) continue;
      const at = row * columns + column;
      const clearance = (t) => {
        const [u, v] = [0, 1].map(
          (axis) => (origin[axis] + t * direction[axis] - low[axis]) / cellSize[axis],
        );
        const north = (1 - u) * heights[at] + u * heights[at + 1];
        const south = (1 - u) * heights[at + columns] + u * heights[at + columns + 1];
        return origin[2] + t * direction[2] - (v * north + (1 - v) * south);
      };
      nearest = Math.min(nearest, firstRoot(clearance, from, to));
    }
  }
  return nearest;
}

function firstRoot(parabola, from, to) {
  const [first, middle, last] = [from, (from + to) / 2, to].map(parabola);
  const turn = (from + to) / 2 + ((to - from) * (first - last)) / (4 * (first - 2 * middle + last));
  for (const end of turn > from && turn < to ? [turn, to] : [to]) {
    if (Math.abs(parabola(from)) < 1e-11) return from;
    if (parabola(from) * parabola(end) < 0) {
      let [near, far] = [from, end];
      for (let halving = 0; halving < 70; halving++) {
        const half = (near + far) / 2;
        if (parabola(half) * parabola(from) > 0) near = half;
        else far = half;
      }
      return near;
    }
    from = end;
  }
  return Math.abs(last) < 1e-11 ? to : Infinity;
}

/** A terrain that is ready to trace at 64 × 48 from the opening camera, unless `options` says otherwise. */
export function setUp(terrain, { drape, overlay, ...options } = {}, description = {}) {
  const scene = prepareScene(finish(buildScene(description)));
  const prepared = finish(prepareTerrain(terrain.heights ? { grid: terrain } : terrain));
  const usual = {
    width: 64,
    height: 48,
    up: [0, 0, 1],
    traversal: 'mipmap',
    sun: [315, 45],
    exaggeration: 1,
    pixelError: 1,
  };
  const given = { ...usual, ...options };
  const settings = {
    ...openingCamera(terrainBounds(prepared), scene, given, { exaggeration: given.exaggeration }),
    ...given,
  };
  return {
    settings,
    shader: new PixelShader(prepared, scene, settings, {
      drape,
      overlay: overlay && indexOverlay(overlay, prepared.ground.box),
    }),
    inspect: (column, row) => inspectPixel(prepared, scene, settings, column, row),
  };
}

export function render(terrain, { samples = 1, ...options } = {}, description = {}) {
  const { shader, settings } = setUp(terrain, options, description);
  const film = new Film(settings);
  for (const request of film.missing(samples)) film.add(request, finish(shader.renderStrip(request)));
  const { pixels } = film.resolve();
  const pixel = (column, row) => [...pixels.subarray(4 * (row * settings.width + column)).subarray(0, 4)];
  return { pixels, pixel, settings, ...film.counts };
}

/** Straight down on a square picture, from so far that it is nearly a map of `side` metres. */
export const mapView = (side, pixels = 64) => ({
  eye: [0, 0, 1000 * side],
  target: [0, 0, 0],
  fov: (2 * Math.atan(0.0005) * 180) / Math.PI,
  width: pixels,
  height: pixels,
});

/** A scene in which the ground has its own colour, whatever the light. */
export const UNLIT = {
  terrain: { diffuse: 0, ambient: 1, sides: 'open' },
  ambient: [1, 1, 1],
  lights: [{ position: [0, 0, -1e9], color: [0, 0, 0] }],
};
