// What an update costs while the camera spins, zooms and flips, beside building the same front from the roots.
import type { Camera, Size } from '../../geometry/camera.js';
import { orbit } from '../../geometry/camera/orbit.js';
import { lerp, toRadians } from '../../geometry/vector.js';
import { mapWork, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { TriangleBudget } from '../budget.js';
import type { Goal } from '../criteria.js';
import { ActiveFront } from '../front.js';
import type { VertexHierarchy } from '../hierarchy.js';
import { COSTS, CAMERA_PATHS, type Cost, type CameraPath, type Measurements } from './measurements.js';
import { timed } from '../../timed.js';

/** Where the front is put first, off the clock, and where it is then timed to. No camera means the roots. */
interface PathSegment {
  from?: Camera;
  through: Camera[];
}

const PHASE = 'measure';
const step = stepsOf(PHASE, { warmUp: 1, spin: 6, zoom: 6, flip: 6, rebuild: 6 });

const ZOOM_PER_FRAME = 0.98;
const ZOOM_FRAMES = 50;
/** Flips and rebuilds are slow, so they are made at every so many degrees of the spin. */
const DEGREES_BETWEEN_STOPS = 15;
/** So many flips come first and are not reported, so that the spin does not pay for compiling the code. */
const WARM_UP_FLIPS = 4;

export function planPaths(start: Camera): Record<CameraPath, PathSegment[]> {
  const turned = (degrees: number): Camera => orbit(start, toRadians(degrees), 0);
  const zoomed = (frames: number): Camera => ({
    ...start,
    eye: lerp(start.target, start.eye, ZOOM_PER_FRAME ** frames),
  });
  const counting = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);
  const stops = counting(360 / DEGREES_BETWEEN_STOPS).map((stop) => stop * DEGREES_BETWEEN_STOPS);
  const inAndOut = counting(2 * ZOOM_FRAMES).map((frame) => Math.min(frame, 2 * ZOOM_FRAMES - frame));
  return {
    spin: [{ from: start, through: counting(360).map(turned) }],
    zoom: [{ from: start, through: inAndOut.map(zoomed) }],
    flip: stops.map((degrees) => ({ from: turned(degrees - 180), through: [turned(degrees)] })),
    rebuild: stops.map((degrees) => ({ through: [turned(degrees)] })),
  };
}

function meanOf(costs: Cost[]): Cost {
  const mean: Cost = { ms: 0, splits: 0, collapses: 0, triangles: 0 };
  for (const name of COSTS) mean[name] = costs.reduce((sum, cost) => sum + cost[name], 0) / costs.length;
  return mean;
}

/** Follows each path from the goal's camera, round its target, with a front of its own. */
export function* measurePaths(hierarchy: VertexHierarchy, goal: Goal): Work<Measurements> {
  const front = new ActiveFront(hierarchy);
  const budget = new TriangleBudget(hierarchy);
  const size: Size = { width: goal.view.width, height: goal.view.height };
  const plans = planPaths(goal.view);

  function* moveTo(camera: Camera | undefined): Work<void> {
    yield* front.moveTo(camera && (yield* budget.criteriaFor({ ...goal, view: { ...camera, ...size } })));
  }

  function* measureUpdate(camera: Camera): Work<Cost> {
    const { splits, collapses } = front;
    const { ms } = yield* timed(moveTo(camera));
    const triangles = front.triangleCount;
    return { ms, splits: front.splits - splits, collapses: front.collapses - collapses, triangles };
  }

  function* measureSegment({ from, through }: PathSegment): Work<Cost[]> {
    yield* moveTo(from);
    return yield* mapWork(PHASE, through, measureUpdate);
  }

  yield* step('warmUp', mapWork(PHASE, plans.flip.slice(0, WARM_UP_FLIPS), measureSegment));
  const measurements = {} as Measurements;
  for (const path of CAMERA_PATHS) {
    const segments = yield* step(path, mapWork(PHASE, plans[path], measureSegment));
    measurements[path] = meanOf(segments.flat());
  }
  return measurements;
}
