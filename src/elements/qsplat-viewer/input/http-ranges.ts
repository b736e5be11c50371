import { delay, unlessAborted } from '../../../core/async.js';
import { FigureError } from '../../../core/errors.js';
import { changedFile } from '../../../core/splat/stream/page-reader.js';

export interface RetryPolicy {
  /** A request on which nothing arrives for this long has stalled. */
  stallMs: number;
  /** The pause before each further try. */
  retryMs: number[];
}

const RETRY_POLICY: RetryPolicy = { stallMs: 10_000, retryMs: [250, 1000] };
/** The answers after which it is worth asking again. */
const isTransient = (status: number): boolean => status >= 500 || status === 408 || status === 429;

/** A try that failed in a way that the next might not. */
class TransientError extends Error {}

/** A file on a server, read by HTTP ranges. */
export class HttpRanges {
  /** All that has arrived, also of tries that failed. */
  fetchedBytes = 0;

  readonly #url: URL;
  readonly #name: string;
  readonly #policy: RetryPolicy;
  /** What the first answer said of the file. Across origins only `Last-Modified` shows, unless the server allows more. */
  #version: (string | undefined)[] | undefined;
  #size = Infinity;
  /** The tries with no answer yet. They may be queued for a connection, so they have not stalled while others arrive. */
  readonly #unanswered = new Set<StallWatch>();

  constructor(url: URL, name: string, policy = RETRY_POLICY) {
    this.#url = url;
    this.#name = name;
    this.#policy = policy;
  }

  /**
   * The first `length` bytes, or the answer of a server that ignores ranges and is sending all of the file.
   * Undefined if the request is refused, since a plain one may then succeed, or else will say why not.
   */
  open(length: number, signal: AbortSignal): Promise<Uint8Array | Response | undefined> {
    return this.#withRetries(signal, async (watch) => {
      const response = await this.#request(0, length, watch).catch((thrown) => {
        if (watch.signal.aborted || !watch.isLastTry) throw thrown;
      });
      if (response?.status === 206) return this.#receive(response, 0, length, watch);
      if (response?.status === 200) return response;
      void response?.body?.cancel();
      return undefined;
    });
  }

  /** Up to `end`, or to the file's end if that comes first. */
  read(start: number, end: number, signal: AbortSignal): Promise<Uint8Array> {
    return this.#withRetries(signal, async (watch) => {
      const response = await this.#request(start, end, watch);
      if (response.status === 206) return this.#receive(response, start, end, watch);
      void response.body?.cancel();
      if (response.status === 416) return new Uint8Array(0);
      if (response.ok) this.#checkVersion(response);
      throw this.#failure(response.ok ? 'the server no longer sends ranges' : answerOf(response));
    });
  }

  async #withRetries<Result>(
    signal: AbortSignal,
    attempt: (watch: StallWatch) => Promise<Result>,
  ): Promise<Result> {
    const { stallMs, retryMs } = this.#policy;
    for (let tries = 0; ; tries++) {
      const watch = new StallWatch(stallMs, signal, tries === retryMs.length);
      try {
        return await attempt(watch);
      } catch (thrown) {
        signal.throwIfAborted();
        if (thrown instanceof FigureError) throw thrown;
        const cause = thrown instanceof TransientError ? thrown.message : 'the connection failed';
        if (watch.isLastTry) throw this.#failure(watch.signal.aborted ? 'the server stopped sending' : cause);
      } finally {
        watch.end();
      }
      await unlessAborted(delay(retryMs[tries]), signal);
    }
  }

  async #request(start: number, end: number, watch: StallWatch): Promise<Response> {
    this.#unanswered.add(watch);
    // A cache could mix the ranges of two versions, and Chromium's makes requests for one URL wait for each other.
    const response = await fetch(this.#url, {
      headers: { Range: `bytes=${start}-${end - 1}` },
      cache: 'no-store',
      priority: 'low',
      signal: watch.signal,
    }).finally(() => this.#unanswered.delete(watch));
    if (!isTransient(response.status)) return response;
    void response.body?.cancel();
    throw new TransientError(answerOf(response));
  }

  async #receive(response: Response, start: number, end: number, watch: StallWatch): Promise<Uint8Array> {
    const [, first = start, size] =
      /^bytes (\d+)-\d+\/(\d+)/.exec(response.headers.get('Content-Range') ?? '') ?? [];
    this.#checkVersion(response, size);
    if (size) this.#size = Number(size);
    if (Number(first) !== start) throw new TransientError('the server sent the wrong range');
    const bytes = new Uint8Array(Math.min(end, this.#size) - start);
    const reader = response.body!.getReader();
    let length = 0;
    for (let read = await reader.read(); read.value; read = await reader.read()) {
      this.fetchedBytes += read.value.length;
      if (length + read.value.length > bytes.length) {
        void reader.cancel();
        throw new TransientError('the server sent the wrong range');
      }
      bytes.set(read.value, length);
      length += read.value.length;
      for (const waiting of [watch, ...this.#unanswered]) waiting.restart();
    }
    if (size && length < bytes.length) throw new TransientError('the answer was cut short');
    return bytes.subarray(0, length);
  }

  #checkVersion({ headers }: Response, size?: string): void {
    const version = [headers.get('ETag') ?? undefined, headers.get('Last-Modified') ?? undefined, size];
    this.#version ??= version;
    if (this.#version.some((mark, at) => mark && version[at] && mark !== version[at]))
      throw changedFile(this.#name);
  }

  #failure(cause: string): FigureError {
    return new FigureError(
      'fetch',
      `Cannot fetch a part of ${this.#name}: ${cause}. Move the camera to try again.`,
    );
  }
}

const answerOf = ({ status, statusText }: Response): string =>
  `the server answered ${status} ${statusText}`.trim();

/** The signal of one try: aborted when nothing has arrived for too long, or with the signal of the whole. */
class StallWatch {
  readonly #abort = new AbortController();
  readonly #stop = (): void => this.#abort.abort();
  readonly #stallMs: number;
  readonly #outer: AbortSignal;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    stallMs: number,
    outer: AbortSignal,
    readonly isLastTry: boolean,
  ) {
    outer.throwIfAborted();
    this.#stallMs = stallMs;
    this.#outer = outer;
    outer.addEventListener('abort', this.#stop);
    this.restart();
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  restart(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#stop, this.#stallMs);
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#outer.removeEventListener('abort', this.#stop);
  }
}
