import { FigureError } from '../../../core/errors.js';
import { checkFileSize } from '../../../core/limits.js';
import { Condition, unlessAborted } from '../../../core/async.js';

/** Long enough for a sleeping server to wake, and for a phone to change networks. */
const STALL_SECONDS = 20;

/** The downloads that some figure holds, by URL. */
const shared = new Map<string, Download>();
/** When any download last received something. */
let lastDataAt = 0;

const stalled = (name: string): FigureError =>
  new FigureError(
    'fetch',
    `The download of ${name} stalled: the server sent nothing for ${STALL_SECONDS} seconds. Try again.`,
  );

const brokeOff = (name: string, received: number): FigureError =>
  new FigureError('fetch', `The download of ${name} broke off after ${received} bytes. Try again.`);

function unreachable(url: URL, name: string): FigureError {
  let cause = 'The connection failed. Check that the server is running, and try again.';
  if (url.protocol === 'file:') {
    cause =
      'A page opened from disk cannot read its neighbours. Serve the folder, or run "cgfigs pack" on the page.';
  } else if (url.origin !== globalThis.origin) {
    cause = `Either ${url.host || 'its server'} cannot be reached, or it sends no CORS header. Serve the file with "Access-Control-Allow-Origin: *", or put it beside the page.`;
  }
  return new FigureError('fetch', `Cannot fetch ${name}. ${cause}`);
}

/** The server says that it has no such file. No other failure tells whether there is one. */
export class NotFoundError extends FigureError {}

function refused({ status, statusText }: Response, name: string): FigureError {
  const answer = `${status} ${statusText}`.trim();
  const cure = status >= 500 ? 'Try again later.' : 'Check the address.';
  const Kind = status === 404 ? NotFoundError : FigureError;
  return new Kind('fetch', `Cannot fetch ${name}: the server answered ${answer}. ${cure}`);
}

/** One fetch, shared by every figure that wants the URL, for as long as any of them does. */
export class Download {
  /** Bytes expected, or 0 if the server does not say. */
  size = 0;
  /** Where the file turned out to be, after any redirects. */
  finalUrl: URL;
  /** The server lets pages of other origins read it. */
  allowsOtherOrigins = false;

  readonly #url: URL;
  readonly #abort = new AbortController();
  readonly #arrival = new Condition();
  /** Blobs, because the browser may keep those out of memory. */
  readonly #parts: Blob[] = [];
  #outcome: 'complete' | FigureError | undefined;
  #holders = 0;
  #stallTimer: ReturnType<typeof setTimeout> | undefined;

  /**
   * The download of `url`, held until `signal` is aborted. A fresh one joins no other, and passes the cache by.
   * An `answer` that is at hand spares a request.
   */
  static of(url: URL, name: string, signal: AbortSignal, isFresh = false, answer?: Response): Download {
    signal.throwIfAborted();
    const joined = isFresh ? undefined : shared.get(url.href);
    if (joined) void answer?.body?.cancel();
    const download = joined ?? new Download(url, name, isFresh, answer);
    download.#holders++;
    signal.addEventListener('abort', () => download.#release());
    return download;
  }

  constructor(url: URL, name: string, isFresh: boolean, answer?: Response) {
    this.#url = this.finalUrl = url;
    shared.set(url.href, this);
    void this.#receive(name, isFresh, answer);
  }

  /** The file from its first byte on, as it arrives. */
  async *parts(signal: AbortSignal): AsyncGenerator<Blob> {
    for (let next = 0; next < this.#parts.length || this.#outcome !== 'complete';) {
      if (next < this.#parts.length) yield new Blob(this.#parts.slice(next, (next = this.#parts.length)));
      else if (this.#outcome) throw this.#outcome;
      else await unlessAborted(this.#arrival.wait(), signal);
    }
  }

  async #receive(name: string, isFresh: boolean, answer?: Response): Promise<void> {
    const { signal } = this.#abort;
    let received = 0;
    try {
      this.#expectData(name, true);
      const response = answer ?? (await fetch(this.#url, { signal, cache: isFresh ? 'reload' : 'default' }));
      this.#expectData(name, false);
      if (!response.ok) throw refused(response, name);
      this.#readHeaders(response, name);
      // The signal must also end an answer that was fetched without it.
      const body = answer
        ? answer.body?.pipeThrough(new TransformStream<Uint8Array<ArrayBuffer>>(), { signal })
        : response.body;
      const reader = body?.getReader();
      for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
        checkFileSize(name, (received += read.value.length));
        lastDataAt = performance.now();
        this.#expectData(name, false);
        this.#parts.push(new Blob([read.value]));
        this.#arrival.notifyAll();
      }
      this.#outcome = 'complete';
    } catch (thrown) {
      const known = [signal.reason, thrown].find((error) => error instanceof FigureError);
      this.#outcome = known ?? (received > 0 ? brokeOff(name, received) : unreachable(this.#url, name));
      this.#abort.abort();
      this.#unshare();
    }
    clearTimeout(this.#stallTimer);
    this.#arrival.notifyAll();
  }

  #readHeaders({ headers, redirected, type, url }: Response, name: string): void {
    const declared = Number(headers.get('Content-Length'));
    checkFileSize(name, declared);
    // The length of an encoded body says little about how much will arrive.
    if (!headers.has('Content-Encoding')) this.size = declared;
    if (redirected) this.finalUrl = new URL(url);
    this.allowsOtherOrigins = type === 'cors' || headers.get('Access-Control-Allow-Origin') === '*';
  }

  /** A browser has few connections to a server, so a request with no answer yet may only be waiting for others. */
  #expectData(name: string, mayBeQueued: boolean): void {
    const since = performance.now();
    clearTimeout(this.#stallTimer);
    this.#stallTimer = setTimeout(() => {
      if (mayBeQueued && lastDataAt > since) this.#expectData(name, true);
      else this.#abort.abort(stalled(name));
    }, STALL_SECONDS * 1000);
  }

  #release(): void {
    if (--this.#holders > 0) return;
    this.#abort.abort();
    this.#unshare();
  }

  #unshare(): void {
    if (shared.get(this.#url.href) === this) shared.delete(this.#url.href);
  }
}
