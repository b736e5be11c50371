import { FigureError } from '../../core/errors.js';
import type { Drape } from '../../core/heightfield/map/drape.js';
import type { Layer, TerrainPlace } from '../../core/heightfield/map/layer.js';
import type { OverlayIndex } from '../../core/heightfield/map/overlay-index.js';
import type { Overlay } from '../../core/heightfield/map/place-overlay.js';
import type { PreparedScene, Scene } from '../../core/heightfield/scene/scene.js';
import type { Copies } from '../../core/heightfield/service/trace-workers.js';
import type { LayersTask } from '../../workers/layers.worker.js';
import { encodeInlineFile } from '../figure/input-files/inline-files.js';
import { MAX_INLINE_BYTES, type Markup } from '../figure/output/markup.js';
import type { OpenedSource } from '../figure/input-files/opened-source.js';
import { readInWorker } from '../figure/input-files/reader.js';
import type { SourceChoice } from '../figure/input-files/source.js';
import type { TaskContext } from '../figure/stages/stage.js';
import type { FileSettings } from './file-settings.js';
import type { TraceHost } from './host.js';
import { LayerInput, type LayerName, type ShownLayer } from './layer-input.js';
import type { Model, TerrainInput } from './terrain-input.js';

/** As the page has it, and as the workers do. */
interface Held<Value, Prepared> {
  value: Value;
  copies: Copies<Prepared>;
}

export interface ShownLayers {
  drape?: ShownLayer<Held<Drape, Drape>>;
  overlay?: ShownLayer<Held<Overlay, OverlayIndex>>;
  scene?: ShownLayer<Held<Scene, PreparedScene>>;
}

export const runLayersTask = async <Result>(
  source: OpenedSource,
  context: TaskContext,
  task: LayersTask,
): Promise<Result> =>
  (await readInWorker<Result>(() => import('#workers/layers'), source, context, task)).result;

/** With a fixed date, copying twice gives the same text. */
const ZIP_EPOCH = '2000-01-01';

/** A file's own fault, as against one that another terrain might not have with it. */
const isBadFile = (failure: unknown): boolean => failure instanceof FigureError && failure.code === 'format';

/** The drape, the overlay and the scene. */
export class Layers {
  readonly drape: LayerInput<TerrainPlace, Held<Drape, Drape>>;
  readonly overlay: LayerInput<Model, Held<Overlay, OverlayIndex>>;
  readonly scene: LayerInput<true, Held<Scene, PreparedScene>>;

  readonly #host: TraceHost;
  readonly #terrain: TerrainInput;
  readonly #fileSettings: FileSettings;

  constructor(host: TraceHost, terrain: TerrainInput, fileSettings: FileSettings) {
    const { workers } = host;
    const settledModel = (): Model | undefined => (terrain.isSwitching ? undefined : terrain.model);
    this.#host = host;
    this.#terrain = terrain;
    this.#fileSettings = fileSettings;
    this.drape = new LayerInput(host, fileSettings, {
      name: 'drape',
      base: () => settledModel()?.reading.place,
      async read(source, { raster }, context) {
        const layer = await runLayersTask<Layer<Drape>>(source, context, { task: 'drape', terrain: raster });
        return {
          ...layer,
          content: { value: layer.content, copies: workers.holdDrape(context.lifetime, layer.content) },
        };
      },
    });
    this.overlay = new LayerInput(host, fileSettings, {
      name: 'overlay',
      base: settledModel,
      async read(source, model, context) {
        const layer = await runLayersTask<Layer<Overlay>>(source, context, {
          task: 'overlay',
          terrain: model.reading.place.raster,
        });
        const copies = workers.holdOverlay(context.lifetime, layer.content, model.copies);
        return { ...layer, content: { value: layer.content, copies } };
      },
    });
    this.scene = new LayerInput(host, fileSettings, {
      name: 'scene',
      base: () => true as const,
      async read(source, _, context) {
        const value = await runLayersTask<Scene>(source, context, { task: 'scene' });
        return {
          name: source.name,
          warnings: [],
          content: { value, copies: workers.holdScene(context.lifetime, value) },
        };
      },
    });
  }

  get all(): Layers[LayerName][] {
    return [this.drape, this.overlay, this.scene];
  }

  get shown(): ShownLayers {
    const { model } = this.#terrain;
    return {
      drape: this.drape.shownOn(model?.reading.place),
      overlay: this.overlay.shownOn(model),
      scene: this.scene.shownOn(true),
    };
  }

  /** Decides which layers go on to a new terrain. */
  sourceChanged(previous: SourceChoice, next: SourceChoice): void {
    const { shown } = this;
    const isAmongPresets = 'preset' in previous && 'preset' in next;
    for (const layer of this.all) {
      const belongsToNext = layer.opened ? layer.openedWith === next : isAmongPresets;
      if (belongsToNext) continue;
      if (!layer.opened && !this.#host.source.byUser) {
        // The page has chosen the terrain, so the page's own layer is back.
        this.#fileSettings.restore(layer.name);
        layer.isLeftOver = false;
      } else if (layer === this.scene || isBadFile(layer.failure)) {
        // A scene has no place on Earth by which it could be tried on another terrain.
        layer.remove();
        if (!this.#host.source.byUser) this.#fileSettings.restore(layer.name);
      } else {
        // One that the user opened before its terrain has been waiting for it.
        const wasWaiting =
          layer.opened && !('preset' in next) && ('preset' in previous || !shown[layer.name]);
        layer.isLeftOver = !wasWaiting;
      }
    }
  }

  /** Gives a copied tag the layers that are shown, and no others. */
  async completeMarkup(markup: Markup): Promise<Markup> {
    for (const layer of this.all) {
      const location = this.shown[layer.name]?.location ?? (layer.failure ? undefined : layer.wanted);
      markup =
        location && 'files' in location
          ? await withFiles(markup, layer.name, location.files)
          : { ...markup, values: { ...markup.values, [layer.name]: location?.url ?? '' } };
    }
    return markup;
  }
}

/** An attribute names one file, so several go into an archive, and so does one whose name is taken. */
async function withFiles(markup: Markup, setting: LayerName, files: File[]): Promise<Markup> {
  const naming = (name: string): Markup => ({ ...markup, values: { ...markup.values, [setting]: name } });
  const [first] = files;
  if (files.reduce((bytes, { size }) => bytes + size, 0) > MAX_INLINE_BYTES)
    return {
      ...naming(encodeURIComponent(first.name)),
      beside: [...(markup.beside ?? []), ...files.map(({ name }) => name)],
    };
  const zipped = async (): Promise<Blob> => {
    // `zipSync` would bring the deflater, although nothing is compressed.
    const { Zip, ZipPassThrough } = await import('fflate');
    const pieces: BlobPart[] = [];
    const zip = new Zip((_, piece) => pieces.push(piece as Uint8Array<ArrayBuffer>));
    for (const file of files) {
      const entry = Object.assign(new ZipPassThrough(file.name), { mtime: ZIP_EPOCH });
      zip.add(entry);
      entry.push(new Uint8Array(await file.arrayBuffer()), true);
    }
    zip.end();
    return new Blob(pieces);
  };
  const isAlone = files.length === 1 && !markup.files.some(({ name }) => name === first.name);
  const name = isAlone ? first.name : `${setting}-${markup.files.length}.zip`;
  return {
    ...naming(name),
    files: [...markup.files, await encodeInlineFile(name, isAlone ? first : await zipped())],
  };
}
