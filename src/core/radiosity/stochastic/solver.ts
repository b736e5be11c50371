// The solver of `standard` and `high` quality, in order: patches and their form factors (room.ts), the direct light
// (direct/), shooting, a final gather, and interpolation. Each step is kept for as long as what it depends on stays.
import type { Work } from '../../work.js';
import { CachedWork } from '../cached-work.js';
import type { SolverOptions } from '../options.js';
import { meshingMaterials, type Scene } from '../scene/scene.js';
import { skippedFacesWarnings } from '../scene/triangles.js';
import type { Solution } from '../solution.js';
import type { Illumination, SavedProgress, Solver, SolverRun } from '../solver.js';
import { lightMesh, type LitMesh } from './direct/lit-mesh.js';
import { FinalGather } from './final-gather.js';
import { budgetFor, PREVIEW_BUDGET } from './quality.js';
import { buildRoom, geometryOf, type Geometry, type Room } from './room.js';
import { StochasticRun } from './run.js';
import type { Helper } from './sharing.js';
import { Shooting } from './shooting.js';

/** A smaller room has its first shot as soon as it could have a preview. */
const PREVIEW_FROM_TRIANGLES = 2000;
/** The ambient term stands in for later bounces. */
const PREVIEW_SHOTS = 8;
/** There is only one to keep. */
const ROOM = 'room';

export class StochasticSolver implements Solver {
  readonly warnings: string[];
  readonly size: number;

  readonly #geometry: Geometry;
  readonly #buildRoom: () => Work<Room>;
  readonly #room = new CachedWork<Room>();
  readonly #litMesh = new CachedWork<LitMesh>();
  readonly #finalGather = new CachedWork<FinalGather>();

  private constructor(
    readonly scene: Scene,
    geometry: Geometry,
    buildRoom: () => Work<Room>,
  ) {
    this.#geometry = geometry;
    this.#buildRoom = buildRoom;
    this.warnings = skippedFacesWarnings(scene, geometry.surface.faceAreas);
    this.size = geometry.surface.size;
  }

  static *of(scene: Scene, { quality }: SolverOptions, helpers: Helper[]): Work<StochasticSolver> {
    const geometry = yield* geometryOf(scene);
    return new StochasticSolver(scene, geometry, () =>
      buildRoom(
        geometry,
        budgetFor(quality === 'high' ? quality : 'standard', geometry.surface.count),
        helpers,
      ),
    );
  }

  *preview(illumination: Illumination): Work<Solution | undefined> {
    const { meshing, key } = this.#meshingFor(illumination);
    if (this.#geometry.surface.count < PREVIEW_FROM_TRIANGLES || this.#litMesh.has(key)) return undefined;
    const room = this.#room.has(ROOM)
      ? yield* this.#room.get(ROOM, this.#buildRoom)
      : yield* buildRoom(
          { ...this.#geometry, surface: this.#geometry.surface.withOwnPoints() },
          PREVIEW_BUDGET,
          [],
        );
    // It takes the place of any mesh that is being lit, since both would cut the same elements.
    this.#litMesh.clear();
    const lit = yield* lightMesh(room, meshing, true);
    return yield* (yield* this.#runOf(room, lit, illumination, PREVIEW_SHOTS)).solution();
  }

  *start(illumination: Illumination, saved?: SavedProgress): Work<SolverRun> {
    const { meshing, key } = this.#meshingFor(illumination);
    const room = yield* this.#room.get(ROOM, this.#buildRoom);
    const lit = yield* this.#litMesh.get(key, () => lightMesh(room, meshing, false));
    // Shots are quick and always the same, so a saved room's are simply taken again.
    const shots = saved?.state.unshot.length === 3 * room.patches.count ? saved.state.history.length : 0;
    return yield* this.#runOf(room, lit, illumination, shots);
  }

  *#runOf(room: Room, lit: LitMesh, illumination: Illumination, shots: number): Work<SolverRun> {
    const { meshing, key } = this.#meshingFor(illumination);
    const isOwnLight = JSON.stringify(meshing.materials) === JSON.stringify(illumination.materials);
    const run = new StochasticRun(room, lit, illumination, (finished) =>
      this.#finalGather.get(key, () =>
        FinalGather.guidedBy(room, lit, isOwnLight ? finished : new Shooting(room, lit, meshing)),
      ),
    );
    while (run.status.phase === 'shoot' && run.status.shots < shots) yield run.steps.next().value!;
    return run;
  }

  /** Elements and rays are placed for the scene's own colours, so that an edit of those needs no new ones. */
  #meshingFor({ materials, lights }: Illumination): { meshing: Illumination; key: string } {
    const meshing = { materials: meshingMaterials(this.scene, materials), lights };
    return { meshing, key: JSON.stringify(meshing) };
  }
}
