// From a source and the element's settings to what a solver is asked to light.
import type { SolverOptions } from '../../core/radiosity/options.js';
import type { LightSettings, PreparedScene, SceneVariants } from '../../core/radiosity/prepare.js';
import { PLAIN_ROOMS } from '../../core/radiosity/scene/plain-rooms.js';
import type { RoomPreset } from '../../core/radiosity/scene/preset-names.js';
import type { DrawnRoomFile } from '../../workers/drawn-room.js';
import { readInWorker, type Reading } from '../figure/input-files/reader.js';
import type { SourceChoice, SourceController } from '../figure/input-files/source.js';
import type { TaskContext } from '../figure/stages/stage.js';
import type { LoadedRoom, RoomLoader } from '../radiosity/room-loader.js';
import type { Problem } from './solving.js';

/** A problem, with what it was made from. */
export interface Request extends Problem, PreparedScene {
  loaded: LoadedRoom;
  settings: LightSettings;
  /** Absent for a preset under its own light. */
  variants?: SceneVariants;
}

export async function readChoice(
  source: SourceController,
  choice: SourceChoice,
  context: TaskContext,
): Promise<Reading<DrawnRoomFile>> {
  if (!('preset' in choice))
    return readInWorker(() => import('#workers/room'), source.open(choice, context), context);
  const name = choice.preset as RoomPreset;
  const scene =
    name === 'living-room'
      ? (await import('../../core/radiosity/scene/living-room.js')).livingRoom()
      : PLAIN_ROOMS[name]();
  return { result: { name, scene, settings: {}, warnings: [] }, ms: 0 };
}

export class Requests {
  readonly #loader: RoomLoader;
  readonly #variants = new WeakMap<LoadedRoom, SceneVariants>();

  constructor(loader: RoomLoader) {
    this.#loader = loader;
  }

  async of(
    loaded: LoadedRoom,
    options: SolverOptions,
    settings: LightSettings,
    context: TaskContext,
  ): Promise<Request> {
    const { file } = loaded;
    const { sun, sky, lamps, materials } = settings;
    const made = { file, options, loaded, settings };
    if ('preset' in loaded.choice && !(sun || sky || lamps || materials))
      return { ...made, scene: file.scene, materials: file.scene.materials, lights: [], warnings: [] };
    const [{ SceneVariants }, survey] = await Promise.all([
      import('../../core/radiosity/prepare.js'),
      this.#loader.surveyOf(loaded, context),
    ]);
    context.signal.throwIfAborted();
    const variants = this.#variants.get(loaded) ?? new SceneVariants(file, survey);
    this.#variants.set(loaded, variants);
    return { ...made, ...variants.prepare({ ...settings, quality: options.quality }), variants };
  }
}
