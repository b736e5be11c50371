/** A copied tag must find its files from whatever page it is pasted into. */
import { Download } from '../input-files/download.js';
import { encodeInlineFile, type InlineFile } from '../input-files/inline-files.js';
import type { Markup } from './markup.js';
import { fileNameOf, findInlineFile, resolveUrl, type UrlLocation } from '../input-files/opened-source.js';
import type { Settings } from '../settings/settings.js';

/** Of a fetched file with its companions. More makes a page slow to edit, and the files can be had from their server. */
const MAX_FETCHED_INLINE_BYTES = 4e6;

/** Loopback, the private IPv4 ranges, and names that only a local network knows. */
const LOCAL_HOST = /^(127|10|0|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$|^[^.]*$|\.(localhost|local)$/;

const isOnTheWeb = (url: URL): boolean => /^https?:$/.test(url.protocol) && !LOCAL_HOST.test(url.hostname);

/** Runs a task on a download, which is the figure's own if it still has one. Undefined if it fails. */
async function withDownload<Result>(
  url: URL,
  task: (download: Download, parts: AsyncGenerator<Blob>) => Promise<Result>,
): Promise<Result | undefined> {
  const abort = new AbortController();
  const download = Download.of(url, fileNameOf(url), abort.signal);
  try {
    return await task(download, download.parts(abort.signal));
  } catch {
    return undefined;
  } finally {
    abort.abort();
  }
}

async function anyPageCanFetch(url: URL): Promise<boolean> {
  if (url.protocol === 'data:') return true;
  if (!isOnTheWeb(url)) return false;
  // A poster is shown without being read, so a file of another site is as good there as it is here.
  if (url.origin !== origin) return true;
  return !!(await withDownload(url, (download, parts) =>
    parts.next().then(() => download.allowsOtherOrigins),
  ));
}

const blobWithin = (url: URL, limit: number): Promise<Blob | undefined> =>
  withDownload(url, async (_, parts) => {
    let blob = new Blob();
    for await (const part of parts) if ((blob = new Blob([blob, part])).size > limit) return undefined;
    return blob;
  });

/** Undefined unless all of them arrive and fit. */
async function inlineAll(urls: Map<string, URL>): Promise<InlineFile[] | undefined> {
  const files = [];
  let room = MAX_FETCHED_INLINE_BYTES;
  for (const [name, url] of urls) {
    const blob = await blobWithin(url, room);
    if (!blob) return undefined;
    room -= blob.size;
    files.push({ ...(await encodeInlineFile(name, blob)), isPacked: true });
  }
  return files;
}

/** Each URL becomes absolute if any page can fetch it. Otherwise its files go inline, or are named in `beside`. */
export async function withPortableUrls(
  markup: Markup,
  declared: Settings,
  locate: (url: string) => UrlLocation,
): Promise<Markup> {
  const [values, files, beside] = [{ ...markup.values }, [...markup.files], [...(markup.beside ?? [])]];
  for (const [setting, { control }] of Object.entries(declared)) {
    const text = String(values[setting] ?? '');
    const url = text && control.kind === 'url' && !control.builtIns.includes(text) && resolveUrl(text);
    if (!url || findInlineFile(markup.files, text) || markup.beside?.includes(fileNameOf(url))) continue;
    values[setting] = url.href;
    if (await anyPageCanFetch(url)) continue;

    const name = fileNameOf(url);
    const urls = [[name, url] as const, ...(locate(text).companions ?? [])];
    const taken = [...files.map((file) => file.name), ...beside];
    const folder = urls.some(([path]) => taken.includes(path)) ? `${setting}/` : '';
    const inlined = await inlineAll(new Map(urls.map(([path, found]) => [folder + path, found])));
    if (inlined) files.push(...inlined);
    else beside.push(...urls.map(([path]) => folder + (path === name ? name : decodeURIComponent(path))));
    values[setting] = folder + (inlined ? name : encodeURIComponent(name));
  }
  return { ...markup, values, files, beside };
}
