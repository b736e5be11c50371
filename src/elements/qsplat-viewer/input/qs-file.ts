import { FigureError } from '../../../core/errors.js';
import type { ReadRange } from '../../../core/formats/qs/qs-index.js';
import { progressOf } from '../../../core/slices.js';
import { HEAD_BYTES, type OpenedQs } from '../../../core/splat/stream/open-qs.js';
import type { TaskContext } from '../../figure/stages/stage.js';
import type { HttpRanges } from './http-ranges.js';

/** To save a whole file, it is fetched in ranges of this size. */
const COPIED_BYTES = 1 << 22;

/** A `.qs` that has been opened. Its worker asks the page for the parts that it needs. */
export interface QsFile {
  opened: OpenedQs;
  head: Uint8Array;
  read: ReadRange;
  fetchedBytes(): number;
  whole(context: TaskContext): Promise<Blob>;
}

/** `openQs`, in the figure's worker. */
export type OpenQs = (name: string, read: ReadRange, arrived?: number) => Promise<OpenedQs | undefined>;

/** Opening reads the start of the file several times over. */
const withHead =
  (head: Uint8Array, read: ReadRange): ReadRange =>
  async (start, end) =>
    end <= head.length || head.length < HEAD_BYTES ? head.slice(start, end) : read(start, end);

/** A file on disk or in the browser's store. While it `isArriving`, undefined means that nothing shows yet. */
export async function qsOfBlob(
  openQs: OpenQs,
  name: string,
  blob: Blob,
  isArriving = false,
): Promise<QsFile | undefined> {
  let readBytes = 0;
  async function readSlice(start: number, end: number): Promise<Uint8Array> {
    const buffer = await blob
      .slice(start, end)
      .arrayBuffer()
      .catch(() => {
        throw new FigureError('fetch', `${name} has changed or gone since it was opened. Open it again.`);
      });
    readBytes += buffer.byteLength;
    return new Uint8Array(buffer);
  }
  const head = await readSlice(0, HEAD_BYTES);
  const read = withHead(head, readSlice);
  const opened = await openQs(name, read, isArriving ? blob.size : undefined);
  const fetchedBytes = (): number => (blob instanceof File ? readBytes : blob.size);
  return opened && { opened, head, read, fetchedBytes, whole: async () => blob };
}

/** `lifetime` ends the requests that are under way. */
export async function qsOfServer(
  openQs: OpenQs,
  name: string,
  server: HttpRanges,
  head: Uint8Array,
  lifetime: AbortSignal,
): Promise<QsFile> {
  const read = withHead(head, (start, end) => server.read(start, end, lifetime));
  const opened = (await openQs(name, read))!;
  async function whole({ signal, progress }: TaskContext): Promise<Blob> {
    const { size } = opened.index;
    const parts: Blob[] = [];
    for (let start = 0; start < size; start += COPIED_BYTES) {
      parts.push(
        new Blob([(await server.read(start, start + COPIED_BYTES, signal)) as Uint8Array<ArrayBuffer>]),
      );
      progress(progressOf('fetch', start + COPIED_BYTES, size));
    }
    return new Blob(parts);
  }
  return { opened, head, read, fetchedBytes: () => server.fetchedBytes, whole };
}
