/**
 * A checked result beside ours. This module and its worker load on first use. The classic script bundles them
 * alone, so whatever has state that all figures share comes from the host, and is never imported.
 */
import { html, nothing, type TemplateResult } from 'lit';
import type { Regl } from 'regl';
import type { Finding, Verdict, Where } from '../../core/checking/verdict.js';
import { boxCenter } from '../../core/geometry/bounds.js';
import { pixelRay, type Size, type View } from '../../core/geometry/camera.js';
import { DEFAULT_FOV } from '../../core/geometry/camera/framing.js';
import { subtract, toRadians } from '../../core/geometry/vector.js';
import type { PaneContents } from '../../workers/compare/comparer.js';
import { orbitControls, type CameraControls } from '../figure/camera/camera-controls.js';
import type { Point } from '../figure/screen-space.js';
import { CameraRig, type World } from '../figure/camera/camera-rig.js';
import type { Content } from '../figure/content.js';
import { emit } from '../figure/events.js';
import { pictureBox } from '../figure/host.js';
import type { Markup } from '../figure/output/markup.js';
import { attributeName } from '../figure/settings/settings.js';
import type { Stage, TaskContext } from '../figure/stages/stage.js';
import type { SelfDrawnPicture } from '../figure/drawing/renderer.js';
import type { workerPool } from '../figure/stages/workers.js';
import type { Extras } from '../ui/chrome.js';
import { settingControl } from '../ui/setting-control.js';
import { inspectionCard, verdictCard } from './cards.js';
import { CheckedFile, GIVEN_SETTINGS, type Checked } from './checked-file.js';
import { widenedToPane, layOutPanes, paneAt, type ComparisonPane } from './panes.js';
import { ComparisonRenderer } from './renderer.js';
import { comparisonStyles } from './styles.js';
import type { ComparisonHost, PlaceCard } from './subject.js';

/** What is on screen: a checked file, as a whole or at one place. */
interface Display extends PaneContents {
  checked: Checked;
  where?: Where;
  finding?: Finding;
  placeCard?: PlaceCard;
}

/** From this far, a picture that is a unit high fills the view. */
const PICTURE_DISTANCE = 0.5 / Math.tan(toRadians(DEFAULT_FOV) / 2);

const renderers = new WeakMap<Regl, ComparisonRenderer>();

export class Comparison implements Content<never> {
  readonly #host: ComparisonHost;
  readonly #file: CheckedFile;
  readonly #rig: CameraRig;
  readonly #stage: Stage<Display | undefined>;
  /** A place that the user clicked, which is shown while there is no `finding`. */
  #picked: { checked: Checked; where: Where } | undefined;

