// Tells a model's format from its first bytes and its name.
import type { InputFile } from '../source.js';
import { decodeText, peekText } from '../text.js';
import { extensionOf } from '../archive/unpack.js';
import { findForeign } from './foreign-formats.js';
import { TABLE_EXTENSIONS } from './mesh-file.js';
import { hasBinaryStlSize } from './stl.js';

export type DetectedFormat = 'ply' | 'obj' | 'stl' | 'off' | 'smf' | 'gltf' | 'qs' | 'las' | 'pcd' | 'points';

/** Comments may come first, so the first lines alone are not enough. A longer head only costs time. */
const HEAD_LENGTH = 16_384;

/** Both are lines of `v` and `f`, so it takes a line that only one of them has, or else the extension. */
function tellObjFromSmf(file: InputFile, head: string): 'obj' | 'smf' {
  const extension = extensionOf(file.name);
  const named = extension === 'obj' ? 'obj' : extension === 'smf' || extension === 'mmf' ? 'smf' : undefined;
  const telling =
    /^[ \t]*(?:(v[nt]\s|mtllib\s|usemtl\s|f[ \t]+-?\d+\/)|#\$SMF|(?:begin|bind|trans|rot|scale|set|v%|t)\s)/m;
  const line = telling.exec(named ? head : decodeText(file));
  return line ? (line[1] ? 'obj' : 'smf') : (named ?? 'obj');
}

/** Text has no signature, so it takes a fitting extension, or none and some line of three numbers. */
function isTableOfPoints(extension: string, head: string): boolean {
  const isGrid = /^[\s"]*(ncols|nrows|cellsize)\b/im.test(head);
  // DOS ends a text with the control character 1A.
  const isBinary = /[^\P{Cc}\s]/u.test(head.slice(0, 1024).replace('\x1a', ''));
  if (isGrid || isBinary) return false;
  if (extension === '' || extension === 'txt') return /(\d"?[ \t,;|]+"?[-+.\deE]*){2}\d/.test(head);
  return ['pts', 'xyzrgb', 'xyzn', ...TABLE_EXTENSIONS].includes(extension);
}

/** By content where that is telling, and else by extension. Undefined for anything that is no model. */
export function detectMeshFormat(file: InputFile): DetectedFormat | undefined {
  const head = peekText(file, HEAD_LENGTH);
  const extension = extensionOf(file.name);
  if (hasBinaryStlSize(file)) return 'stl';
  if (head.startsWith('QSplat')) return 'qs';
  if (head.startsWith('glTF')) return 'gltf';
  if (head.startsWith('LASF')) return 'las';
  if (findForeign(file)) return undefined;
  const opening = head.replace(/^[ \t]*#.*/gm, '').trimStart();
  if (/^ply\s/i.test(opening)) return 'ply';
  if (/^(ST)?[CN4]{0,4}OFF(?![a-z])/i.test(opening)) return 'off';
  if (/^(VERSION|FIELDS|COLUMNS)\s[^]*^\s*DATA\s/im.test(opening)) return 'pcd';
  if (/^solid\b[^]*\bfacet\b/i.test(opening)) return 'stl';
  if (/^\{[^]*"(asset|accessors|bufferViews|scenes)"/.test(opening)) return 'gltf';
  if (/^[ \t]*v[ \t]+[\d.+-]/im.test(head) && !head.includes('\0')) return tellObjFromSmf(file, head);
  if (extension === 'smf' || extension === 'mmf') return 'smf';
  if (extension === 'glb') return 'gltf';
  if (isTableOfPoints(extension, head)) return 'points';
  return (['obj', 'stl', 'off', 'gltf'] as const).find((format) => format === extension);
}
