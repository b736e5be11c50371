import { FigureError } from '../../core/errors.js';
import type { Layer } from '../../core/heightfield/map/layer.js';
import type { FileLocation, OpenedSource } from '../figure/input-files/opened-source.js';
import type { SourceChoice } from '../figure/input-files/source.js';
import type { Stage, StageContext } from '../figure/stages/stage.js';
import type { FileSettings } from './file-settings.js';
import type { TraceHost } from './host.js';

export type LayerName = 'drape' | 'overlay' | 'scene';

export interface LayerSpec<Base, Content> {
  name: LayerName;
  /** What the layer is laid on, and so is read again for. Undefined while that is on its way. */
  base(): Base | undefined;
  read(source: OpenedSource, base: Base, context: StageContext): Promise<Layer<Content>>;
}

export interface ShownLayer<Content> extends Layer<Content> {
  location: FileLocation;
}

/** A file that goes with the terrain. It comes from its attribute, or from the user. */
export class LayerInput<Base, Content> {
  readonly name: LayerName;
  /** Files that the user opened. They outrank the attribute until that is set again. */
  opened: { files: File[] } | undefined;
  /** The source that was chosen when they were opened. */
  openedWith: SourceChoice | undefined;
  /** It was meant for an earlier terrain, so it goes without an error unless it has a place on this one. */
  isLeftOver = false;
  /** Why the last reading failed, if it did. */
  failure: unknown;

  readonly #host: TraceHost;
  readonly #fileSettings: FileSettings;
  readonly #stage: Stage<(ShownLayer<Content> & { base: Base }) | undefined>;

  constructor(host: TraceHost, fileSettings: FileSettings, spec: LayerSpec<Base, Content>) {
    this.name = spec.name;
    this.#host = host;
    this.#fileSettings = fileSettings;
    this.#stage = host.stage({
      inputs: () => {
        const [location, base] = [this.wanted, spec.base()];
        return location ? base && [location, base] : [];
      },
      run: async ([location, base], context) => {
        this.failure = undefined;
        if (!location || !base) return undefined;
        try {
          const layer = await spec.read(host.source.open(location, context), base, context);
          context.signal.throwIfAborted();
          if (this.isLeftOver && layer.isStretched) return void this.remove();
          if (layer.warnings.length > 0)
            host.status.notify(...new Set([...host.status.notices, ...layer.warnings]));
          return { ...layer, location, base };
        } catch (thrown) {
          if (this.isLeftOver && thrown instanceof FigureError && !context.signal.aborted)
            return void this.remove();
          throw (this.failure = thrown);
        }
      },
    });
    host.settings.listen(({ name }) => {
      if (name === this.name) this.open(undefined);
    });
  }

  get wanted(): FileLocation | undefined {
    const url = this.#host.values[this.name];
    return this.opened ?? (url ? this.#host.source.locate(url) : undefined);
  }

  get isReading(): boolean {
    return this.#stage.busy && !!this.wanted;
  }

  /** The last one that was read, if it lies on `base`. */
  shownOn(base: Base | undefined): ShownLayer<Content> | undefined {
    const { value } = this.#stage;
    return this.wanted && value?.base === base ? value : undefined;
  }

  open(files: File[] | undefined): void {
    const hadFiles = !!this.opened;
    this.opened = files && { files };
    this.openedWith = files && this.#host.source.choice;
    this.isLeftOver = false;
    if (files || hadFiles) this.#host.changed();
  }

  remove(): void {
    this.#fileSettings.clear(this.name);
  }
}
