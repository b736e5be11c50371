import type { Size } from '../../geometry/camera.js';

/** One pass over some whole columns of the picture. */
export interface StripRequest {
  pass: number;
  left: number;
  width: number;
}

export interface RayCounts {
  /** Of all kinds: from the eye, to lights and to the sky. */
  rays: number;
  /** Rays from the eye that met the terrain before any object. */
  hits: number;
  /** Mipmap nodes, cells and strides. */
  steps: number;
}

export interface Strip extends RayCounts {
  /** Time spent tracing, without any spent waiting. */
  ms: number;
  /** Premultiplied RGBA, row by row from the top. */
  pixels: Uint8ClampedArray;
}

export interface Bitmap extends Size {
  /** RGBA, row by row from the top. */
  pixels: Uint8Array;
}

/** Enough that a message costs little beside the tracing, and few enough that workers finish together. */
const STRIP_PIXELS = 1 << 15;
/** Even a small picture has about this many strips, so that workers can share it. */
const FEWEST_STRIPS = 8;

/**
 * Sums the passes of one picture, of which 256 fit in 16 bits. The sums are whole numbers, so neither the order in
 * which strips arrive nor the number of workers can change the result.
 */
export class Film {
  /** Passes that cover the whole picture. */
  passes = 0;
  readonly counts: RayCounts = { rays: 0, hits: 0, steps: 0 };

  /** The sum of the strips' times. */
  busyMs = 0;

  readonly #size: Size;
  readonly #sums: Uint16Array;
  readonly #stripWidth: number;
  /** The passes that each strip has had. They may come in any order. */
  readonly #stripPasses: Set<number>[];

  constructor({ width, height }: Size) {
    this.#size = { width, height };
    this.#sums = new Uint16Array(4 * width * height);
    this.#stripWidth = Math.ceil(Math.min(STRIP_PIXELS / height, width / FEWEST_STRIPS));
    this.#stripPasses = Array.from({ length: Math.ceil(width / this.#stripWidth) }, () => new Set());
  }

  /** The most passes that any part has had. */
  get begun(): number {
    return Math.max(...this.#stripPasses.map(({ size }) => size));
  }

  /** What the picture still lacks to have `passes` passes, in order. */
  missing(passes: number): StripRequest[] {
    const requests: StripRequest[] = [];
    for (let pass = this.passes; pass < passes; pass++) {
      this.#stripPasses.forEach((had, strip) => {
        const left = strip * this.#stripWidth;
        if (!had.has(pass))
          requests.push({ pass, left, width: Math.min(this.#stripWidth, this.#size.width - left) });
      });
    }
    return requests;
  }

  add({ pass, left, width }: StripRequest, { pixels, rays, hits, steps, ms }: Strip): void {
    this.#addPixels(left, width, pixels);
    this.#stripPasses[left / this.#stripWidth].add(pass);
    while (this.#stripPasses.every((had) => had.has(this.passes))) this.passes++;
    this.counts.rays += rays;
    this.counts.hits += hits;
    this.counts.steps += steps;
    this.busyMs += ms;
  }

  /** The mean of the passes, premultiplied. Ask only when `begun` equals `passes`. */
  resolve(): Bitmap {
    const sums = this.#sums;
    const pixels = new Uint8Array(sums.length);
    const share = 1 / this.passes;
    for (let at = 0; at < sums.length; at++) pixels[at] = sums[at] * share + 0.5;
    return { ...this.#size, pixels };
  }

  /** One thread adds up the strips of all workers, so it takes two channels in each addition. Neither can carry. */
  #addPixels(left: number, width: number, { buffer, byteOffset, length }: Uint8ClampedArray): void {
    const pixels = new Int32Array(buffer, byteOffset, length / 4);
    const pairs = new Int32Array(this.#sums.buffer);
    for (let row = 0, from = 0; from < pixels.length; row++) {
      const start = 2 * (row * this.#size.width + left);
      for (let at = start; at < start + 2 * width; at += 2) {
        const rgba = pixels[from++];
        pairs[at] += (rgba & 0xff) | ((rgba & 0xff00) << 8);
        pairs[at + 1] += ((rgba >>> 16) & 0xff) | ((rgba >>> 24) << 16);
      }
    }
  }
}

/** Image files hold colours that are not premultiplied. */
export function straightAlpha({ pixels, ...size }: Bitmap): Bitmap {
  const straight = pixels.map((value, at) => {
    const alpha = pixels[at | 3];
    return at % 4 === 3 || alpha === 0 ? value : Math.min(255, Math.round((255 * value) / alpha));
  });
  return { ...size, pixels: straight };
}
