import type { Size } from '../../core/geometry/camera.js';
import { clamp } from '../../core/geometry/vector.js';
import { Film, type Bitmap } from '../../core/heightfield/render/film.js';
import { delay, unlessAborted } from '../../core/async.js';
import type { RenderInput, TraceWorkers } from '../../core/heightfield/service/trace-workers.js';
import type { StageContext } from '../figure/stages/stage.js';

/** A coarse picture should take about this long, whatever the terrain and the machine. */
const COARSE_MS = 25;
const FIRST_COARSE_PIXELS = 20_000;
const FEWEST_COARSE_PIXELS = 4000;
/** Of the picture's side. A larger one would not come much sooner than the first pass. */
const MOST_COARSE_SCALE = 0.5;
/** What one coarse picture's pixels may be of the last one's, so that a single odd timing does little harm. */
const COARSE_GROWTH = { least: 0.25, most: 1.5 };
/** Pictures asked for within this time of each other are a motion, and the next is worth waiting for. */
const MOTION_MS = 150;

/** A picture at full size, with the passes that it has so far. */
interface Accumulation {
  input: RenderInput;
  film: Film;
  ms: number;
}

const isSameInput = (a: RenderInput | undefined, b: RenderInput): boolean =>
  a?.terrain === b.terrain &&
  a.scene === b.scene &&
  a.drape === b.drape &&
  a.overlay === b.overlay &&
  JSON.stringify(a.settings) === JSON.stringify(b.settings);

/** Makes the picture: coarse at first, then at full size, then better with each pass. */
export class ProgressiveRenderer {
  /** The best picture so far. */
  bitmap: Bitmap | undefined;
  current: Accumulation | undefined;

  readonly #workers: TraceWorkers;
  readonly #page: { present(): Promise<void>; isRunning(): boolean };
  #coarsePixels = FIRST_COARSE_PIXELS;
  #coarseShownAt = -Infinity;

  constructor(workers: TraceWorkers, page: { present(): Promise<void>; isRunning(): boolean }) {
    this.#workers = workers;
    this.#page = page;
  }

  /** Goes on from the passes that it already has of the same input. */
  async show(input: RenderInput, samples: number, context: StageContext): Promise<void> {
    const { signal } = context;
    if (!isSameInput(this.current?.input, input) || this.current!.film.begun > samples) {
      const inMotion = performance.now() - this.#coarseShownAt < MOTION_MS;
      await this.#showCoarse(input);
      context.progress({ phase: 'render', fraction: 0 });
      if (inMotion) await unlessAborted(delay(MOTION_MS), signal);
      signal.throwIfAborted();
      this.current = { input, film: new Film(input.settings), ms: 0 };
    }
    const current = this.current!;
    const { film } = current;
    while (film.passes < samples) {
      const turn = await context.turn();
      if (turn === 'stop') continue;
      const [start, passes] = [performance.now(), film.passes];
      await this.#workers
        .render(input, film, passes + 1, { signal, goesOn: () => turn === 'step' || this.#page.isRunning() })
        .finally(() => {
          current.ms += performance.now() - start;
          if (film.passes > passes) this.bitmap = film.resolve();
        });
      if (film.passes === passes) continue;
      // The workers start on the next pass while this one is drawn.
      void this.#page.present();
      context.progress({ phase: 'render', fraction: film.passes / samples });
    }
  }

  /** A whole picture that is not for the screen, unless the one there is the same. */
  async renderOffscreen(input: RenderInput, samples: number): Promise<Bitmap> {
    if (isSameInput(this.current?.input, input) && this.current!.film.passes === samples) return this.bitmap!;
    const film = new Film(input.settings);
    await this.#workers.render(input, film, samples);
    return film.resolve();
  }

  /** A coarse picture is finished even if a newer one is wanted by then, or a steady drag would never show any. */
  async #showCoarse(input: RenderInput): Promise<void> {
    const { width, height } = input.settings;
    // While paused it is the picture that stays, which must not depend on the machine.
    const pixels = this.#page.isRunning() ? this.#coarsePixels : FIRST_COARSE_PIXELS;
    const scale = Math.min(MOST_COARSE_SCALE, Math.sqrt(pixels / (width * height)));
    const size: Size = { width: Math.ceil(scale * width), height: Math.ceil(scale * height) };
    const film = new Film(size);
    const settings = { ...input.settings, ...size, lineScale: scale * input.settings.lineScale! };
    await this.#workers.render({ ...input, settings }, film, 1, { isUrgent: true });
    const workerCount = input.terrain.length;
    const growth = clamp((COARSE_MS * workerCount) / film.busyMs, COARSE_GROWTH.least, COARSE_GROWTH.most);
    this.#coarsePixels = Math.max(FEWEST_COARSE_PIXELS, growth * size.width * size.height);
    this.current = undefined;
    this.bitmap = film.resolve();
    await this.#page.present();
    this.#coarseShownAt = performance.now();
  }
}
