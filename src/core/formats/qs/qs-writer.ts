import { FigureError } from '../../errors.js';
import type { Sphere } from '../../geometry/bounds.js';
import type { SphereTree } from '../../geometry/sphere-tree.js';
import { add, distance, subtract, type Vec3 } from '../../geometry/vector.js';
import type { Work } from '../../work.js';
import { encodeTree, type LeafRule } from './qs-encoder.js';
import type { QsFragment } from './qs-index.js';
import { childCountOf, fragmentBytes, QS_FLAGS, QS_HEADER, QS_HEADER_BYTES, QS_MAGIC } from './qs-layout.js';
import { writeQsNotes, type QsNotes } from './qs-notes.js';

/** What the writer cannot tell from the tree. */
export type GivenNotes = Omit<QsNotes, 'leaves' | 'copies' | 'nodes' | 'depth' | 'oriented'>;

/** Rounding the root's radius to single precision must not shrink it. */
const ROUND_UP = 1 + 1e-6;

/** A sphere round `exact` that a header can hold, in single precision. Both are relative to `origin`. */
export function storableRoot(exact: Sphere, origin: Vec3): Sphere {
  const center = subtract(add(exact.center, origin).map(Math.fround) as Vec3, origin);
  return { center, radius: Math.fround((distance(center, exact.center) + exact.radius) * ROUND_UP) };
}

/** `root` is in the file's coordinates. */
export function fragmentHeader(length: number, fragment: Omit<QsFragment, 'start' | 'end'>): Uint8Array {
  const { leaves, colored, root, rootShape } = fragment;
  const bytes = new Uint8Array(QS_HEADER_BYTES);
  const view = new DataView(bytes.buffer);
  new TextEncoder().encodeInto(QS_MAGIC, bytes);
  view.setInt32(QS_HEADER.length, length);
  view.setInt32(QS_HEADER.leaves, leaves);
  view.setInt32(QS_HEADER.flags, colored ? QS_FLAGS.color : 0);
  [...root.center, root.radius].forEach((value, index) => view.setFloat32(QS_HEADER.root + 4 * index, value));
  view.setInt32(QS_HEADER.rootChildren, childCountOf(rootShape));
  return bytes;
}

/** A binary tree as a `.qs` file: a comment with our notes, and one fragment. */
export function* writeQs(tree: SphereTree, rule: LeafRule, given: GivenNotes): Work<Uint8Array<ArrayBuffer>> {
  if (tree.leafCount < 2) throw new FigureError('geometry', 'A .qs file needs at least two points.');
  const { spheres, origin, oriented } = tree;
  const root = storableRoot({ center: [spheres[0], spheres[1], spheres[2]], radius: spheres[3] }, origin);
  const { bytes, levelStarts, rootShape, leaves, nodes } = yield* encodeTree(tree, root, rule);
  const counts = { leaves, copies: leaves - tree.leafCount, nodes, depth: levelStarts.length - 1 };
  const notes = writeQsNotes({ ...given, ...counts, oriented });
  const length = fragmentBytes(bytes.length);
  const placed = { ...root, center: add(root.center, origin) };
  const file = new Uint8Array(notes.length + length);
  file.set(notes);
  file.set(fragmentHeader(length, { leaves, colored: !!tree.colors, root: placed, rootShape }), notes.length);
  file.set(bytes, notes.length + QS_HEADER_BYTES);
  return file;
}
