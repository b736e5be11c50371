// Lights a scene with either solver.
import type { UpAxis } from '../geometry/camera/framing.js';
import type { Work } from '../work.js';
import { faceMeans, type FaceMean } from './display/face-means.js';
import type { SolverOptions } from './options.js';
import { SceneVariants, type LightSettings } from './prepare.js';
import type { Material, Scene } from './scene/scene.js';
import type { Solution } from './solution.js';
import { runUntil, type Solver } from './solver.js';
import type { Helper } from './stochastic/sharing.js';
import { StochasticSolver } from './stochastic/solver.js';
import { surveyScene } from './survey/survey.js';
import { TextbookSolver } from './textbook/solver.js';

/** `helpers` share the rays of `standard` and `high` quality. The result is the same without them. */
export function createSolver(
  scene: Scene,
  options: SolverOptions = {},
  helpers: Helper[] = [],
): Work<Solver> {
  return options.quality === 'textbook'
    ? TextbookSolver.of(scene, options)
    : StochasticSolver.of(scene, options, helpers);
}

export interface SolvedRoom extends Solution {
  /** As it was lit: with its sides chosen, and any lamps that were added. */
  scene: Scene;
  materials: Material[];
  /** For each face of the scene that was given. */
  faces: FaceMean[];
  warnings: string[];
}

/** Lights a scene from start to end, as the element and the command do. */
export function* solveRadiosity(
  given: Scene,
  options: SolverOptions & LightSettings & { up?: UpAxis } = {},
): Work<SolvedRoom> {
  const variants = new SceneVariants(
    { scene: given, settings: {} },
    yield* surveyScene(given, options.up ?? 'y'),
  );
  const { scene, materials, lights, warnings } = variants.prepare(options);
  const solver = yield* createSolver(scene, options);
  const run = yield* solver.start({ materials, lights });
  yield* runUntil(run);
  const solution = yield* run.solution();
  const faces = faceMeans({ scene, materials }, solution, run.areas()).slice(0, given.faces.ends.length);
  return { ...solution, scene, materials, faces, warnings: [...warnings, ...solver.warnings] };
}
