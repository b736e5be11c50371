import { delay } from '../../core/async.js';
import { triangleCount, vertexCount } from '../../core/geometry/mesh.js';
import { progressOf } from '../../core/slices.js';
import type { Helpers } from '../../core/splat/build/shared-build.js';
import type { ExportOptions } from '../../core/splat/export-qs.js';
import type { HierarchyOptions } from '../../core/splat/hierarchy.js';
import { BuiltModel } from '../../core/splat/service/built-model.js';
import type { ModelInfo, SplatModel } from '../../core/splat/service/model.js';
import type { SplatPreset, SplatService, SplatSource } from '../../core/splat/service/splat-service.js';
import type { Handle } from '../../core/threads/handle.js';
import type { Workers } from '../../core/threads/pool.js';
import type { Progress } from '../../core/work.js';
import type { LoadDetail } from '../figure/events.js';
import type { SourceChoice, SourceController } from '../figure/input-files/source.js';
import type { Stage, StageContext, StageSpec, TaskContext } from '../figure/stages/stage.js';
import type { OpenQs, QsFile } from './input/qs-file.js';

/** A build that is over sooner than this gets no rough picture, which would only flicker. */
const ROUGH_AFTER_MS = 80;

interface ModelsHost {
  stage<const Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value>;
  source: SourceController;
  options(): HierarchyOptions;
  isPaused(): boolean;
  /** Something of a new source is about to show. */
  opened(): void;
  loaded(detail: LoadDetail): void;
  /** `shown` has changed. */
  changed(): void;
}

/** A source that has been read. */
type Input = {
  name: string;
  warnings: string[];
  readMs: number;
  preset?: string;
  counts?: Pick<LoadDetail, 'vertices' | 'triangles'>;
} & ({ source: Handle<SplatSource> } | { qs: QsFile });

/** A model in the worker, with what the page knows of it. */
export interface Model extends ModelInfo {
  handle: Handle<SplatModel>;
  qs?: QsFile;
  /** Absent for a preview. */
  input?: Input;
  buildMs?: number;
}

/** The stages from an element's source to a model in its worker. */
export class Models {
  readonly #workers: Workers<SplatService>;
  readonly #host: ModelsHost;
  readonly #read: Stage<Input>;
  readonly #built: Stage;
  #whole: Model | undefined;
  /**
   * A rough model, or the part of a `.qs` that has arrived. It stands in front of the last whole model, which a
   * failure uncovers.
   */
  #preview: { model: Model; lifetime: AbortController } | undefined;

