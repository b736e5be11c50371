/**
 * Where things lie in a `.qs` file. All numbers are big-endian, and `qs-codes.ts` says what the codes mean.
 *
 *   file      fragment, fragment…
 *   fragment  header, then groups level by level, padded to a multiple of 4 bytes. A comment has text instead
 *   group     an offset if any of its nodes is a parent, then 2 to 4 nodes: the children of one parent
 *   offset    32 bits, from itself to the group under the first of those parents. The others' groups follow that one
 *   node      sphere code (13 bits) and shape (3), normal code (14) and cone code (2), and perhaps a colour (16)
 */

export const QS_MAGIC = 'QSplat11';
export const QS_FLAGS = { color: 1, comment: 2 } as const;
/** Where the fields of a fragment's header start, after the magic. The root is a sphere of four floats. */
export const QS_HEADER = { length: 8, leaves: 12, flags: 16, root: 20, rootChildren: 36 } as const;
export const QS_HEADER_BYTES = 40;
/** A comment's header ends with its flags. */
export const QS_COMMENT_HEADER_BYTES = 20;

export const MAX_GROUP = 4;
export const OFFSET_BYTES = 4;
/** An offset and four coloured nodes. */
export const MAX_GROUP_BYTES = 28;

/**
 * A node's shape tells the size of the group under it. Its low two bits are the children less one, or 0 for a leaf,
 * and this bit says that the group opens with an offset.
 */
export const HAS_GRANDCHILDREN = 0b100;
export const SHAPE_MASK = 0b111;

export const shapeOf = (childCount: number, hasGrandchildren: boolean): number =>
  (childCount - 1) | (hasGrandchildren ? HAS_GRANDCHILDREN : 0);

export const childCountOf = (shape: number): number => (shape & 0b11 ? (shape & 0b11) + 1 : 0);

export const nodeBytes = (colored: boolean): number => (colored ? 6 : 4);

/** The size of the group under a parent. */
export const groupBytes = (shape: number, colored: boolean): number =>
  (shape & HAS_GRANDCHILDREN ? OFFSET_BYTES : 0) + childCountOf(shape) * nodeBytes(colored);

export const fragmentBytes = (bytesOfGroups: number): number =>
  4 * Math.ceil((QS_HEADER_BYTES + bytesOfGroups) / 4);

/** Writes a node with its colour, if the fragment has any, and returns where it ends. */
export function writeNode(
  view: DataView,
  at: number,
  sphereCode: number,
  shape: number,
  normalAndCone: number,
  color: number | undefined,
): number {
  view.setUint16(at, (sphereCode << 3) | shape);
  view.setUint16(at + 2, normalAndCone);
  if (color !== undefined) view.setUint16(at + 4, color);
  return at + nodeBytes(color !== undefined);
}
