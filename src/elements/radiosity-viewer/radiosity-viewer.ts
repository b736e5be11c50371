import { html, nothing, type CSSResultGroup } from 'lit';
import type { Size } from '../../core/geometry/camera.js';
import type { World } from '../figure/camera/camera-rig.js';
import { emit, type Stats } from '../figure/events.js';
import { figureWith } from '../figure/figure.js';
import type { Pointer } from '../figure/interaction/input.js';
import type { Markup } from '../figure/output/markup.js';
import type { FileLocation } from '../figure/input-files/opened-source.js';
import type { Exporter } from '../figure/output/output.js';
import { readInWorker } from '../figure/input-files/reader.js';
import type { WorkerScript } from '../figure/stages/workers.js';
import type { SettingValue } from '../figure/settings/settings.js';
import type { CameraControls } from '../figure/camera/camera-controls.js';
import { Navigation, walkerStyles } from '../radiosity/navigation.js';
import { createRoomRenderer, type RoomPicture } from '../radiosity/renderer.js';
import { RoomLoader } from '../radiosity/room-loader.js';
import { RoomView, type ShownRoom } from '../radiosity/room-view.js';
import type { Extras } from '../ui/chrome.js';
import { figureStyles } from '../ui/styles.js';
import { settings } from './settings.js';

const script: WorkerScript = () => import('#workers/litroom');

/** Shows a room that was lit and saved earlier. It holds no solver. */
export class RadiosityViewer extends figureWith(settings)<RoomPicture> {
  static override styles: CSSResultGroup = [figureStyles, walkerStyles];

  protected readonly createRenderer = createRoomRenderer;
  protected override readonly optionalExtensions = ['EXT_texture_filter_anisotropic'];

  readonly #loader = new RoomLoader(this, {
    source: this.source,
    settings: this.settings,
    surveyor: script,
    // It has no presets.
    read: (choice, context) =>
      readInWorker(script, this.source.open(choice as FileLocation, context), context),
  });
  readonly #view = new RoomView(this, {
    pipeline: this.pipeline,
    shown: () => this.#shown,
    view: () => this.rig.view(this.visibility.size),
    picked: (facts) => emit(this, 'cg-pick', facts ?? null),
  });
  readonly #navigation = new Navigation(this, {
    pipeline: this.pipeline,
    loader: this.#loader,
    rig: this.rig,
    size: () => this.visibility.size,
    shown: () => this.#shown,
    changeByUser: (name, value) => this.changeByUser(name, value),
  });

  constructor() {
    super();
    this.stage({
      inputs: () => this.#loader.inputs(),
      run: async (inputs, context) => {
        await this.#loader.run(inputs, context);
        const loaded = this.#loader.last!;
        if (loaded.choice !== this.source.shown.choice)
          this.loaded(this.#view.loadDetail(loaded, loaded.warnings));
      },
    });
  }

  get stats(): Stats<'patches' | 'elements' | 'shots' | 'unshot'> {
    return { ...this.#view.counts, ms: { read: this.#loader.last?.ms ?? 0 } };
  }

  protected world(): World | undefined {
    return this.#view.world;
  }

  protected picture(size: Size): RoomPicture | undefined {
    return this.#view.picture(this.rig.view(size));
  }

  protected override exporters(): Record<string, Exporter> {
    return this.#view.exporters(false);
  }

  protected override cameraControls(): CameraControls {
    return this.#navigation.walker?.cameraControls ?? super.cameraControls();
  }

  protected override handleKey(event: KeyboardEvent): boolean {
    return this.#navigation.handleKey(event);
  }

  protected override pick(pointer: Pointer): void {
    this.#view.pick(pointer);
  }

  protected override changeByUser(name: string, value: SettingValue): void {
    super.changeByUser(name, value);
    this.#loader.fileSettings.changedByUser(name);
    if (name === 'navigation') this.#navigation.startAfresh();
  }

  protected override extras(): Extras {
    if (!this.#shown) {
      const isEmpty = !this.source.choice && !this.alt && !this.poster;
      return {
        overlay: isEmpty ? html`<p class="alt">Drop a room here that was saved as JSON.</p>` : nothing,
      };
    }
    const pad = this.#navigation.walker?.pad();
    return {
      tools: [this.#navigation.tool],
      sliders: this.#view.sliders,
      overlay: this.chrome.offers('walk') ? pad : nothing,
    };
  }

  protected override async completeMarkup(markup: Markup): Promise<Markup> {
    return { ...markup, stated: this.#loader.overridden };
  }

  get #shown(): ShownRoom | undefined {
    const loaded = this.#loader.last;
    return (
      loaded && {
        room: loaded.file.saved!,
        drawing: loaded.file.drawing!,
        loaded,
        settings: loaded.file.settings,
      }
    );
  }
}
