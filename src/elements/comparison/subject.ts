/** The two sides of the contract between a figure and its comparison. */
import type { WorkerPool, Workers } from '../../core/threads/pool.js';
import type { Kind, Models } from '../../workers/compare/service.js';
import type { Size } from '../../core/geometry/camera.js';
import type { CameraRig } from '../figure/camera/camera-rig.js';
import type { FigureHost } from '../figure/host.js';
import type { SettingStore } from '../figure/settings/setting-store.js';
import type { SettingValue } from '../figure/settings/settings.js';
import type { SourceController } from '../figure/input-files/source.js';
import type { Stage, StageSpec, TaskContext } from '../figure/stages/stage.js';
import type { Status } from '../figure/status.js';
import type { Chrome } from '../ui/chrome.js';

/** The element's own card about a place. */
export type PlaceCard = (actions: { changed(): void; close(): void }) => unknown;

/** An element's adapter: the model that a result is checked against. */
export type Subject = {
  [Name in Kind]: {
    kind: Name;
    /** Compared by identity. A comparison ends when any of it changes. */
    identity: unknown[];
    /** Whatever else the check depends on, besides the settings in `GIVEN_SETTINGS`. */
    inputs?: unknown[];
    model(context: TaskContext): Models[Name] | Promise<Models[Name]>;
    /** Takes an inspection's `forElement`. */
    inspect?(place: never, context: TaskContext): PlaceCard | Promise<PlaceCard>;
  };
}[Kind];

/** The members of a figure that its comparison uses. */
export interface ComparisonHost extends FigureHost {
  compare?: string;
  settings: SettingStore;
  source: SourceController;
  status: Status;
  chrome: Chrome;
  visibility: { size: Size };
  rig: CameraRig;
  rigs: CameraRig[];
  stage<const Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value>;
  workersIn<Service>(pool: WorkerPool<Service>): Workers<Service>;
  changeByUser(name: string, value: SettingValue): void;
  comparedSubject(): Subject | undefined;
}
