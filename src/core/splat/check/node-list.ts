/** A sphere tree as a plain list, as a program prints it: `parent x y z radius [nx ny nz angle]` for each node. */
import { readPrintedRows, withoutFirstColumn, type Row } from '../../checking/printed-rows.js';
import { formatError } from '../../formats/file-errors.js';
import type { InputFile } from '../../formats/source.js';
import { childrenOf, type SphereTree } from '../../geometry/sphere-tree.js';
import { add, toRadians, vectorAt, type Vec3 } from '../../geometry/vector.js';

export interface ListedNode {
  /** Its place in the list, or −1 for a root. */
  parent: number;
  center: Vec3;
  radius: number;
  /** The normal cone. Its angle is from the axis to the side, in radians. */
  cone?: { axis: Vec3; angle: number };
  line?: number;
  /** The number that its row gives it, if any. */
  id?: number;
}

export interface NodeList {
  nodes: ListedNode[];
  /** The number that the file gives its first node. */
  firstNumber: number;
  /** How far printing may have moved a number of this size. */
  rounding(value: number): number;
  assumptions: string[];
}

const LAYOUT = 'parent x y z radius, perhaps followed by nx ny nz angle';
const SPHERE = [
  'parent|parent.*',
  ...[...'xyz'].map((x) => `${x}|(c|p|pos|cent(er|re))${x}`),
  'radius|rad|r',
];
const CONE = [...[...'xyz'].map((axis) => `(n|normal|axis)${axis}`), '.*angle.*|theta|alpha'];
const HEADERS = [[...SPHERE, ...CONE], SPHERE].flatMap((names) => [
  ['id|i|node|nodeid|index', ...names],
  names,
]);
/** The numbers in a row, without and with a normal cone. A number of the row's own adds one. */
const WIDTHS = [5, 9];
/** −1, printed as an unsigned number. */
const UNSIGNED_NONE = 2 ** 31;

/** A root may name no node, or itself. */
const parentsFrom = (printed: number[], base: number): number[] =>
  printed.map((number, at) =>
    !(number >= base && number < UNSIGNED_NONE) || number - base === at ? -1 : number - base,
  );

/** A parent that no row is called is placed past the end, unless it stands for none. */
function parentsByIds(printed: number[], ids: number[]): number[] {
  const places = new Map(ids.map((id, at) => [id, at]));
  return printed.map((number, at) =>
    number === ids[at]
      ? -1
      : (places.get(number) ?? (number > 0 && number < UNSIGNED_NONE ? ids.length : -1)),
  );
}

/**
 * Counted from the wrong number, a tree gets more roots, parents past its end, or parents with a single child.
 * The first two are impossible, so one of them outweighs any number of the third.
 */
function oddities(parents: number[]): number {
  const childCounts = new Map<number, number>();
  for (const parent of parents) childCounts.set(parent, (childCounts.get(parent) ?? 0) + 1);
  const strays = parents.filter((parent) => parent >= parents.length).length;
  const singles = [...childCounts].filter(([parent, count]) => parent >= 0 && count === 1).length;
  return parents.length * (Math.abs((childCounts.get(-1) ?? 0) - 1) + strays) + singles;
}

/** Radians, degrees and cosines are told apart by their range, and by whether they grow towards the root. */
function angleUnit(angles: number[], rootAngle: number): { name?: string; toAngle(value: number): number } {
  const largest = angles.reduce((most, angle) => Math.max(most, Math.abs(angle) || 0), 0);
  const median = angles.toSorted((a, b) => a - b)[angles.length >> 1];
  // A full turn in radians may have been rounded up.
  if (largest > 2 * Math.PI + 1e-3) return { name: 'in degrees', toAngle: toRadians };
  if (largest <= 1 && rootAngle < median) return { name: 'given as cosines', toAngle: Math.acos };
  return { toAngle: (value) => value };
}

