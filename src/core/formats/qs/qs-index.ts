/** The headers of a `.qs` file's fragments, which is all that must be read before any part of it can be. */
import { FigureError } from '../../errors.js';
import type { Sphere } from '../../geometry/bounds.js';
import {
  groupBytes,
  MAX_GROUP,
  nodeBytes,
  QS_COMMENT_HEADER_BYTES,
  QS_FLAGS,
  QS_HEADER,
  QS_HEADER_BYTES,
  QS_MAGIC,
  shapeOf,
} from './qs-layout.js';

/** Of each header this much is read. It holds our own notes; of a longer comment only the start is kept. */
const HEADER_READ_BYTES = 4096;

export interface QsFragment {
  /** Where its root's group starts in the file, and where it ends. */
  start: number;
  end: number;
  leaves: number;
  colored: boolean;
  root: Sphere;
  rootShape: number;
}

export interface QsIndex {
  name: string;
  /** The bytes that can be read: all of the file, or what has arrived of it. */
  size: number;
  fragments: QsFragment[];
  comments: string[];
}

/** Gives the bytes from `start` up to `end`, or up to the file's end if that comes first. */
export type ReadRange = (start: number, end: number) => Promise<Uint8Array>;

const fault = (name: string, problem: string): FigureError => new FigureError('format', `${name} ${problem}`);

export const damage = (name: string, position: number, cause: string): FigureError =>
  fault(name, `is damaged at byte ${position}: ${cause}. Write or download it again.`);

/** Whatever its version, which is the magic's last two characters. */
export const startsLikeQs = (bytes: Uint8Array): boolean =>
  textOf(bytes.subarray(0, 6)) === QS_MAGIC.slice(0, 6);

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/**
 * Steps from header to header, so the file's length need not be known. If only its first `arrived` bytes are
 * there yet, the index covers those.
 */
export async function readQsIndex(name: string, read: ReadRange, arrived?: number): Promise<QsIndex> {
  const index: QsIndex = { name, size: 0, fragments: [], comments: [] };
  const cutShort = fault(name, 'is cut short: it ends inside a fragment. Copy or download it again.');
  for (;;) {
    // Reading from one byte early shows that the fragment before is whole.
    const overlap = Math.min(1, index.size);
    const bytes = await read(index.size - overlap, index.size + HEADER_READ_BYTES);
    if (bytes.length > overlap && addFragment(index, bytes.subarray(overlap))) continue;
    if (arrived !== undefined) return { ...index, size: arrived };
    if (bytes.length !== overlap) throw cutShort;
    break;
  }
  if (index.fragments.length === 0) throw fault(name, 'holds no points.');
  return index;
}

/** False if the bytes end inside the header. */
function addFragment(index: QsIndex, bytes: Uint8Array): boolean {
  const { name, size: position } = index;
  if (bytes.length >= QS_MAGIC.length) checkMagic(name, position, textOf(bytes.subarray(0, QS_MAGIC.length)));
  if (bytes.length < QS_COMMENT_HEADER_BYTES) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [length, leaves, flags] = [QS_HEADER.length, QS_HEADER.leaves, QS_HEADER.flags].map((at) =>
    view.getInt32(at),
  );
  const isComment = (flags & QS_FLAGS.comment) !== 0;
  if (length < (isComment ? QS_COMMENT_HEADER_BYTES : QS_HEADER_BYTES) || length % 4 !== 0)
    throw damage(name, position, `a fragment cannot be ${length} bytes long`);
  index.size += length;
  if (isComment) {
    index.comments.push(textOf(bytes.subarray(QS_COMMENT_HEADER_BYTES, length)).replace(/\0+$/, ''));
    return true;
  }

  if (bytes.length < QS_HEADER_BYTES) return false;
  const [x, y, z, radius] = [0, 4, 8, 12].map((at) => view.getFloat32(QS_HEADER.root + at));
  const childCount = view.getInt32(QS_HEADER.rootChildren);
  const colored = (flags & QS_FLAGS.color) !== 0;
  if (!Number.isFinite(x + y + z + radius) || radius < 0)
    throw damage(name, position, 'the root is not a sphere');
  if (childCount < 2 || childCount > MAX_GROUP)
    throw damage(name, position, `the root cannot have ${childCount} children`);
  if (leaves < childCount || nodeBytes(colored) * leaves > length)
    throw damage(name, position, `a fragment of ${length} bytes cannot hold ${leaves} points`);
  // Where the root's children are all leaves, QSplat's viewer expects an offset that its writer leaves out.
  // Files of both kinds occur, and only their length tells them apart.
  const hasOffset = QS_HEADER_BYTES + groupBytes(shapeOf(childCount, true), colored) <= length;
  const rootShape = shapeOf(childCount, hasOffset);
  const root: Sphere = { center: [x, y, z], radius };
  index.fragments.push({
    start: position + QS_HEADER_BYTES,
    end: index.size,
    leaves,
    colored,
    root,
    rootShape,
  });
  return true;
}

function checkMagic(name: string, position: number, magic: string): void {
  if (magic === QS_MAGIC) return;
  if (position > 0) throw damage(name, position, 'what follows a fragment is not another fragment');
  if (/^QSplat\d\d/.test(magic)) {
    const problem = `is QSplat version ${magic.slice(6)}, and only version 11 can be read`;
    throw new FigureError('unsupported', `${name} ${problem}. Make it again from its mesh.`);
  }
  if (/^\s*</.test(magic)) throw fault(name, 'is an HTML page, not a .qs file. Check its address.');
  throw fault(name, `is not a .qs file: it does not start with "${QS_MAGIC}".`);
}
