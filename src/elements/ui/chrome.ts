import { Code, Download, FolderOpen, Maximize2, RotateCcw, SlidersHorizontal } from 'lucide';
import { html, nothing, type TemplateResult } from 'lit';
import { FigureError } from '../../core/errors.js';
import type { Size } from '../../core/geometry/camera.js';
import type { Point } from '../figure/screen-space.js';
import type { Stats } from '../figure/events.js';
import type { FigureHost } from '../figure/host.js';
import type { CopiedTag } from '../figure/output/markup.js';
import { chooseFiles } from '../figure/input-files/file-picker.js';
import type { Exporter } from '../figure/output/output.js';
import { hasWord } from '../figure/settings/settings.js';
import { SlideKeys } from '../figure/interaction/slide-keys.js';
import type { Status } from '../figure/status.js';
import { card } from './card.js';
import { CardLayout } from './card-layout.js';
import { statsList } from './facts.js';
import { panelControls, stripControls, type ControlParts, type SliderRanges } from './figure-controls.js';
import { FocusKeeper } from './focus-keeper.js';
import { pinnedLabels, type PinnedLabel } from './labels.js';
import { legend, type Legend } from './legend.js';
import { errorMessage, notices, progressBar } from './messages.js';
import { placeholder } from './poster.js';
import { SaveMenu, stemOf, type Savable } from './save-menu.js';
import { slotFor } from './slot.js';
import { styled } from './styled.js';
import { toolbar, type Tool } from './toolbar.js';

/** An element's own parts of the interface. Those of the type `unknown` are anything that Lit renders. */
export interface Extras {
  /** Put before the common buttons. Their names must be among the element's `tools`. */
  tools?: Tool[];
  /** Rows at the end of the settings panel. */
  panel?: unknown;
  sliders?: SliderRanges;
  /** Shown under the statistics, such as a plot. */
  stats?: unknown;
  /** What the colours mean, and the scale. They share one card. */
  legends?: (Legend | false | undefined)[];
  /** Cards that stay, such as plots. They take room beside the picture. */
  lasting?: TemplateResult[];
  /** Cards about what was picked, which `cards="none"` leaves out. They float over the picture. */
  cards?: unknown;
  /** Where in the picture those keep clear of. The last click by default. */
  pickedPoint?: Point | null;
  /** Floating cards that the user opened, or that ask something. */
  prompts?: unknown;
  /** Pixels at the foot of the picture that floating cards keep clear of. */
  cardsAbove?: number;
  /** Laid over the whole picture, such as labels. It lets pointer events through. */
  overlay?: unknown;
  /** A strip under the picture, such as a timeline. */
  footer?: unknown;
  /** What saved files are named after, if not the source. */
  fileName?: string;
}

interface ChromeParts extends ControlParts {
  status: Status;
  state(): { awake: boolean; busy: boolean; painted: boolean; size: Size };
  labels(): PinnedLabel[];
  /** Children of the figure to show under it. */
  captions(): Element[];
  extras(): Extras;
  exporters(): Record<string, Exporter>;
  copy(): Promise<CopiedTag>;
  /** `showsSettings` may have changed, and a stage may depend on that. */
  panelToggled(): void;
  resetView(): void;
  openFiles(files: File[], drop?: DragEvent): void;
}

type ChromeHost = FigureHost & Savable & { stats: Stats };
/** What a toolbar button opens. Only one is open at a time. */
type Sheet = 'settings' | 'save';

/** Everything round the picture: toolbar, panels, statistics and messages. */
export class Chrome {
  readonly layout: CardLayout;
  /** Where the user last clicked the picture. */
  clickedPoint: Point | undefined;

  readonly #host: ChromeHost;
  readonly #parts: ChromeParts;
  readonly #saveMenu: SaveMenu;
  #open: Sheet | undefined;
  #opener: HTMLElement | null = null;
  #isDropTarget = false;

  constructor(host: ChromeHost, parts: ChromeParts) {
    this.#host = host;
    this.#parts = parts;
    const fileStem = (): string =>
      stemOf(parts.extras().fileName ?? parts.source.shown.name ?? '') || host.localName;
    this.#saveMenu = new SaveMenu(host, parts.status, fileStem, parts.copy);
    this.layout = new CardLayout(host);
    new FocusKeeper(host);
    new SlideKeys(host);
  }

