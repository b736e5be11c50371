import { html, type ReactiveController, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { prefersReducedMotion } from '../figure/host.js';
import type { SettingStore } from '../figure/settings/setting-store.js';
import { playTool, toolButton } from '../ui/toolbar.js';
import type { MorphElement } from './mode.js';

interface PlaybackParts {
  settings: SettingStore;
  /** The mode's own length. Undefined until there is something to play. */
  seconds(): number | undefined;
  setPlayback(advance: ((seconds: number) => void) | undefined): void;
  changed(): void;
  changeByUser(name: string, value: number): void;
}

/** The frames of a video, and of `step()`. A GIF's delays are hundredths of a second, which this divides. */
export const FRAMES_PER_SECOND = 25;

/** Moves `t` with the clock. */
export class Playback implements ReactiveController {
  readonly #element: MorphElement;
  readonly #parts: PlaybackParts;
  #isWanted = false;
  #isTicking = false;
  #hasAutoplayed = false;
  /** Where playing starts, if not at `t`. The default `t` is only there to make a good first picture. */
  #playFrom: number | undefined = 0;
  #direction = 1;

  constructor(element: MorphElement, parts: PlaybackParts) {
    this.#element = element;
    this.#parts = parts;
    element.addController(this);
    parts.settings.listen(({ name, previous }) => {
      if (name === 't') this.#playFrom = undefined;
      if (name !== 'autoplay' || previous === element.autoplay) return;
      this.#hasAutoplayed = false;
      if (!element.autoplay) this.halt();
    });
  }

  get playing(): boolean {
    return this.#isWanted && !this.#element.paused;
  }

  /** The time that t takes from 0 to 1. */
  get seconds(): number {
    return this.#element.duration ?? (this.#parts.seconds() || 1);
  }

  /** A looping morph runs back again, since its end is not its start. */
  get bounces(): boolean {
    return this.#element.loop && this.#element.mode === 'morph';
  }

  start(): void {
    this.#element.t = this.#playFrom ?? (this.#element.t === 1 && !this.bounces ? 0 : this.#element.t);
    this.#isWanted = true;
    this.#parts.changed();
  }

  halt(): void {
    if (!this.#isWanted) return;
    this.#isWanted = false;
    this.#parts.changed();
  }

  /** Stops, and goes to t on the user's behalf. Playing will start from `playFrom`, if there is one. */
  seek(t: number, playFrom?: number): void {
    this.halt();
    if (t !== this.#element.t) this.#parts.changeByUser('t', t);
    else this.#element.t = t;
    this.#playFrom = playFrom;
  }

  advance(seconds: number): void {
    const element = this.#element;
    if (!this.bounces) this.#direction = 1;
    const t = element.t + (this.#direction * seconds) / this.seconds;
    if (t >= 0 && t <= 1) {
      element.t = t;
    } else if (this.bounces) {
      this.#direction *= -1;
      element.t = t > 1 ? Math.max(0, 2 - t) : Math.min(1, -t);
    } else {
      element.t = element.loop ? t % 1 : 1;
      if (!element.loop) this.halt();
    }
  }

  hostUpdate(): void {
    const isReady = this.#parts.seconds() !== undefined;
    if (isReady && this.#element.autoplay && !this.#element.paused && !this.#hasAutoplayed) {
      this.#hasAutoplayed = true;
      if (!prefersReducedMotion()) this.start();
    }
    if (this.#isTicking === (isReady && this.playing)) return;
    this.#isTicking = !this.#isTicking;
    this.#parts.setPlayback(this.#isTicking ? (seconds) => this.playing && this.advance(seconds) : undefined);
  }

  /** The play button and the scrubber, with `readout` after them. */
  controls(readout: string): TemplateResult {
    return html`<span class="player">
      ${toolButton(playTool(this.#element, this.playing))}
      <input
        type="range"
        class="scrubber"
        max="1"
        step="0.005"
        aria-label="Time"
        aria-valuetext=${readout}
        .value=${live(String(this.#element.t))}
        @input=${(event: Event) => this.seek((event.target as HTMLInputElement).valueAsNumber)}
      />
      <span class="readout" aria-hidden="true">${readout}</span>
    </span>`;
  }
}
