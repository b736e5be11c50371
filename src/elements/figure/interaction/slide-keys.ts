import type { LitElement, ReactiveController } from 'lit';
import { deckOf, isOnAnotherSlide, onSlideChange } from '../deck.js';

/** The keys that each kind of control uses. Any other is left to the page, which may be a slide deck. */
const OWN_KEYS: [selector: string, keys: RegExp][] = [
  ['[type="range"]', /^(Arrow.*|Home|End)$/],
  ['button, summary, [type="checkbox"], [type="color"]', /^( |Enter)$/],
  ['input, select, textarea', /^(?!Tab$)/],
];

/** Shares the keyboard between a figure's controls and a slide deck round it. */
export class SlideKeys implements ReactiveController {
  readonly #host: LitElement;
  #listening: AbortController | undefined;
  #isByPointer = false;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    const { signal } = (this.#listening = new AbortController());
    const root = this.#host.renderRoot;
    root.addEventListener('pointerdown', () => (this.#isByPointer = true), { signal, capture: true });
    root.addEventListener('keydown', () => (this.#isByPointer = false), { signal, capture: true });
    root.addEventListener('keydown', (event) => this.#key(event as KeyboardEvent), { signal });
    root.addEventListener(
      'click',
      (event) => this.#used(event, 'button, summary, [type="range"], [type="checkbox"]'),
      {
        signal,
      },
    );
    root.addEventListener('change', (event) => this.#used(event, 'select, [type="range"]'), { signal });
    onSlideChange(() => isOnAnotherSlide(this.#host) && this.#release(), signal);
  }

  hostDisconnected(): void {
    this.#listening?.abort();
  }

  #key(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.key === 'Escape') {
      // In a deck Escape would also open the overview.
      if (deckOf(this.#host)) event.stopPropagation();
      this.#release();
    } else if (OWN_KEYS.find(([selector]) => target.matches(selector))?.[1].test(event.key)) {
      event.stopPropagation();
    }
  }

  /** A presenter who has clicked a control expects the next key to turn the slide. */
  #used(event: Event, selector: string): void {
    const isControl = event.composedPath().some((node) => node instanceof Element && node.matches(selector));
    if (isControl && this.#isByPointer && deckOf(this.#host)) this.#release();
  }

  #release(): void {
    (this.#host.shadowRoot!.activeElement as HTMLElement | null)?.blur();
  }
}