  constructor(host: ComparisonHost, createPool: typeof workerPool) {
    this.#host = host;
    this.#file = new CheckedFile(host, createPool);
    this.#rig = new CameraRig(host, host.settings, 'compareCamera', (size) => this.#world(size));
    this.#rig.authored = this.#rig.text;
    host.rigs.push(this.#rig);
    host.addController({ hostUpdate: () => this.#adoptStyles() });
    host.settings.listen(({ name }) => {
      if (name !== 'finding') return;
      this.#picked = undefined;
      host.changed();
    });
    this.#stage = host.stage({
      inputs: () => {
        const checked = this.#file.current;
        const finding = checked?.verdict.findings[Number(host.settings.values.finding) - 1];
        return [checked, finding, this.#picked?.checked === checked ? this.#picked?.where : undefined];
      },
      run: ([checked, finding, picked], context) =>
        checked && this.#show(checked, finding, finding?.where ?? picked, context),
    });
  }

  /** Undefined unless a comparison is on show. */
  get verdict(): Verdict | undefined {
    return this.#display?.checked.verdict;
  }

  takeFiles(files: File[]): void {
    this.#file.open(files);
  }

  completeMarkup(markup: Markup): Promise<Markup> {
    return this.#file.addTo(markup);
  }

  picture(size: Size): SelfDrawnPicture {
    const { drawings, inspection, checked } = this.#display!;
    const panes = this.#panes(size);
    const mark = inspection?.point && subtract(inspection.point, checked.origin);
    const picture = { drawings, panes, view: this.#view(panes[0]), mark };
    return (regl, frame) => {
      if (!renderers.has(regl)) renderers.set(regl, new ComparisonRenderer(regl));
      renderers.get(regl)!.draw(picture, frame);
    };
  }

  cameraControls(at: Point = { x: 0, y: 0 }): CameraControls {
    const controls = orbitControls(this.#rig, paneAt(this.#panes(this.#host.visibility.size), at).inner);
    return this.#display!.checked.isFlat ? { ...controls, turn: controls.pan } : controls;
  }

  async pick({ x, y }: Point): Promise<void> {
    const { checked, where: current, finding } = this.#display!;
    const pane = paneAt(this.#panes(this.#host.visibility.size), { x, y });
    const ray = pixelRay(this.#view(pane), x - pane.x, y - pane.y);
    const where = await checked.comparer.run({}, 'pick', ray, pane.name, current);
    if (checked !== this.#display?.checked) return;
    if (finding) this.#select(undefined);
    this.#picked = where && { checked, where };
    this.#host.changed();
    emit(this.#host, 'cg-pick', where ? { ...where } : null);
  }

  handleKey({ key }: KeyboardEvent): boolean {
    if (key !== 'Escape' || !this.#display!.where) return false;
    this.#select(undefined);
    return true;
  }

  extras(): Extras {
    const { checked, finding, legends } = this.#display!;
    const { chrome, cards } = this.#host;
    const verdict = verdictCard(checked, {
      selected: finding,
      select: (number) => this.#select(number),
      close: chrome.offers('compare') ? () => this.#close() : undefined,
      given: chrome.offers('settings') ? this.#givenControls(checked) : [],
    });
    const inspection = cards === 'none' ? [] : this.#inspectionCards();
    const common = { legends, fileName: checked.name };
    if (chrome.layout.isNarrow) return { ...common, lasting: [verdict, ...inspection] };
    const hint = html`<p class="click-hint"><small>${checked.hint}</small></p>`;
    const place = inspection.length > 0 ? inspection.map((card) => html`<div>${card}</div>`) : hint;
    const footer = html`<div class="comparison" part="comparison">
      <div>${verdict}</div>
      ${cards === 'none' ? nothing : html`<div class="place" aria-live="polite">${place}</div>`}
    </div>`;
    return { ...common, footer };
  }

  get #display(): Display | undefined {
    return this.#file.current && this.#stage.value;
  }

  /** On paper they change the figure's size, so they go with the comparison. */
  #adoptStyles(): void {
    const [sheets, own] = [this.#host.shadowRoot!.adoptedStyleSheets, comparisonStyles.styleSheet!];
    const at = sheets.indexOf(own);
    if (this.#display && at < 0) sheets.push(own);
    else if (!this.#display && at >= 0) sheets.splice(at, 1);
  }

  async #show(
    checked: Checked,
    finding: Finding | undefined,
    where: Where | undefined,
    { signal, progress }: TaskContext,
  ): Promise<Display> {
    const shown = await checked.comparer.run({ signal }, 'show', where);
    const place = shown.inspection?.forElement as never;
    const placeCard = place ? await checked.subject.inspect?.(place, { signal, progress }) : undefined;
    return { ...shown, checked, finding, where, placeCard };
  }

  /** The panes are first seen as the element shows its model, unless the comparer frames them itself. */
  #world(size: Size): World | undefined {
    if (!this.#display) return undefined;
    const { origin, box, framing, isFlat, ignoresCamera } = this.#display.checked;
    if (isFlat)
      return {
        origin,
        box,
        camera: { eye: [0, 0, PICTURE_DISTANCE], target: boxCenter(box), fov: DEFAULT_FOV },
      };
    const { rig } = this.#host;
    const isFramed = framing && (ignoresCamera || !rig.text);
    return { origin, box, framing, camera: isFramed ? undefined : rig.camera(size) };
  }

  #panes(size: Size): ComparisonPane[] {
    const { width, height } = this.#display!.checked.size ?? { width: 1, height: 1 };
    return layOutPanes(size, width / height);
  }

  #view(pane: ComparisonPane): View {
    return widenedToPane(this.#rig.view(pane.inner)!, pane);
  }

  /** Both sets of numbers, and then the element's own card about the place. */
  #inspectionCards(): TemplateResult[] {
    const { inspection, finding, placeCard } = this.#display!;
    const close = (): void => {
      pictureBox(this.#host)?.focus({ preventScroll: true });
      this.#select(undefined);
    };
    const shown = inspection ?? (finding?.values && { title: 'This finding', rows: [] });
    if (!shown) return [];
    const own = placeCard?.({ changed: () => this.#host.requestUpdate(), close });
    const card = inspectionCard(shown, finding?.values, close);
    return own ? [card, html`<small>In ours, at this place:</small>${own}`] : [card];
  }

  #givenControls({ subject }: Checked): TemplateResult[] {
    const { declared, values } = this.#host.settings;
    return GIVEN_SETTINGS[subject.kind].map((name) =>
      settingControl(declared[name], values[name], (value) => this.#host.changeByUser(name, value), {
        name: attributeName(name),
        canBeAutomatic: declared[name].default === undefined,
      }),
    );
  }

  #select(finding: number | undefined): void {
    this.#host.changeByUser('finding', finding);
  }

  #close(): void {
    pictureBox(this.#host)?.focus({ preventScroll: true });
    this.#host.changeByUser('compare', '');
    this.#file.close();
  }
}