  constructor(workers: Workers<SplatService>, host: ModelsHost) {
    this.#workers = workers;
    this.#host = host;
    this.#read = host.stage({
      inputs: () => [host.source.choice!],
      run: ([choice], context) => this.#endingPreviewOnFailure(this.#readChoice(choice, context)),
    });
    this.#built = host.stage({
      inputs: () => {
        const input = this.#read.value;
        const { partition, split, sampling }: HierarchyOptions = input && 'qs' in input ? {} : host.options();
        return input && [input, partition, split, sampling];
      },
      run: ([input, partition, split, sampling], context) =>
        this.#build(input, { partition, split, sampling }, context),
    });
  }

  get shown(): Model | undefined {
    return this.#preview?.model ?? this.#whole;
  }

  get isLoading(): boolean {
    return this.#read.busy || this.#built.busy;
  }

  /** How far a `.qs` has come, while it is arriving. */
  get arrival(): Progress | undefined {
    const index = this.#read.busy && this.#preview?.model.qs?.opened.index;
    return index ? progressOf('fetch', index.size, index.fragments.at(-1)!.end) : undefined;
  }

  async toQs(look: ExportOptions, context: TaskContext): Promise<Blob> {
    const { handle, qs } = this.#whole!;
    const bytes = await (qs ? qs.whole(context) : (handle as Handle<BuiltModel>).run(context, 'toQs', look));
    return new Blob([bytes], { type: 'application/octet-stream' });
  }

  async #readChoice(choice: SourceChoice, context: StageContext): Promise<Input> {
    const { first } = this.#workers;
    this.#setPreview(undefined);
    if ('preset' in choice) {
      const source = first.hold(context.lifetime, 'preset', choice.preset as SplatPreset);
      return { name: choice.preset, preset: choice.preset, warnings: [], readMs: 0, source };
    }
    const start = performance.now();
    const preview = (qs: QsFile): Promise<void> =>
      this.#showPreview((lifetime) => this.#open(qs, lifetime, context.signal), context.signal);
    const openQs: OpenQs = (...file) =>
      this.#workers.first.run({ signal: context.signal }, 'openQs', ...file);
    const { readInput } = await import('./input/read-input.js');
    context.signal.throwIfAborted();
    const file = await readInput(choice, this.#host.source, { ...context, openQs, preview });
    const about = { name: file.name, warnings: file.warnings, readMs: performance.now() - start };
    if ('qs' in file) return { ...about, qs: file.qs };
    const counts = { vertices: vertexCount(file.mesh), triangles: triangleCount(file.mesh) };
    return { ...about, counts, source: first.hold(context.lifetime, 'source', file.mesh) };
  }

  async #build(input: Input, options: HierarchyOptions, context: StageContext): Promise<void> {
    const { signal, lifetime } = context;
    const start = performance.now();
    const isNew = input !== this.#whole?.input;
    const making =
      'qs' in input
        ? this.#open(input.qs, lifetime, signal)
        : this.#buildFrom(input.source, options, isNew && !input.preset, context);
    const model = await (isNew ? this.#endingPreviewOnFailure(making, signal) : making);
    signal.throwIfAborted();
    this.#whole = { ...model, input, buildMs: performance.now() - start };
    // A newer source may be showing by now.
    if (isNew && !this.#read.busy) this.#setPreview(undefined);
    if (isNew) this.#host.opened();
    this.#host.changed();
    const { name, warnings, counts } = input;
    if (isNew)
      this.#host.loaded({ name, warnings, bounds: model.traits.bounds, points: model.points, ...counts });
  }

  async #buildFrom(
    source: Handle<SplatSource>,
    options: HierarchyOptions,
    wantsRough: boolean,
    { signal, lifetime, progress, turn }: StageContext,
  ): Promise<Model> {
    const helpers = this.#workers.several().slice(1);
    const buildElsewhere: Helpers['build'] = (helper, surfels, rule) =>
      helpers[helper].run({ signal: lifetime }, 'buildBlock', surfels, rule);
    const handle = source.hold(lifetime, 'build', options, helpers.length, buildElsewhere);
    // A figure that starts paused still needs its hierarchy, to step through it.
    const isPaused = this.#host.isPaused();
    const isOver = new AbortController();
    if (wantsRough && !isPaused) this.#showRough(source, isOver.signal).catch(() => {});
    signal.addEventListener('abort', () => isOver.abort());
    try {
      return {
        handle,
        ...(await handle.run({ signal, progress, turn: isPaused ? undefined : turn }, 'describe')),
      };
    } finally {
      isOver.abort();
    }
  }

  /** Whatever fails here fails the build too, which reports it. */
  async #showRough(source: Handle<SplatSource>, signal: AbortSignal): Promise<void> {
    await delay(ROUGH_AFTER_MS);
    if (this.#read.busy) return;
    await this.#showPreview(async (lifetime) => {
      const handle = source.hold(lifetime, 'rough');
      return { handle, ...(await handle.run({ signal }, 'describe')) };
    }, signal);
  }

  async #open(qs: QsFile, lifetime: AbortSignal, signal: AbortSignal): Promise<Model> {
    const handle = this.#workers.first.hold(lifetime, 'streamed', qs.opened, qs.read, qs.head);
    return { handle, qs, ...(await handle.run({ signal }, 'describe')) };
  }

  async #showPreview(make: (lifetime: AbortSignal) => Promise<Model>, signal: AbortSignal): Promise<void> {
    const lifetime = new AbortController();
    try {
      signal.throwIfAborted();
      const model = await make(lifetime.signal);
      signal.throwIfAborted();
      this.#host.opened();
      this.#setPreview({ model, lifetime });
    } catch (thrown) {
      lifetime.abort();
      throw thrown;
    }
  }

  #setPreview(preview: { model: Model; lifetime: AbortController } | undefined): void {
    if (preview === this.#preview) return;
    this.#preview?.lifetime.abort();
    this.#preview = preview;
    this.#host.changed();
  }

  /** Work that is only superseded, as by another partition, leaves its preview for the next. */
  #endingPreviewOnFailure<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return work.catch((thrown) => {
      if (!signal?.aborted) this.#setPreview(undefined);
      throw thrown;
    });
  }
}