  /** Whether `controls` leaves room for the tool of this name. */
  offers(name: string): boolean {
    return !this.#host.controls || hasWord(this.#host.controls, name);
  }

  get showsSettings(): boolean {
    return this.#open === 'settings';
  }

  /** For a button outside the toolbar, from which Tab would not lead into the menu. */
  async showSaveMenu(format: string): Promise<void> {
    this.#show('save');
    await this.#host.updateComplete;
    this.#host.renderRoot.querySelector<HTMLElement>(`[data-format="${format}"]`)?.focus();
  }

  /** The colour behind a saved picture: the one asked for, or the one on screen. */
  background(asked?: string): string {
    if (asked && !CSS.supports('color', asked)) {
      throw new FigureError('attribute', `The background "${asked}" is not a CSS colour.`);
    }
    const body = this.#host.renderRoot.querySelector('.body')!;
    return asked || getComputedStyle(body).backgroundColor || this.#host.background || 'white';
  }

  /** The body holds the picture and what lies over or beside it. What a small figure has no room for goes in the tray. */
  render(): TemplateResult {
    const host = this.#host;
    const { status, state, captions } = this.#parts;
    const extras = this.#parts.extras();
    const { isNarrow, isTiny, grows } = this.layout;
    this.layout.pickedPoint = extras.pickedPoint ?? this.clickedPoint;

    const [tools, controls] = [this.#tools(extras.tools ?? []), stripControls(this.#parts, extras.sliders)];
    const top = tools.length > 0 ? html`<div class="top">${toolbar(tools)}${this.#menu()}</div>` : nothing;
    const strip = controls.length > 0 ? html`<div class="strip" part="controls">${controls}</div>` : nothing;
    const beside = [this.#settingsPanel(extras), this.#statistics(extras), ...(extras.lasting ?? [])];
    const docked = [beside, this.#legend(extras)];
    const floating = [host.cards === 'none' ? nothing : extras.cards, extras.prompts];
    const remarks = status.error || host.controls === 'none' ? nothing : notices(status);
    const drag = (event: DragEvent): void => this.#drag(event);
    // The captions take a click's focus. The picture would, and be scrolled to before the button is released.
    return html`<div
      class="figure"
      @keydown=${(event: KeyboardEvent) => this.#closeOnEscape(event)}
      @dragover=${drag}
      @dragleave=${drag}
      @drop=${drag}
    >
      <div
        class="body ${this.#isDropTarget ? 'drop-target' : ''}"
        ${styled({ 'background-color': host.background })}
      >
        <div class="main">
          ${grows ? this.#viewport(extras, nothing, nothing) : this.#viewport(extras, floating, remarks)}
          ${isTiny ? nothing : top}
          <div class="dock ${beside.some((sheet) => sheet !== nothing) ? 'beside' : ''}">
            ${isNarrow ? nothing : docked}
          </div>
          ${state().busy || this.#saveMenu.busy ? progressBar(status.progress) : nothing}
        </div>
        ${grows ? nothing : strip} ${extras.footer}
      </div>
      <div class="tray ${grows ? '' : 'bounded'}" part="tray">
        ${isTiny ? top : nothing} ${grows ? strip : nothing}
        ${captions().length > 0 ? html`<div class="captions" tabindex="-1">${slotFor(captions())}</div>` : nothing}
        ${grows ? floating : nothing} ${isNarrow ? docked : nothing} ${grows ? remarks : nothing}
      </div>
    </div>`;
  }

  /** The picture, with all that lies over it but the toolbar. */
  #viewport({ overlay, cardsAbove = 0 }: Extras, cards: unknown, remarks: unknown): TemplateResult {
    const host = this.#host;
    const { source, status, state, labels } = this.#parts;
    const { awake, painted, size } = state();
    const isMissing = !painted && !host.poster && !status.error;
    return html`<div class="viewport" ${styled({ '--aspect': String(size.width / size.height) })}>
      <div
        class="picture"
        part="picture"
        tabindex="0"
        role="img"
        aria-label=${host.alt || 'Interactive 3D figure'}
      ></div>
      ${painted ? nothing : placeholder(awake ? host.poster : '', host.alt, source.children)}
      ${isMissing ? html`<p class="unprinted">This figure was not ready. Print again to include it.</p>` : nothing}
      <div class="overlay">
        ${pinnedLabels(labels(), size, host.renderRoot.querySelector('.body'), host)}${overlay}
      </div>
      <div class="bottom" ${styled({ 'margin-bottom': `${cardsAbove}px` })}>
        <div class="cards">${cards}</div>
        ${status.error ? errorMessage(status.error, painted ? status : undefined) : remarks}
      </div>
    </div>`;
  }

  /** It has its room from the start, so that the first picture is made at the right size. */
  #statistics({ stats }: Extras): TemplateResult | typeof nothing {
    if (!hasWord(this.#host.show, 'stats')) return nothing;
    const content = this.#parts.state().painted ? [statsList(this.#host.stats), stats] : nothing;
    return card(content, { title: 'Statistics', part: 'stats' });
  }

  #legend({ legends = [] }: Extras): TemplateResult | typeof nothing {
    const parts = legends.flatMap((each) => (each ? legend(each) : []));
    if (parts.length === 0) return nothing;
    return card(html`<div class="legend-parts">${parts}</div>`, { name: 'Legend', part: 'legend' });
  }

  #tools(own: Tool[]): Tool[] {
    const opener = (sheet: Sheet): Pick<Tool, 'expanded' | 'run'> => ({
      expanded: this.#open === sheet,
      run: () => this.#show(this.#open === sheet ? undefined : sheet),
    });
    const tools: Tool[] = [
      ...own,
      { name: 'reset', label: 'Reset the view', icon: RotateCcw, run: this.#parts.resetView },
      { name: 'open', label: 'Open a file', icon: FolderOpen, run: () => chooseFiles(this.#parts.openFiles) },
      this.offers('save')
        ? { name: 'save', label: 'Save or copy', icon: Download, ...opener('save') }
        : { name: 'copy', label: 'Copy as HTML', icon: Code, ...opener('save') },
      { name: 'settings', label: 'Settings', icon: SlidersHorizontal, ...opener('settings') },
    ];
    if (document.fullscreenEnabled) {
      const run = (): void =>
        void (this.#host.matches(':fullscreen') ? document.exitFullscreen() : this.#host.requestFullscreen());
      tools.push({ name: 'fullscreen', label: 'Full screen', icon: Maximize2, run });
    }
    return tools.filter(({ name }) => this.offers(name));
  }

  #menu(): TemplateResult | typeof nothing {
    if (this.#open !== 'save' || !(this.offers('save') || this.offers('copy'))) return nothing;
    const exporters = this.offers('save') ? this.#parts.exporters() : undefined;
    return html`<div class="panel menu sheet" part="panel" role="group" aria-label="Save or copy">
      ${this.#saveMenu.render(exporters, this.offers('copy'), this.#parts.state().size)}
    </div>`;
  }

  #settingsPanel({ sliders, panel }: Extras): TemplateResult | typeof nothing {
    if (this.#open !== 'settings' || !this.offers('settings')) return nothing;
    return html`<div class="panel sheet" part="panel" role="group" aria-label="Settings">
      ${panelControls(this.#parts, sliders)}${panel}
    </div>`;
  }

  #show(sheet: Sheet | undefined): void {
    this.#open = sheet;
    this.#opener = this.#host.shadowRoot?.activeElement as HTMLElement | null;
    this.#saveMenu.forgetText();
    this.#host.requestUpdate();
    this.#parts.panelToggled();
  }

  #closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !this.#open) return;
    this.#opener?.focus();
    this.#show(undefined);
    event.stopPropagation();
  }

  #drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    this.#isDropTarget = event.type === 'dragover';
    this.#host.requestUpdate();
    const files = [...event.dataTransfer.files];
    if (event.type === 'drop' && files.length > 0) this.#parts.openFiles(files, event);
  }
}
