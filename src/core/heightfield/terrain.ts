// What a terrain is, and the interface behind which its tracers stand: grid-tracer.ts for a grid, and qaeb.ts for a
// function. prepared-terrain.ts chooses between them.
import type { Box } from '../geometry/bounds.js';
import type { ScratchRay } from '../geometry/bvh/scratch-ray.js';
import type { Grid } from '../geometry/grid.js';
import type { Vec3 } from '../geometry/vector.js';

export const TRAVERSALS = ['mipmap', 'dda', 'qaeb'] as const;
export type Traversal = (typeof TRAVERSALS)[number];

/** What makes one fractal differ from another. */
export interface Fractal {
  seed: number;
  /** The amplitude of each octave as a share of the one before. */
  roughness: number;
}

/** Samples on a grid, or a landscape that is a function and has none. */
export type Terrain = { grid: Grid } | { landscape: Fractal };

/** What a camera needs to know of a terrain. */
export interface TerrainBounds {
  box: Box;
  /** Points spread over the surface, where it is not void. */
  surfacePoints: Vec3[];
}

/** Height as a function of metres east and north of the centre. */
export interface HeightFunction {
  readonly box: Box;
  /** The most that the ground rises per metre. With `clearance`, it says how far a ray can go without looking. */
  readonly steepest: number;
  /** NaN over a void, where a grid has no sample. Features smaller than `detail` metres may be left out. */
  heightAt(x: number, y: number, detail: number): number;
  /** `z − heightAt(…)`, or any smaller amount of the same sign, which only shortens a ray's leap. */
  clearance(x: number, y: number, z: number, detail: number): number;
}

/** One step of a traversal, for showing it. */
export interface Visit {
  kind: 'node' | 'cell' | 'stride';
  /** Cells along the side of a mipmap node. */
  span: number;
  /** The ground that it covers, from its lowest to its highest point. */
  box: Box;
  /** The range of the ray's t that this step gets through. */
  from: number;
  to: number;
  outcome: 'skip' | 'enter' | 'resume' | 'miss' | 'void' | 'hit';
}

/**
 * Where a ray has met the terrain. Here and throughout the tracer, doubles pass through fields, because V8 would allocate
 * each one that went to a call it does not inline. A first value of 0.5 only makes V8 store the field as a double.
 */
export class TerrainHit {
  /** Rise per metre east and north. */
  slopeX = 0.5;
  slopeY = 0.5;
  fromBelow = false;
  /** How far above the hit a new ray must start, so as not to meet the same place again. */
  rayOffset = 0.5;
}

/** Rays are in metres east, north and up, without exaggeration. */
export interface TerrainTracer {
  /** Nodes, cells or strides that all traces so far have visited. */
  steps: number;
  /** While this is set, every step is added to it. The WebAssembly tracer keeps no log. */
  log?: Visit[];
  /** The rays that follow climb one column of the picture, from the bottom. */
  startColumn(): void;
  /** Finds the first hit, and moves `ray.far` to it. */
  trace(ray: ScratchRay): boolean;
  /** Describes the hit that `trace` has just found. */
  describe(hit: TerrainHit, smooth: boolean): void;
  /** Says that the last ray has ended on an object instead, at `ray.far`. */
  endOnObject?(ray: ScratchRay): void;
  /** Whether the terrain is in the way of a shadow ray, which starts where the last ray of `trace` ended. */
  occludes(ray: ScratchRay): boolean;
}
