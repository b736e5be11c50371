import type { VertexHierarchy } from '../../core/refine/hierarchy.js';
import type { Refinement } from '../../core/refine/refinement.js';
import type { Sequence } from '../../core/refine/simplify/sequence.js';
import type { Handle } from '../../core/threads/handle.js';
import type { HierarchyInfo, ModelInfo, NamedMesh, RefineService } from '../../workers/refine-service.js';
import type { LoadDetail } from '../figure/events.js';
import { readMeshInWorker } from '../figure/input-files/mesh-input.js';
import type { SourceChoice, SourceController } from '../figure/input-files/source.js';
import type { Stage, StageContext, StageSpec } from '../figure/stages/stage.js';
import { applyUpdates, type Drawing } from './drawing.js';

export interface ModelsHost {
  stage<const Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value>;
  source: SourceController;
  worker(): Handle<RefineService>;
  isPaused(): boolean;
  /** A new model is about to show. */
  opened(): void;
  loaded(detail: LoadDetail): void;
  changed(): void;
}

/** A model that has been read. */
export interface OpenModel extends ModelInfo {
  name: string;
  /** What is drawn until there is a front. A paused figure has none, since it starts from the coarsest mesh. */
  preview?: Drawing;
}

/** A model whose contractions have passed the replay, with what the worker holds of it. */
export interface Model extends OpenModel, HierarchyInfo {
  ms: Record<string, number>;
  mesh: Handle<NamedMesh>;
  sequence: Handle<Sequence>;
  hierarchy: Handle<VertexHierarchy>;
  refinement: Handle<Refinement>;
}

/** The stage from an element's source to a vertex hierarchy in its worker. */
export class Models {
  readonly #host: ModelsHost;
  readonly #stage: Stage<Model>;
  #building: OpenModel | undefined;

  constructor(host: ModelsHost) {
    this.#host = host;
    this.#stage = host.stage({
      inputs: () => [host.source.choice!],
      run: ([choice], context) => this.#load(choice, context).finally(() => (this.#building = undefined)),
    });
  }

  /** The model on show. If the next one fails, the last comes back. */
  get shown(): OpenModel | Model | undefined {
    return this.#building ?? this.#stage.value;
  }

  /** The model on show, once it has its hierarchy. */
  get built(): Model | undefined {
    return this.#building ? undefined : this.#stage.value;
  }

  get isLoading(): boolean {
    return this.#stage.busy;
  }

  async #load(choice: SourceChoice, context: StageContext): Promise<Model> {
    const host = this.#host;
    const worker = host.worker();
    const { lifetime, signal, progress } = context;
    // A figure that starts paused still needs its hierarchy, to step through it.
    const pacing = { signal, progress, turn: host.isPaused() ? undefined : context.turn };
    const ms: Record<string, number> = {};
    const timed = async <Result>(phase: string, task: Promise<Result>): Promise<Result> => {
      const start = performance.now();
      const result = await task;
      ms[phase] = performance.now() - start;
      return result;
    };

    const { name, warnings, mesh } = await timed('read', this.#read(choice, context));
    const { updates, ...info } = await worker.run({ signal }, 'preview', mesh);
    signal.throwIfAborted();
    const open: OpenModel = {
      name,
      ...info,
      preview: host.isPaused() ? undefined : { buffers: applyUpdates([], updates) },
    };
    if (open.preview) {
      this.#building = open;
      host.opened();
      host.changed();
    }

    const sequence = worker.hold(lifetime, 'contractions', mesh);
    if (!info.hasSequence) await timed('simplify', sequence.make(pacing));
    const hierarchy = worker.hold(lifetime, 'build', mesh, sequence);
    const built = await timed('build', worker.run(pacing, 'describe', hierarchy));
    signal.throwIfAborted();
    const { contractions, roots, height } = built;
    const { box: bounds, vertices, triangles } = info;
    host.loaded({ name, warnings, bounds, vertices, triangles, contractions, roots, height });
    const refinement = worker.hold(lifetime, 'refine', mesh, hierarchy);
    return { ...open, ...built, ms, mesh, sequence, hierarchy, refinement };
  }

  async #read(
    choice: SourceChoice,
    context: StageContext,
  ): Promise<{ name: string; warnings: string[]; mesh: Handle<NamedMesh> }> {
    const worker = this.#host.worker();
    const { lifetime, signal } = context;
    if ('preset' in choice) {
      const mesh = worker.hold(lifetime, 'preset', choice.preset);
      await mesh.make({ signal });
      return { name: choice.preset, warnings: [], mesh };
    }
    const { result } = await readMeshInWorker(this.#host.source.open(choice, context), context);
    const { name, warnings, mesh, contractions } = result;
    const sequence = contractions?.count ? contractions : undefined;
    return { name, warnings, mesh: worker.hold(lifetime, 'open', { name, mesh, sequence }) };
  }
}
