import type { UpAxis } from '../../core/geometry/camera/framing.js';
import type { RoomFile } from '../../core/radiosity/files/read-room.js';
import { SOLVER_OPTIONS } from '../../core/radiosity/options.js';
import { turnedWarning } from '../../core/radiosity/scene/up-axis.js';
import type { Survey } from '../../core/radiosity/survey/findings.js';
import type { Handle } from '../../core/threads/handle.js';
import type { DrawnRoomFile } from '../../workers/drawn-room.js';
import type { SurveyService } from '../../workers/survey.worker.js';
import { inOwnWorker, type Reading } from '../figure/input-files/reader.js';
import type { SettingStore } from '../figure/settings/setting-store.js';
import type { SourceChoice, SourceController } from '../figure/input-files/source.js';
import type { StageSpec, TaskContext } from '../figure/stages/stage.js';
import type { WorkerScript } from '../figure/stages/workers.js';
import { FileSettings, type Chooser, type Values } from './file-settings.js';

/** A source that has been read. */
export interface LoadedRoom {
  choice: SourceChoice;
  file: DrawnRoomFile;
  up: UpAxis;
  /** A preset has its own camera and is lit as it was written, so it has none until `surveyOf` is called. */
  survey?: Survey;
  warnings: string[];
  ms: number;
}

type LoaderHost = HTMLElement & { up: UpAxis; navigation: string };

interface LoaderParts {
  source: SourceController;
  settings: SettingStore;
  /** Of a worker that has a `SurveyService`. */
  surveyor: WorkerScript;
  read(choice: SourceChoice, context: TaskContext): Promise<Reading<DrawnRoomFile>>;
}

/** Every solver option is named, so that one that the file lacks is put back to its default. */
const settingsOf = ({ settings, saved }: RoomFile): Values => ({
  ...settings,
  ...(saved && { ...Object.fromEntries(SOLVER_OPTIONS.map((name) => [name, undefined])), ...saved.options }),
});

/** The stage that reads an element's source, surveys it, and takes on its settings. */
export class RoomLoader implements StageSpec<[SourceChoice, UpAxis], void> {
  readonly fileSettings: FileSettings;
  /** A source that cannot be read leaves the last one here. */
  last: LoadedRoom | undefined;

  readonly #host: LoaderHost;
  readonly #parts: LoaderParts;
  #failed: SourceChoice | undefined;

  constructor(host: LoaderHost, parts: LoaderParts) {
    this.#host = host;
    this.#parts = parts;
    this.fileSettings = new FileSettings(host, parts.settings);
  }

  /** Undefined while the source is being read. If it could not be, the last room can still be worked on. */
  get current(): LoadedRoom | undefined {
    const { choice } = this.#parts.source;
    const isRead = this.last?.choice === choice && this.last?.up === this.#host.up;
    return isRead || this.#failed === choice ? this.last : undefined;
  }

  /** See `FileSettings`. */
  get overridden(): string[] {
    return this.last ? this.fileSettings.overridden(settingsOf(this.last.file)) : [];
  }

  inputs(): [SourceChoice, UpAxis] | undefined {
    const { choice } = this.#parts.source;
    return choice && [choice, this.#host.up];
  }

  async run([choice, up]: [SourceChoice, UpAxis], context: TaskContext): Promise<void> {
    const { last } = this;
    this.#failed = undefined;
    try {
      if (last?.choice !== choice) await this.#load(choice, context);
      else if (last.up !== up) this.last = await this.#ready({ ...last, up, survey: undefined }, context);
    } catch (thrown) {
      if (!context.signal.aborted) this.#failed = choice;
      throw thrown;
    }
  }

  async surveyOf(room: LoadedRoom, { signal, progress }: TaskContext): Promise<Survey> {
    const survey =
      room.survey ??
      (await inOwnWorker(this.#parts.surveyor, signal, (surveyor: Handle<SurveyService>) =>
        surveyor.run({ progress }, 'survey', room.file.scene, room.up),
      ));
    signal.throwIfAborted();
    return (room.survey ??= survey);
  }

  async #load(choice: SourceChoice, context: TaskContext): Promise<void> {
    const { source, read } = this.#parts;
    const { result: file, ms } = await read(choice, context);
    const chooser: Chooser = !source.byUser ? 'page' : 'preset' in choice ? 'preset' : 'files';
    const given = settingsOf(file);
    const up = (this.fileSettings.valueWith('up', given, chooser) ?? 'y') as UpAxis;
    const isTurned = !file.saved && up === 'z' && this.#host.up !== 'z' && given.up === 'z';
    const warnings = isTurned ? [...file.warnings, turnedWarning(file.name)] : file.warnings;
    const start = performance.now();
    // The survey comes first, so that a scene that it refuses does not cost the user their edits to the last.
    this.last = await this.#ready({ choice, file, up, warnings, ms }, context);
    this.last.ms += performance.now() - start;
    this.fileSettings.adopt(given, chooser);
  }

  async #ready(room: LoadedRoom, context: TaskContext): Promise<LoadedRoom> {
    if (!('preset' in room.choice) || room.up !== 'y' || this.#host.navigation === 'walk')
      await this.surveyOf(room, context);
    context.signal.throwIfAborted();
    return room;
  }
}
