import { startsLikeQs } from '../../../core/formats/qs/qs-index.js';
import { QS_MAGIC } from '../../../core/formats/qs/qs-layout.js';
import type { Mesh } from '../../../core/geometry/mesh.js';
import { progressOf } from '../../../core/slices.js';
import { HEAD_BYTES } from '../../../core/splat/stream/open-qs.js';
import { readMeshOrQs } from '../../figure/input-files/mesh-input.js';
import {
  fileNameOf,
  findInlineFile,
  resolveUrl,
  type FileLocation,
  type OpenedSource,
} from '../../figure/input-files/opened-source.js';
import type { SourceController } from '../../figure/input-files/source.js';
import type { StageContext } from '../../figure/stages/stage.js';
import { HttpRanges } from './http-ranges.js';
import { qsOfBlob, qsOfServer, type OpenQs, type QsFile } from './qs-file.js';

/** An arriving file is shown again each time that it has grown by this much, so the total time is linear in its size. */
const GROWTH = 1.25;

export type FileInput = { name: string; warnings: string[] } & ({ mesh: Mesh } | { qs: QsFile });

export interface Reading extends StageContext {
  openQs: OpenQs;
  /** Gets a `.qs` as far as it has arrived, from a server that ignores ranges. */
  preview(qs: QsFile): Promise<void>;
}

const isQs = async (blob: Blob): Promise<boolean> =>
  startsLikeQs(new Uint8Array(await blob.slice(0, QS_MAGIC.length).arrayBuffer()));

const inputOf = (qs: QsFile): FileInput => ({ name: qs.opened.index.name, warnings: [], qs });

/** A `.qs` is only opened, and anything else is read whole. Among several files, the mesh reader picks the model. */
export async function readInput(
  location: FileLocation,
  sources: SourceController,
  reading: Reading,
): Promise<FileInput> {
  const inParts = await openInParts(location, sources, reading);
  if (inParts && !(inParts instanceof Response)) return inputOf(inParts);
  const source = sources.open(inParts ? { ...location, answer: inParts } : location, reading);
  const arrived = 'url' in location && (await followDownload(source, reading));
  if (arrived) return inputOf(arrived);
  const { result } = await readMeshOrQs(source, reading);
  if ('mesh' in result) return result;
  const unpacked = new Blob([result.bytes as Uint8Array<ArrayBuffer>]);
  return inputOf((await qsOfBlob(reading.openQs, result.name, unpacked))!);
}

/**
 * A lone `.qs` from disk, or from a server that sends ranges. Neither is held, so neither has a limit in bytes.
 * A server that ignores ranges has begun to send the whole file, and its answer is returned.
 */
async function openInParts(
  location: FileLocation,
  { children }: SourceController,
  { openQs, signal, lifetime }: Reading,
): Promise<QsFile | Response | undefined> {
  if ('files' in location) {
    const [file, ...others] = location.files;
    return others.length === 0 && (await isQs(file))
      ? qsOfBlob(openQs, file.name ?? 'file', file)
      : undefined;
  }
  const url = resolveUrl(location.url);
  if (
    !url?.protocol.startsWith('http') ||
    !/\.qs$/i.test(url.pathname) ||
    findInlineFile(children, location.url)
  )
    return undefined;
  const name = fileNameOf(url);
  const server = new HttpRanges(url, name);
  const answer = await server.open(HEAD_BYTES, signal);
  if (answer instanceof Response) return answer;
  if (!answer || !startsLikeQs(answer)) return undefined;
  // While the file is being opened, a newer source ends the requests too.
  const requests = new AbortController();
  const abort = (): void => requests.abort();
  for (const cause of [signal, lifetime]) cause.addEventListener('abort', abort);
  return qsOfServer(openQs, name, server, answer, requests.signal).finally(() =>
    signal.removeEventListener('abort', abort),
  );
}

/** Shows a `.qs` as it arrives, whatever its name. Undefined for any other file. */
async function followDownload(
  source: OpenedSource,
  { openQs, preview, progress }: Reading,
): Promise<QsFile | undefined> {
  const { name } = source;
  const parts: Blob[] = [];
  let [received, shown] = [0, 0];
  for await (const part of source.parts()) {
    parts.push(part);
    received += part.size;
    if (received < Math.max(QS_MAGIC.length, GROWTH * shown)) continue;
    const blob = new Blob(parts);
    if (shown === 0 && !(await isQs(blob))) return undefined;
    shown = received;
    const qs = await qsOfBlob(openQs, name, blob, true);
    const promised = qs?.opened.index.fragments.at(-1)?.end ?? 0;
    if (!qs || received >= promised) continue;
    await preview(qs);
    progress(progressOf('fetch', received, promised));
  }
  if (shown === 0) return undefined;
  progress(progressOf('fetch', received, received));
  return qsOfBlob(openQs, name, new Blob(parts));
}
