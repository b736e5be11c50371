import { FigureError } from '../../../core/errors.js';
import { resolveUrl } from './opened-source.js';

const FILE_NAME = 'cgfigs-decoders.js';

const scope = globalThis as { cgfigsDecoders?: Record<string, string> };
/** Known only while the classic script is first run. */
const ownScript = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;
let loading: Promise<void> | undefined;

/** A script tag is the only thing that loads from another origin and from disk alike. */
function loadScript(): Promise<void> {
  return new Promise((resolve) => {
    const script = document.createElement('script');
    script.onload = script.onerror = () => {
      script.remove();
      loading = undefined;
      resolve();
    };
    script.src = resolveUrl(FILE_NAME, ownScript?.src || undefined)?.href ?? FILE_NAME;
    script.nonce = ownScript?.nonce ?? '';
    document.head.append(script);
  });
}

/** The classic script keeps its decoders in a second file beside itself, which `cgfigs pack` may have inlined. */
export async function decoderScript(name: string): Promise<string> {
  if (!scope.cgfigsDecoders) await (loading ??= loadScript());
  const script = scope.cgfigsDecoders?.[name];
  if (script) return script;
  throw new FigureError(
    'fetch',
    `This file needs ${FILE_NAME}, which could not be loaded. Put it beside cgfigs.js, from the same release.`,
  );
}
