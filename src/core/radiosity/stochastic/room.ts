// All that depends on a scene's shape alone: its BVH, its mesh, its patches, and the form factors between them.
import type { Bvh } from '../../geometry/bvh.js';
import type { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Scene } from '../scene/scene.js';
import { blockersOf, type Blockers } from '../visibility/blockers.js';
import { Surface } from '../visibility/surface.js';
import { OPEN_HEIGHT, type EvenRays, type Hits } from './form-factors.js';
import { layOutMesh, type BaseMesh } from './mesh/base-mesh.js';
import { clusterElements, THIN_GAP } from './mesh/clustering.js';
import { Patches } from './mesh/patches.js';
import { shadingNormals } from './mesh/shading-normals.js';
import { SAMPLES } from './patch-rays.js';
import type { Budget } from './quality.js';
import { dealRays, taskRuns } from './ray-budget.js';
import { RayTasks } from './ray-tasks.js';
import { Sharing, type Helper } from './sharing.js';
import { findPairs, neighborsOf, type Neighbors } from './smoothing/neighbors.js';
import { PlaneFit } from './smoothing/plane-fit.js';

/** The rays that each patch cast evenly, which are its row of form factors. */
export interface EvenRows {
  /** Patch p has the rays from `starts[p]` up to `starts[p + 1]`. */
  starts: Uint32Array;
  counts: Uint16Array;
  targets: Uint32Array;
}

export interface Geometry {
  surface: Surface;
  bvh: Bvh;
  caster: RayCaster;
  blockers: Blockers | undefined;
  /** Nine numbers for each triangle: the normal with which each corner is lit. */
  cornerNormals: Float32Array;
}

export interface Room extends Geometry, BaseMesh {
  budget: Budget;
  sharing: Sharing;
  patches: Patches;
  rows: EvenRows;
  neighbors: Neighbors;
  planeFit: PlaneFit;
  /** For each patch, its openness (see `Hits`), and whether it is buried in something or pressed against it. */
  openness: Float32Array;
  isHidden: Uint8Array;
  /** Takes the mesh back to the elements of the patches. */
  resetMesh(): void;
}

/** Even the least important patch casts as many as it has sample points. */
const LEAST_RAYS = SAMPLES;

const building = stepsOf('build', { surface: 2, caster: 7, normals: 3 });
const step = stepsOf('mesh', { mesh: 6, cluster: 10, patches: 2, neighbors: 4, rays: 4, fit: 1 });

function joinRows(
  counts: Uint16Array,
  runs: EvenRays[],
  hits: Hits[],
): EvenRows & { openness: Float32Array } {
  const starts = new Uint32Array(counts.length + 1);
  counts.forEach((count, patch) => (starts[patch + 1] = starts[patch] + count));
  const rows = {
    starts,
    counts,
    targets: new Uint32Array(starts[counts.length]),
    openness: new Float32Array(counts.length),
  };
  runs.forEach(({ first }, task) => {
    rows.targets.set(hits[task].targets, starts[first]);
    rows.openness.set(hits[task].openness, first);
  });
  return rows;
}

export function* geometryOf(scene: Scene): Work<Geometry> {
  const surface = yield* building('surface', Surface.of(scene));
  const { bvh, caster } = yield* building('caster', surface.buildCaster());
  return {
    surface,
    bvh,
    caster,
    blockers: blockersOf(surface, bvh),
    cornerNormals: yield* building('normals', shadingNormals(surface)),
  };
}

/** The mesh adds its points to the surface's, so a surface serves one room only. */
export function* buildRoom(geometry: Geometry, budget: Budget, helpers: Helper[]): Work<Room> {
  const { surface, bvh, caster, blockers } = geometry;
  const base = yield* step('mesh', layOutMesh(surface, bvh, budget));
  const clusters = yield* step('cluster', clusterElements(base, caster, budget));
  const patches = yield* step('patches', Patches.of(base.mesh, clusters));

  const sharing = new Sharing(new RayTasks(caster), helpers);
  sharing.tellAll('setRoom', {
    bvh: caster.bvh,
    blockers,
    locator: patches.locator,
    samples: patches.samples,
  });
  // Variance falls as 1 ÷ rays, so its sum over the picture is least with rays by the root of importance.
  const counts = dealRays(patches.importances.map(Math.sqrt), budget.shootingRays, LEAST_RAYS);
  const runs = taskRuns(counts);
  const casting = sharing.start('castEvenly', runs);
  const pairs = yield* step('neighbors', findPairs(patches, caster));
  const { openness, ...rows } = joinRows(counts, runs, yield* step('rays', casting.results('mesh')));
  const neighbors = neighborsOf(pairs, openness);
  return {
    ...base,
    ...geometry,
    budget,
    sharing,
    patches,
    rows,
    neighbors,
    planeFit: yield* step('fit', PlaneFit.of(patches, neighbors, rows.counts)),
    openness,
    isHidden: Uint8Array.from(openness, (open) => Number(open < THIN_GAP / OPEN_HEIGHT)),
    resetMesh: base.mesh.seal(),
  };
}
