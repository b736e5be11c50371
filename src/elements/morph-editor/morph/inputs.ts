import type { Side } from '../../../core/animation/animation.js';
import { isPrimitiveName } from '../../../core/geometry/shapes/primitive-names.js';
import type { FittedSolid } from '../../../workers/morph-service.js';
import { encodeInlineFile } from '../../figure/input-files/inline-files.js';
import type { Markup } from '../../figure/output/markup.js';
import { readMeshInWorker } from '../../figure/input-files/mesh-input.js';
import type { FileLocation } from '../../figure/input-files/opened-source.js';
import type { SourceChoice } from '../../figure/input-files/source.js';
import type { Stage, TaskContext } from '../../figure/stages/stage.js';
import type { ModeHost } from '../mode.js';

export const isDocumentName = (name: string): boolean => /\.json(\.gz)?$/i.test(name);

interface Loaded {
  solid: FittedSolid;
  /** A primitive's name, or where the file was. */
  input: string | FileLocation;
}

/** One of the morph's two shapes: its attribute, or whatever was given for it more recently. */
export class ShapeInput {
  readonly #host: ModeHost;
  readonly #side: Side;
  readonly #stage: Stage<Loaded | undefined>;
  /** Files that the user gave. They count until the source is another than the one that they were dropped `over`. */
  #dropped: { files: File[]; over: SourceChoice | undefined } | undefined;
  /** A source that `from` was set after. */
  #outranked: SourceChoice | undefined;

  constructor(host: ModeHost, side: Side) {
    this.#host = host;
    this.#side = side;
    host.settings.listen(({ name }) => {
      if (name !== side) return;
      this.#dropped = undefined;
      this.#outranked = this.#source;
      host.changed();
    });
    this.#stage = host.stage({
      inputs: () => [this.#input, typeof this.#input === 'string' && host.element.up],
      run: ([input], context) => this.#load(input, context),
    });
  }

  /** The last shape that loaded. */
  get solid(): FittedSolid | undefined {
    return this.#stage.value?.solid;
  }

  get busy(): boolean {
    return this.#stage.busy;
  }

  open(files: File[]): void {
    this.#dropped = { files, over: this.#source };
    this.#host.changed();
  }

  /** Names the shape that is shown in a copied tag. Files that the user gave go inline. */
  async addTo({ values, files }: Markup): Promise<Markup> {
    const { input = this.#input, solid } = this.#stage.value ?? {};
    if (typeof input === 'string' || 'url' in input) {
      return { values: { ...values, [this.#side]: typeof input === 'string' ? input : input.url }, files };
    }
    // The two sides may well have files of one name.
    const added = await Promise.all(
      input.files.map((file) => encodeInlineFile(`${this.#side}/${file.name}`, file)),
    );
    const main = added.find(({ name }) => name === `${this.#side}/${solid?.name}`) ?? added[0];
    const others = files.filter(({ name }) => !added.some((file) => file.name === name));
    return { values: { ...values, [this.#side]: main.name }, files: [...others, ...added] };
  }

  /** `src`, `load()` and an inline child give shape A. */
  get #source(): SourceChoice | undefined {
    return this.#side === 'from' ? this.#host.choice() : undefined;
  }

  get #input(): string | FileLocation {
    const source = this.#source;
    if (this.#dropped && this.#dropped.over === source) return this.#dropped;
    if (source && !('preset' in source) && source !== this.#outranked) return source;
    const text = this.#host.element[this.#side];
    const name = text.toLowerCase();
    return isPrimitiveName(name) ? name : this.#host.source.locate(text);
  }

  async #load(input: string | FileLocation, context: TaskContext): Promise<Loaded | undefined> {
    const { workers, source, element, claim } = this.#host;
    if (typeof input === 'string') {
      return isPrimitiveName(input)
        ? { input, solid: await workers.first.run(context, 'primitive', input, element.up) }
        : undefined;
    }
    const opened = source.open(input, context);
    if (isDocumentName(opened.name) && this.#side === 'from') {
      // A saved document brings its own mode.
      const mode = await (await import('../editing/read-file.js')).modeOfDocument(opened, context);
      context.signal.throwIfAborted();
      if (mode) {
        if (input === this.#dropped) source.load(this.#dropped.files);
        this.#dropped = undefined;
        this.#outranked = this.#source;
        element.mode = mode;
        return this.#stage.value;
      }
    }
    const { name, mesh, warnings } = (await readMeshInWorker(opened, context, { materials: false })).result;
    const solid = await workers.first.run(context, 'solid', name, {
      positions: mesh.positions,
      triangles: mesh.triangles,
    });
    if (input === this.#source) claim(input);
    return { input, solid: { ...solid, warnings: [...warnings, ...solid.warnings] } };
  }
}
