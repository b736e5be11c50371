import { escapeHtml } from '../../../core/html.js';
import { encodeInlineFile, type InlineFile } from '../input-files/inline-files.js';
import { findInlineFile } from '../input-files/opened-source.js';
import type { SettingStore } from '../settings/setting-store.js';
import { attributeName, type SettingValue } from '../settings/settings.js';
import type { SourceController } from '../input-files/source.js';

/** What a copied tag holds: settings by property name, and inline files. */
export interface Markup {
  values: Record<string, SettingValue>;
  files: InlineFile[];
  /** Files too large to go inline, which the user must put beside the new page. */
  beside?: string[];
  /** Settings to write even at their defaults, since the source would set them otherwise. */
  stated?: string[];
}

export interface CopiedTag {
  html: string;
  beside: string[];
}

/** Of files that the user opened. More would overflow clipboards and editors. */
export const MAX_INLINE_BYTES = 100e6;

/** The figure's settings, with the source that it shows. Files that the user opened go inline. */
export async function markupOf(settings: SettingStore, source: SourceController): Promise<Markup> {
  const { choice: shown = source.choice, name: loadedName } = source.shown;
  const { children } = source;
  // The linked figure will not be there; the camera that they share is copied instead.
  const values: Markup['values'] = {
    ...settings.values,
    src: '',
    preset: undefined,
    cameraFrom: '',
    link: '',
  };
  if (!shown || 'preset' in shown) return { values: { ...values, preset: shown?.preset }, files: children };
  if ('url' in shown) return { values: { ...values, src: shown.url }, files: children };
  if (shown.files.reduce((bytes, { size }) => bytes + size, 0) > MAX_INLINE_BYTES) {
    const beside = shown.files.map(({ name }) => name);
    const src = encodeURIComponent(beside.find((name) => name === loadedName) ?? beside[0]);
    return { values: { ...values, src }, files: children, beside };
  }
  const opened = await Promise.all(shown.files.map((file) => encodeInlineFile(file.name, file)));
  const main = opened.find(({ name }) => name === loadedName) ?? opened[0];
  const claimed = Object.values(values).flatMap(
    (value) => (value && findInlineFile(children, String(value))) || [],
  );
  return { values: { ...values, src: main.name }, files: [...opened, ...claimed] };
}

async function childHtml(file: InlineFile): Promise<string> {
  // Nothing can be escaped inside a script element, so text that might end it goes as base64.
  const isUnsafe = /<[/!s]/i.test(file.text);
  const { name, text, isBase64 } = isUnsafe ? await encodeInlineFile(file.name, new Blob([file.text])) : file;
  const marks = (isBase64 ? ' data-encoding="base64"' : '') + (file.isPacked ? ' data-packed' : '');
  return `\n<script type="text/plain" data-name="${escapeHtml(name)}"${marks}>\n${text}</${'script'}>\n`;
}

/** As in ui/styles.ts. */
const DEFAULT_ASPECT = 4 / 3;

/** The size that the page's styles give a figure, where another page would give it a different one. */
function styleOf(figure: HTMLElement): string {
  const { clientWidth: width, clientHeight, parentElement: parent } = figure;
  // A narrow figure's tray of cards is padding, which the copy will add again.
  const height = clientHeight - (parseFloat(getComputedStyle(figure).paddingBottom) || 0);
  if (width === 0 || height === 0) return '';
  const { paddingLeft, paddingRight } = getComputedStyle(parent ?? figure);
  const room = (parent?.clientWidth ?? 0) - parseFloat(paddingLeft) - parseFloat(paddingRight);
  // Layout sizes are rounded to whole pixels.
  const isNarrower = width < room - 1;
  const isReshaped = Math.abs(height - width / DEFAULT_ASPECT) > 1;
  return [isNarrower && `max-width: ${width}px`, isReshaped && `aspect-ratio: ${width} / ${height}`]
    .filter(Boolean)
    .join('; ');
}

export async function markupToHtml(
  figure: HTMLElement,
  settings: SettingStore,
  { values, files, beside = [], stated = [] }: Markup,
): Promise<string> {
  const attributes = Object.entries(settings.declared).flatMap(([name, { default: standard }]) => {
    const value = values[name];
    if (stated.includes(name) && value === standard) return `${attributeName(name)}="${standard ?? ''}"`;
    if (value === standard || value === undefined) return [];
    return value === true ? attributeName(name) : `${attributeName(name)}="${escapeHtml(String(value))}"`;
  });
  const style = styleOf(figure);
  if (style) attributes.push(`style="${style}"`);
  const children = await Promise.all(files.map(childHtml));
  if (beside.length > 0) children.unshift(`<!-- Put beside this page: ${escapeHtml(beside.join(', '))} -->`);
  return `<${[figure.localName, ...attributes].join(' ')}>${children.join('')}</${figure.localName}>`;
}
