import type { Grid } from '../geometry/grid.js';
import type { Vec3 } from '../geometry/vector.js';
import type { Work } from '../work.js';
import { GridHeightFunction } from './grid/grid-heights.js';
import { GridTracer } from './grid-tracer.js';
import { Landscape } from './generate/landscape.js';
import { KernelTracer, loadKernel } from './grid/kernel-tracer.js';
import { evenShares } from './map/shares.js';
import { buildMipmap } from './mipmap.js';
import { QaebTracer } from './qaeb.js';
import type { HeightFunction, Terrain, TerrainBounds, TerrainTracer, Traversal } from './terrain.js';

/** A terrain that is ready to trace. */
export interface PreparedTerrain {
  terrain: Terrain;
  ground: HeightFunction;
  /** No void lies on the outer edge, so walls can stand all round. */
  hasWholeEdge: boolean;
  /**
   * `errorAngle` is the error that QAEB may make. A landscape has no grid, so it always gets QAEB. With
   * `showsSteps` a grid gets the TypeScript tracer, which can keep a log, and otherwise the faster kernel.
   */
  tracer(traversal: Traversal, errorAngle: number, showsSteps?: boolean): TerrainTracer;
}

/** A void is NaN, and makes any sum NaN. */
function hasWholeEdge({ columns, rows, heights }: Grid): boolean {
  let sum = 0;
  for (let column = 0; column < columns; column++)
    sum += heights[column] + heights[(rows - 1) * columns + column];
  for (let row = 0; row < rows; row++) sum += heights[row * columns] + heights[(row + 1) * columns - 1];
  return !Number.isNaN(sum);
}

export function* prepareTerrain(terrain: Terrain): Work<PreparedTerrain> {
  if ('landscape' in terrain) {
    const ground = new Landscape(terrain.landscape);
    return {
      terrain,
      ground,
      hasWholeEdge: true,
      tracer: (_, errorAngle) => new QaebTracer(ground, errorAngle),
    };
  }
  const loaded = yield* loadKernel(terrain.grid, yield* buildMipmap(terrain.grid));
  const { grid, mipmap } = loaded;
  const ground = new GridHeightFunction(grid, mipmap.box);
  return {
    terrain: { grid },
    ground,
    hasWholeEdge: hasWholeEdge(grid),
    tracer(traversal, errorAngle, showsSteps) {
      if (traversal === 'qaeb') return new QaebTracer(ground, errorAngle);
      return showsSteps ? new GridTracer(grid, mipmap, traversal) : new KernelTracer(loaded, traversal);
    },
  };
}

/** The surface points that a camera is fitted to form a square with this many along a side. */
const POINTS_PER_SIDE = 17;

export function terrainBounds({ ground }: PreparedTerrain): TerrainBounds {
  const { box } = ground;
  const surfacePoints = evenShares(POINTS_PER_SIDE - 1).map((shares): Vec3 => {
    const [x, y] = shares.map((share, axis) => box.max[axis] * (2 * share - 1));
    return [x, y, ground.heightAt(x, y, box.max[0] / POINTS_PER_SIDE)];
  });
  return { box, surfacePoints: surfacePoints.filter((point) => !Number.isNaN(point[2])) };
}