/** The rows without any numbers of their own, which are then the `ids`. */
function separateIds(name: string, printed: Row[]): { rows: Row[]; ids?: number[] } {
  const ids = printed.map(({ numbers }) => numbers[0]);
  const hasIds =
    printed.every(({ numbers }) => WIDTHS.includes(numbers.length - 1) && Number.isInteger(numbers[0])) &&
    new Set(ids).size === ids.length;
  const rows = hasIds ? withoutFirstColumn(printed) : printed;
  // A root's parent may be a word, which is read as NaN.
  const odd = rows.find(({ numbers }) => !WIDTHS.includes(numbers.length) || Math.abs(numbers[0] % 1) > 0);
  if (odd) {
    const cause = `each row should be ${LAYOUT}, where parent is a whole number. Rows may start with a number of their own.`;
    throw formatError(`${name}, line ${odd.line}`, cause);
  }
  return { rows, ids: hasIds ? ids : undefined };
}

/** Each row's parent as a place in the list. Rows with no `ids` count from 0 or from 1, whichever makes a better tree. */
function findParents(printed: number[], ids?: number[]): { parents: number[]; firstNumber: number } {
  if (ids)
    return {
      parents: parentsByIds(printed, ids),
      firstNumber: ids.reduce((least, id) => Math.min(least, id)),
    };
  const [fromZero, fromOne] = [parentsFrom(printed, 0), parentsFrom(printed, 1)];
  return oddities(fromOne) < oddities(fromZero)
    ? { parents: fromOne, firstNumber: 1 }
    : { parents: fromZero, firstNumber: 0 };
}

export function readNodeList(file: InputFile): NodeList {
  const widths = WIDTHS.flatMap((width) => [width, width + 1]);
  const printed = readPrintedRows(file, { widths, headers: HEADERS, description: LAYOUT });
  const { rows, ids } = separateIds(file.name, printed.rows);
  const { parents, firstNumber } = findParents(
    rows.map(({ numbers }) => numbers[0]),
    ids,
  );
  const unit = angleUnit(
    rows.flatMap((row) => row.numbers.slice(8)),
    rows[parents.indexOf(-1)]?.numbers[8],
  );
  const nodes = rows.map(({ line, numbers: [, x, y, z, radius, ...cone] }, at): ListedNode => {
    const given = cone.length > 0 ? { axis: vectorAt(cone, 0), angle: unit.toAngle(cone[3]) } : undefined;
    return { parent: parents[at], center: [x, y, z], radius, cone: given, line, id: ids?.[at] };
  });
  const assumptions = [
    `Nodes are numbered from ${firstNumber}.`,
    ...(nodes.some(({ cone }) => cone) ? [] : ['The rows have no cones, so only the spheres are checked.']),
    ...(unit.name ? [`Cone angles are ${unit.name}.`] : []),
  ];
  return { nodes, firstNumber, rounding: printed.rounding, assumptions };
}

/** One of our own trees as such a list. */
export function listNodes(tree: SphereTree): NodeList {
  const { spheres, cones, origin } = tree;
  const nodes = Array.from({ length: tree.nodeCount }, (_, node): ListedNode => {
    const [x, y, z, radius] = spheres.subarray(4 * node, 4 * node + 4);
    const [nx, ny, nz, cosine] = cones.subarray(4 * node, 4 * node + 4);
    const cone = tree.oriented ? { axis: [nx, ny, nz] as Vec3, angle: Math.acos(cosine) } : undefined;
    return { parent: -1, center: add([x, y, z], origin), radius, cone };
  });
  for (const node of nodes.keys()) for (const child of childrenOf(tree, node)) nodes[child].parent = node;
  // Nothing was printed, but single precision keeps 23 bits.
  const rootRadius = nodes[tree.roots[0]].radius;
  return { nodes, firstNumber: 0, rounding: () => 2 ** -23 * rootRadius, assumptions: [] };
}
