import { FigureError } from '../../../core/errors.js';
import { asRelativePath } from '../../../core/formats/source.js';
import { checkFileSize } from '../../../core/limits.js';
import type { FindBlob, NamedBlob } from '../../../workers/reader-host.js';
import { Download, NotFoundError } from './download.js';
import { baseName, decodeInlineFile, type InlineFile } from './inline-files.js';
import type { TaskContext } from '../stages/stage.js';

/** Where an input is. A URL may turn out to name an inline child. */
export type FileLocation = UrlLocation | { files: File[] };

export interface UrlLocation {
  url: string;
  /** It and its companions are fetched anew, whatever other figures or the browser's cache hold. */
  isFresh?: boolean;
  /** The server's answer, if it has been asked already. */
  answer?: Response;
  /** The companions that were fetched from beside it, by their relative paths, for "Copy as HTML". */
  companions?: Map<string, URL>;
}

/** An input that is being fetched, or is at hand. */
export interface OpenedSource {
  name: string;
  /** The first file from its start, in pieces as they arrive. */
  parts(): AsyncIterable<Blob> | Iterable<Blob>;
  /** All the files, once they are whole. */
  files(): Promise<NamedBlob[]>;
  findCompanion: FindBlob;
}

export const resolveUrl = (url: string, base: string | URL = document.baseURI): URL | undefined =>
  URL.canParse(url, base) ? new URL(url, base) : undefined;

/** The child that a URL attribute names, however the two are spelt. */
export function findInlineFile(children: InlineFile[], url: string): InlineFile | undefined {
  const path = (text: string): string => (resolveUrl(text)?.href ?? text).replace(/[?#].*/s, '');
  return children.find(({ name }) => name === url) ?? children.find(({ name }) => path(name) === path(url));
}

export function fileNameOf(url: URL): string {
  const name = url.protocol === 'data:' ? 'the data URL' : baseName(url.pathname) || url.host;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

const unpackInline = (child: InlineFile): NamedBlob => ({
  name: baseName(child.name),
  blob: decodeInlineFile(child),
});

async function wholeBlob(
  download: Download,
  { signal, progress }: Partial<TaskContext> & { signal: AbortSignal },
): Promise<Blob> {
  const parts: Blob[] = [];
  let received = 0;
  for await (const part of download.parts(signal)) {
    parts.push(part);
    received += part.size;
    progress?.({ phase: 'fetch', fraction: download.size && received / download.size });
  }
  return new Blob(parts);
}

function inlineCompanion(children: InlineFile[], name: string, url?: URL): NamedBlob | undefined {
  const beside = url && resolveUrl(asRelativePath(name), url);
  const namesakes = children.filter((other) => !(beside && other.isPacked));
  const child =
    (beside && findInlineFile(children, beside.href)) ??
    namesakes.find((other) => baseName(other.name).toLowerCase() === baseName(name).toLowerCase());
  return child && unpackInline(child);
}

function openFiles(files: NamedBlob[], children: InlineFile[], url?: URL): OpenedSource {
  for (const { name, blob } of files) checkFileSize(name, blob.size);
  return {
    name: files[0].name,
    parts: () => [files[0].blob],
    files: async () => files,
    findCompanion: async (name) => inlineCompanion(children, name, url),
  };
}

function openUrl(
  url: URL,
  location: UrlLocation,
  children: InlineFile[],
  context: TaskContext,
): OpenedSource {
  const { signal } = context;
  const name = fileNameOf(url);
  let started: Download | undefined;
  const download = (): Download =>
    (started ??= Download.of(url, name, signal, location.isFresh, location.answer));

  async function fetchCompanion(path: string): Promise<NamedBlob | undefined> {
    const beside = resolveUrl(path, started?.finalUrl ?? url);
    if (!beside) return undefined;
    const name = fileNameOf(beside);
    try {
      const blob = await wholeBlob(Download.of(beside, name, signal, location.isFresh), { signal });
      (location.companions ??= new Map()).set(path, beside);
      return { name, blob };
    } catch (thrown) {
      if (thrown instanceof NotFoundError) return undefined;
      throw thrown;
    }
  }

  return {
    name,
    parts: () => download().parts(signal),
    files: async () => [{ name, blob: await wholeBlob(download(), context) }],
    findCompanion: async (name) =>
      inlineCompanion(children, name, url) ?? fetchCompanion(asRelativePath(name)),
  };
}

/** Opens an input. What it fetches stays shared with other figures until the context's signal is aborted. */
export function openLocation(
  location: FileLocation,
  children: InlineFile[],
  context: TaskContext,
): OpenedSource {
  if ('files' in location) {
    return openFiles(
      location.files.map((file) => ({ name: file.name ?? 'file', blob: file })),
      children,
    );
  }
  const url = resolveUrl(location.url);
  const child = findInlineFile(children, location.url);
  if (child) return openFiles([unpackInline(child)], children, url);
  if (url) return openUrl(url, location, children, context);
  throw new FigureError('fetch', `"${location.url}" is neither a URL nor the name of an inline file.`);
}
