// Progressive refinement radiosity as the textbooks have it. This file prepares a room, and run.ts lights it. mesh/
// cuts faces into patches and elements, and rendering/ finds what each cell of a hemicube sees.
import type { Work } from '../../work.js';
import { CachedWork } from '../cached-work.js';
import type { SolverOptions } from '../options.js';
import { meshingMaterials, type Scene } from '../scene/scene.js';
import { skippedFacesWarnings } from '../scene/triangles.js';
import type { Illumination, SavedProgress, Solver, SolverRun } from '../solver.js';
import { FormFactors } from './form-factors.js';
import { irradianceFromLights } from './lights.js';
import { DisplayMesh } from './mesh/display-mesh.js';
import { resumedState } from './mesh/resuming.js';
import { buildRoom, type Room } from './mesh/room.js';
import { TextbookRun, type Prepared } from './run.js';
import { buildSubstructure } from './substructure.js';

export class TextbookSolver implements Solver {
  readonly scene: Scene;
  readonly warnings: string[];
  readonly size: number;

  readonly #room: Room;
  readonly #options: SolverOptions;
  readonly #prepared = new CachedWork<Prepared>();

  private constructor(room: Room, options: SolverOptions) {
    ({ scene: this.scene, size: this.size } = room);
    this.warnings = skippedFacesWarnings(room.scene, room.faceAreas);
    this.#room = room;
    this.#options = options;
  }

  static *of(scene: Scene, options: SolverOptions): Work<TextbookSolver> {
    return new TextbookSolver(yield* buildRoom(scene), options);
  }

  /** There is none, since the first shots already make a picture. */
  // eslint-disable-next-line require-yield
  *preview(): Work<undefined> {
    return undefined;
  }

  *start(illumination: Illumination, saved?: SavedProgress): Work<SolverRun> {
    // The mesh is made for the scene's own colours, so that an edit of those needs no new form factors.
    const meshing = { ...illumination, materials: meshingMaterials(this.scene, illumination.materials) };
    const prepared = yield* this.#prepared.get(JSON.stringify(meshing), () => this.#prepare(meshing));
    return new TextbookRun(
      prepared,
      illumination,
      saved && (yield* resumedState(prepared.mesh, prepared.display.mesh, saved)),
    );
  }

  *#prepare(illumination: Illumination): Work<Prepared> {
    const { mesh, sampler } = yield* buildSubstructure(this.#room, this.#options, illumination);
    const formFactors = yield* FormFactors.of(mesh, this.#options);
    const display = yield* DisplayMesh.of(mesh);
    return {
      mesh,
      formFactors,
      display,
      fromLights: yield* irradianceFromLights(mesh, formFactors, sampler, illumination.lights),
    };
  }
}
