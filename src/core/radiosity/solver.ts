// What the two solvers have in common. textbook/ is progressive refinement with hemicubes, and stochastic/ is for
// `standard` and `high` quality. solve.ts chooses between them.
import type { Vec3 } from '../geometry/vector.js';
import type { Progress, Work } from '../work.js';
import type { ShootingState } from './files/saved-room.js';
import type { Material, Rgb, Scene } from './scene/scene.js';
import type { RoomMesh, Solution } from './solution.js';
import type { Hemicube } from './textbook/hemicube.js';
import type { Illumination } from './visibility/light-sources.js';

export type { Illumination };

/** A scene with all that depends on its shape alone. It can be lit again and again, and keeps what it can. */
export interface Solver {
  readonly scene: Scene;
  readonly warnings: string[];
  /** The length of the room's diagonal, in the scene's unit. */
  readonly size: number;
  /** A rough picture, or nothing if `start` will not take long. */
  preview(illumination: Illumination): Work<Solution | undefined>;
  /** From the dark, or from where a saved room had come. */
  start(illumination: Illumination, saved?: SavedProgress): Work<SolverRun>;
}

export interface SavedProgress {
  state: ShootingState;
  /** The elements that `state.received` is for. */
  mesh?: RoomMesh;
}

export interface SolverStatus extends Progress {
  phase: 'shoot' | 'gather' | 'done';
  shots: number;
  /** The share of the light that has yet to be shot. */
  unshot: number;
  /** Bytes of form factors that are kept. */
  keptBytes: number;
}

/** The lighting of a room, under way or finished. Lengths and areas are in the scene's unit. */
export interface SolverRun {
  readonly scene: Scene;
  readonly illumination: Illumination;
  /** The solver's loop. It yields after every shot, and may be taken up again at any time. */
  readonly steps: Work<void>;
  readonly status: SolverStatus;
  /** All that changes from one shot to the next. */
  readonly state: ShootingState;
  /** The patch that shot last or, where many shot at once, the brightest of those. */
  readonly shooters: Uint32Array;
  readonly mesh: RoomMesh;
  readonly patchCount: number;
  /** The room as it stands. */
  solution(): Work<Solution>;
  areas(): MeshAreas;
  patchAt(patch: number): PatchFacts;
  /** From a patch to each patch that it sees, as shooting uses them. */
  formFactorsFrom(patch: number): Map<number, number>;
  /** The view from a patch's centre. It is valid until the run goes on. */
  hemicubeOn(patch: number): HemicubeView;
}

/** Goes on to the end, or until there have been `lastShot` shots. It may be left at any step, and called again. */
export function* runUntil(run: SolverRun, lastShot = Infinity): Work<void> {
  while (run.status.phase !== 'done' && run.status.shots < lastShot) {
    const step = run.steps.next();
    if (step.done) return;
    yield step.value;
  }
}

export interface MeshAreas {
  elements: ArrayLike<number>;
  /** With the parts that other faces cover, and with both sides if both are lit. */
  faces: Float64Array;
  /** For a face that has lost a part or all of itself to others in its plane, one of those. */
  coveringFaces: Map<number, number>;
}

/** `emission` and `reflectance` are means, with any textures. */
export interface PatchFacts extends Pick<Material, 'emission' | 'reflectance'> {
  face: number;
  area: number;
  /** The radiosity that it has yet to shoot. */
  unshot: Rgb;
}

export interface HemicubeView {
  cube: Hemicube;
  /** Relative to the mesh's origin. */
  center: Vec3;
  uAxis: Vec3;
  vAxis: Vec3;
  normal: Vec3;
  /** For each cell, the patch and the face that it sees, or `NOTHING` or `BACK`. */
  patches: Int32Array;
  faces: Int32Array;
  /** For each element of the solution's mesh, the form factor per unit of its area. */
  densities: Float32Array;
}
