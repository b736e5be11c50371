import { FigureError } from '../../../core/errors.js';

/** A file written into the page: `<script type="text/plain" data-name="cube.obj">`. */
export interface InlineFile {
  name: string;
  text: string;
  isBase64: boolean;
  /** It stands for the file at the URL `name`, and is found only by that: `cgfigs pack` put it here. */
  isPacked?: boolean;
}

export const baseName = (path: string): string => path.split(/[\\/]/).at(-1)!;

export function inlineFilesOf(host: HTMLElement): InlineFile[] {
  const scripts = host.querySelectorAll<HTMLElement>(':scope > script:is([data-name], [type="text/plain"])');
  return [...scripts].map((script) => {
    const { name = 'inline', sameAs } = script.dataset;
    const { dataset, textContent } = (sameAs && document.getElementById(sameAs)) || script;
    return {
      name,
      text: (textContent ?? '').trimStart(),
      isBase64: dataset.encoding?.toLowerCase() === 'base64',
      isPacked: 'packed' in script.dataset,
    };
  });
}

export function decodeInlineFile({ name, text, isBase64 }: InlineFile): Blob {
  if (!isBase64) return new Blob([text]);
  let binary;
  try {
    binary = atob(text);
  } catch {
    throw new FigureError(
      'format',
      `${name} is marked as base64 but is not. Check that all of it was pasted.`,
    );
  }
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Blob([bytes]);
}

/** Base64 keeps every byte, and holds nothing that could end the script element. */
export function encodeInlineFile(name: string, blob: Blob): Promise<InlineFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name, text: (reader.result as string).split(',').at(-1)!, isBase64: true });
    reader.onerror = () =>
      reject(new FigureError('fetch', `${name} has changed or moved since it was opened. Open it again.`));
    reader.readAsDataURL(blob);
  });
}
