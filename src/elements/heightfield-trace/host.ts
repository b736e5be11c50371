import type { TraceWorkers } from '../../core/heightfield/service/trace-workers.js';
import type { SettingStore } from '../figure/settings/setting-store.js';
import type { SourceController } from '../figure/input-files/source.js';
import type { Stage, StageSpec } from '../figure/stages/stage.js';
import type { Status } from '../figure/status.js';
import type { TraceValues } from './settings.js';

/** The element as its parts see it. */
export interface TraceHost {
  values: TraceValues;
  settings: SettingStore;
  source: SourceController;
  status: Status;
  workers: TraceWorkers;
  stage<const Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value>;
  changed(): void;
}
