import type { GridFile } from '../../core/formats/read-grid.js';
import { parseNumbers } from '../../core/geometry/camera/camera-text.js';
import { centerOf } from '../../core/geometry/globe-lattice.js';
import type { AssumedScale, Grid } from '../../core/geometry/grid.js';
import type { PresetOptions } from '../../core/heightfield/generate/presets.js';
import { placeOfFile, placeOfPreset, type TerrainPlace } from '../../core/heightfield/map/layer.js';
import {
  describeAssumed,
  FRACTAL_PRESETS,
  scaleOf,
  type PresetName,
} from '../../core/heightfield/options.js';
import type { PreparedTerrain } from '../../core/heightfield/prepared-terrain.js';
import { EMPTY_SCENE, type PreparedScene, type Scene } from '../../core/heightfield/scene/scene.js';
import type { Terrain, TerrainBounds } from '../../core/heightfield/terrain.js';
import type { Copies } from '../../core/heightfield/service/trace-workers.js';
import type { LoadDetail } from '../figure/events.js';
import { Interned, memoize, sameItems } from '../figure/memo.js';
import { readInWorker } from '../figure/input-files/reader.js';
import type { SourceChoice } from '../figure/input-files/source.js';
import type { Stage, StageContext, TaskContext } from '../figure/stages/stage.js';
import type { TraceHost } from './host.js';

/** A source as it was read, before any rescaling. */
interface Reading {
  choice: SourceChoice;
  options: PresetOptions;
  name: string;
  terrain: Terrain;
  place: TerrainPlace;
  /** A preset's own, or an empty one. */
  scene: Scene;
  warnings: string[];
  assumed?: AssumedScale;
  ms: number;
}

/** A terrain as it is shown. */
export interface Model {
  reading: Reading;
  terrain: Terrain;
  /** Undefined for a landscape that is a function. */
  grid: Grid | undefined;
  bounds: TerrainBounds;
  copies: Copies<PreparedTerrain>;
  sceneCopies: Copies<PreparedScene>;
  /** Names any scale that had to be chosen. */
  assumed: string | undefined;
  buildMs: number;
}

type Inputs = [choice: SourceChoice, options: PresetOptions, cellSize: string, heightRange: string];

interface Listener {
  /** Another source has been read, and is about to be shown. */
  sourceChanged(previous: SourceChoice | undefined, next: SourceChoice): void;
  loaded(detail: LoadDetail): void;
}

function loadDetail(
  { name, warnings, place: { globe } }: Reading,
  grid: Grid | undefined,
  { box }: TerrainBounds,
): LoadDetail {
  const { columns, rows, cellSize } = grid ?? {};
  const center = 'directions' in globe ? centerOf(globe) : undefined;
  return { name, warnings, bounds: box, columns, rows, cellSize, center };
}

/** The terrain: where it comes from, and the last one that loaded. */
export class TerrainInput {
  readonly #host: TraceHost;
  readonly #listener: Listener;
  readonly #options = new Interned<PresetOptions>();
  /** A new seed is the same place, so what is draped on it need not be read again. */
  readonly #placeOfPreset = memoize(placeOfPreset);
  readonly #stage: Stage<Model & { inputs: Inputs }>;
  #reading: Reading | undefined;
  #isReading = false;

  constructor(host: TraceHost, listener: Listener) {
    this.#host = host;
    this.#listener = listener;
    this.#stage = host.stage({
      inputs: () => this.#inputs,
      run: async (inputs, context) => ({ ...(await this.#load(inputs, context)), inputs }),
    });
  }

  get model(): Model | undefined {
    return this.#stage.value;
  }

  /** The model is what the settings now ask for. */
  get isCurrent(): boolean {
    return sameItems(this.#stage.value?.inputs, this.#inputs);
  }

  /** The workers are building another model, so a picture of this one would be out of date before it was done. */
  get isBuilding(): boolean {
    return this.#stage.busy && !this.#isReading;
  }

  /** The model of another source is on its way. */
  get isSwitching(): boolean {
    return this.#stage.busy && this.model?.reading.choice !== this.#host.source.choice;
  }

  get #inputs(): Inputs {
    const { values, source } = this.#host;
    const { seed, roughness, resolution } = values;
    const { preset = '' } = source.choice as { preset?: string };
    // Only those that the source depends on, so that the others cause no work.
    const options = FRACTAL_PRESETS.includes(preset)
      ? { seed, roughness, ...(preset === 'fractal' && { resolution }) }
      : {};
    return [source.choice!, this.#options.of(options), values.cellSize, values.heightRange];
  }

  async #load([choice, options, cellSize, heightRange]: Inputs, context: StageContext): Promise<Model> {
    const { signal, progress, lifetime } = context;
    const { workers } = this.#host;
    if (this.#reading?.choice !== choice || this.#reading.options !== options) {
      this.#isReading = true;
      const read = await this.#read(choice, options, { signal, progress }).finally(
        () => (this.#isReading = false),
      );
      signal.throwIfAborted();
      const previous = this.#reading?.choice;
      this.#reading = read;
      if (previous !== choice) this.#listener.sourceChanged(previous, choice);
      this.#host.changed();
    }

    const reading = this.#reading;
    const start = performance.now();
    let grid = 'grid' in reading.terrain ? reading.terrain.grid : undefined;
    if (grid && (cellSize || heightRange)) {
      const scale = scaleOf(parseNumbers(cellSize), parseNumbers(heightRange));
      grid = await workers.first.run({ signal }, 'rescale', grid, scale, reading.assumed);
    }
    const terrain = grid ? { grid } : reading.terrain;
    const copies = workers.holdTerrain(lifetime, terrain);
    await Promise.all(copies.map((copy) => copy.make({ signal })));
    const bounds = await workers.first.run({ signal }, 'bounds', copies[0]);
    signal.throwIfAborted();
    if (reading !== this.model?.reading) this.#listener.loaded(loadDetail(reading, grid, bounds));
    return {
      reading,
      terrain,
      grid,
      bounds,
      copies,
      sceneCopies: workers.holdScene(lifetime, reading.scene),
      assumed: describeAssumed(reading.assumed, { cellSize, heightRange }),
      buildMs: performance.now() - start,
    };
  }

  async #read(choice: SourceChoice, options: PresetOptions, context: TaskContext): Promise<Reading> {
    if ('preset' in choice) {
      const [name, start] = [choice.preset, performance.now()];
      const preset = await this.#host.workers.first.run(context, 'preset', name as PresetName, options);
      return {
        ...preset,
        choice,
        options,
        name,
        place: this.#placeOfPreset(name),
        warnings: [],
        ms: performance.now() - start,
      };
    }
    const source = this.#host.source.open(choice, context);
    const { result, ms } = await readInWorker<GridFile>(() => import('#workers/grid'), source, context);
    const { grid, name, warnings, assumed } = result;
    return {
      choice,
      options,
      name,
      terrain: { grid },
      place: placeOfFile(result),
      scene: EMPTY_SCENE,
      warnings,
      assumed,
      ms,
    };
  }
}
