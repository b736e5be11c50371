import type { LitElement, ReactiveController } from 'lit';
import type { Size } from '../../core/geometry/camera.js';
import type { Point } from '../figure/screen-space.js';
import { SIZE_WHEN_HIDDEN } from '../figure/host.js';
import { overlap } from './label-layout.js';

/** In a narrower figure, cards and the settings go under the picture. In CSS pixels. */
const NARROW = 480;
/** In a narrower one, the toolbar does too. */
const TINY = 300;
/** Left clear round a picked point. */
const CLEARANCE = 24;
/** In the order in which floating cards try them. */
const CORNERS = ['bottom left', 'bottom right', 'top left', 'top right'];

/** Makes room for the tray under a figure, and keeps floating cards off the point that was picked. */
export class CardLayout implements ReactiveController {
  /** In the picture's CSS pixels. */
  pickedPoint: Point | null | undefined;

  readonly #host: LitElement;
  /** Only a style sheet can size the element without touching the page's own attributes. */
  #sheet: CSSStyleSheet | undefined;
  #rules = '';
  #trayHeight = 0;
  #trayObserver: ResizeObserver | undefined;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
  }

  get isNarrow(): boolean {
    return this.bodySize.width < NARROW;
  }

  get isTiny(): boolean {
    return this.bodySize.width < TINY;
  }

  /** Whether the tray adds to the figure's height, and so leaves the picture alone. One that fills its window cannot. */
  get grows(): boolean {
    const fillsWindow = Math.abs(this.#host.offsetHeight - innerHeight) <= 1 && !this.#hasGrown;
    return this.isNarrow && !fillsWindow && !this.#host.matches(':fullscreen');
  }

  /** The size that the page gives the figure, which is without a tray that it has grown by. */
  get bodySize(): Size {
    const { clientWidth: width, clientHeight: height } = this.#host;
    const added = this.#hasGrown ? this.#trayHeight : 0;
    return width > 0 ? { width, height: height - added } : SIZE_WHEN_HIDDEN;
  }

  hostUpdated(): void {
    this.#fitTray();
    this.#placeCards();
    if (this.#trayObserver || !this.#host.isConnected) return;
    // A card was folded, say. Resizing from within the callback would be reported as a loop.
    this.#trayObserver = new ResizeObserver(() => requestAnimationFrame(() => this.#fitTray()));
    this.#trayObserver.observe(this.#find('.tray')!);
  }

  hostDisconnected(): void {
    this.#trayObserver?.disconnect();
    this.#trayObserver = undefined;
  }

  /** The rules in force have added the tray to the figure's height. */
  get #hasGrown(): boolean {
    return this.#rules.includes('content-box');
  }

  #find(selector: string): HTMLElement | null {
    return this.#host.renderRoot.querySelector(selector);
  }

  #fitTray(): void {
    const tray = this.#find('.tray')!;
    if (matchMedia('print').matches || (!tray.firstElementChild && !this.#rules)) return;
    const { width, height } = this.bodySize;
    const trayHeight = tray.offsetHeight;
    // A page's own reset of padding must not win.
    const growth = `box-sizing: content-box !important; padding-bottom: ${trayHeight}px !important;`;
    const rules =
      trayHeight > 0
        ? `:host { ${this.grows ? growth : ''} }
          .body { height: calc(100% - ${trayHeight}px); }
          @media print {
            :host { height: auto !important; aspect-ratio: auto !important; padding-bottom: 0 !important; }
            .figure { position: relative; }
            .body { height: auto; aspect-ratio: ${width} / ${this.grows ? height : height - trayHeight}; }
          }`
        : '';
    this.#trayHeight = trayHeight;
    if (rules === this.#rules) return;
    if (!this.#sheet) this.#host.shadowRoot!.adoptedStyleSheets.push((this.#sheet = new CSSStyleSheet()));
    this.#sheet.replaceSync((this.#rules = rules));
  }

  #placeCards(): void {
    const cards = this.#find('.bottom > .cards')!;
    if (!cards.firstElementChild) return;
    const area = cards.parentElement!;
    Object.assign(cards.style, { maxWidth: '', maxHeight: '' });
    cards.dataset.corner = CORNERS[0];
    if (!this.pickedPoint) return;
    const [x, y] = [this.pickedPoint.x - area.offsetLeft, this.pickedPoint.y - area.offsetTop];
    const clear = { x: x - CLEARANCE, y: y - CLEARANCE, width: 2 * CLEARANCE, height: 2 * CLEARANCE };
    for (const corner of CORNERS) {
      cards.dataset.corner = corner;
      const { offsetLeft, offsetTop, offsetWidth: width, offsetHeight: height } = cards;
      if (!overlap({ x: offsetLeft, y: offsetTop, width, height }, clear)) return;
    }
    // The cards are too large for any corner, so they scroll within the largest part that the point leaves.
    const { offsetWidth: width, offsetHeight: height } = area;
    cards.dataset.corner = `${y > height / 2 ? 'top' : 'bottom'} ${x > width / 2 ? 'left' : 'right'}`;
    const [across, down] = [Math.max(x, width - x) - CLEARANCE, Math.max(y, height - y) - CLEARANCE];
    if (across / cards.offsetWidth > down / cards.offsetHeight) cards.style.maxWidth = `${across}px`;
    else cards.style.maxHeight = `${down}px`;
  }
}
