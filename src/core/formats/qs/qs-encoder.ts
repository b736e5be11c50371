/** A binary tree as the sibling groups of a `.qs` file, level by level. */
import type { Sphere } from '../../geometry/bounds.js';
import type { SphereTree } from '../../geometry/sphere-tree.js';
import { resized } from '../../resized.js';
import { progressOf, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { encodeColor, encodeNormalAndCone, encodeSphere, qsTables } from './qs-codes.js';
import { QsGrouping } from './qs-grouping.js';
import {
  childCountOf,
  HAS_GRANDCHILDREN,
  MAX_GROUP,
  MAX_GROUP_BYTES,
  OFFSET_BYTES,
  shapeOf,
  writeNode,
} from './qs-layout.js';

/**
 * A child is placed to within a 13th of its parent's radius. A leaf that is under a 5th of it is therefore left
 * with the parent that it has in the binary tree, and one under a 10th of even that is written as a parent of two
 * copies of itself, since the format has no only children. Each round of copies is about six times as exact.
 */
export const MAX_LEAF_RATIO = 5;
const MAX_UNCOPIED_RATIO = 10;
/** Enough for a stray point that is a hundred million times its own radius away. */
const MAX_COPY_ROUNDS = 9;
/** A node that rounding has made this many times too large skips no level, so that its subtree soon recovers. */
const MAX_SWELLING = 2;
const GROUPS_PER_STEP = 1 << 13;
const step = stepsOf('write', { plan: 1, encode: 3 });

export interface LeafRule {
  /** A mesh's leaves are rounded outwards, so that no holes open. A cloud's go to the nearest code. */
  mustHold: boolean;
  /** Smaller leaves are placed no more exactly than one of this radius. */
  minRadius: number;
}

export interface EncodedTree {
  /** The root's group always opens with an offset, as QSplat's viewer expects of a fragment. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Where each level of groups starts, and where the last ends. */
  levelStarts: number[];
  rootShape: number;
  leaves: number;
  nodes: number;
}

/** In place of the position of an offset, for a group that follows its elder sibling's and needs none. */
const NO_OFFSET = -1;

/** The groups of one level, which are chosen while the level above them is written. */
class GroupQueue {
  count = 0;
  /** For each group, its parent's sphere as a reader will decode it, so that rounding errors do not add up. */
  parentSpheres = new Float64Array(0);
  /** `MAX_GROUP` places for each group, with nodes of the binary tree. */
  members = new Uint32Array(0);
  shapes = new Uint8Array(0);
  /** How many of each group's ancestors are already the one leaf that it repeats. */
  copyRounds = new Uint8Array(0);
  /** Where the offset lies that must point at each group. */
  offsetPositions = new Int32Array(0);

  reserve(count: number): void {
    if (this.count + count <= this.shapes.length) return;
    const capacity = 2 * this.count + count;
    this.parentSpheres = resized(this.parentSpheres, 4 * capacity);
    this.members = resized(this.members, MAX_GROUP * capacity);
    this.shapes = resized(this.shapes, capacity);
    this.copyRounds = resized(this.copyRounds, capacity);
    this.offsetPositions = resized(this.offsetPositions, capacity);
  }
}

/** `root` is the sphere that a reader will have for node 0. It must hold that node's children. */
export function* encodeTree(tree: SphereTree, root: Sphere, rule: LeafRule): Work<EncodedTree> {
  const grouping = new QsGrouping(tree);
  yield* step('plan', grouping.plan());
  return yield* step('encode', new Encoder(tree, grouping, rule).encode(root));
}

class Encoder {
  readonly #tree: SphereTree;
  readonly #grouping: QsGrouping;
  readonly #rule: LeafRule;
  #bytes = new Uint8Array(0);
  #position = 0;
  /** The level that is being written, and the one below it. */
  #level = new GroupQueue();
  #below = new GroupQueue();
  #leaves = 0;
  #nodes = 1;

  constructor(tree: SphereTree, grouping: QsGrouping, rule: LeafRule) {
    this.#tree = tree;
    this.#grouping = grouping;
    this.#rule = rule;
  }

  *encode(root: Sphere): Work<EncodedTree> {
    this.#below.reserve(1);
    this.#below.parentSpheres.set([...root.center, root.radius]);
    const rootShape = (this.#below.shapes[0] = this.#queueGroupUnder(0, 0, NO_OFFSET) | HAS_GRANDCHILDREN);
    const levelStarts = [0];
    while (this.#below.count > 0) {
      yield* this.#writeLevel();
      levelStarts.push(this.#position);
    }
    const bytes = this.#bytes.slice(0, this.#position);
    return { bytes, levelStarts, rootShape, leaves: this.#leaves, nodes: this.#nodes };
  }

  *#writeLevel(): Work<void> {
    [this.#level, this.#below] = [this.#below, new GroupQueue()];
    const { count } = this.#level;
    this.#bytes = resized(this.#bytes, this.#position + MAX_GROUP_BYTES * count);
    for (let start = 0; start < count; start += GROUPS_PER_STEP) {
      this.#writeGroups(start, Math.min(count, start + GROUPS_PER_STEP));
      yield progressOf('write', this.#leaves, this.#tree.leafCount);
    }
  }

  #writeGroups(start: number, end: number): void {
    const { members, shapes, offsetPositions } = this.#level;
    const view = new DataView(this.#bytes.buffer);
    for (let group = start; group < end; group++) {
      // Only now is it known where the offset on the level above must point.
      const above = offsetPositions[group];
      if (above !== NO_OFFSET) view.setInt32(above, this.#position - above);
      let offsetPosition = this.#position;
      if (shapes[group] & HAS_GRANDCHILDREN) this.#position += OFFSET_BYTES;
      this.#below.reserve(MAX_GROUP);
      for (let rank = 0; rank < childCountOf(shapes[group]); rank++) {
        const isParent = this.#writeMember(view, group, members[MAX_GROUP * group + rank], offsetPosition);
        if (isParent) offsetPosition = NO_OFFSET;
      }
    }
  }

  /** Returns whether the node is a parent in the file. */
  #writeMember(view: DataView, group: number, node: number, offsetPosition: number): boolean {
    const { spheres, colors } = this.#tree;
    const { parentSpheres, copyRounds } = this.#level;
    const radius = parentSpheres[4 * group + 3];
    const isParent = this.#isParent(node, radius, copyRounds[group]);
    const code = encodeSphere(
      (spheres[4 * node] - parentSpheres[4 * group]) / radius,
      (spheres[4 * node + 1] - parentSpheres[4 * group + 1]) / radius,
      (spheres[4 * node + 2] - parentSpheres[4 * group + 2]) / radius,
      spheres[4 * node + 3] / radius,
      isParent || this.#rule.mustHold,
    );
    let shape = 0;
    if (isParent) {
      const table = qsTables().spheres;
      const { parentSpheres: decoded, count } = this.#below;
      for (let axis = 0; axis < 3; axis++)
        decoded[4 * count + axis] = parentSpheres[4 * group + axis] + radius * table[4 * code + axis];
      decoded[4 * count + 3] = radius * table[4 * code + 3];
      shape = this.#queueGroupUnder(node, copyRounds[group], offsetPosition);
    } else this.#leaves++;
    const color = colors && encodeColor(colors, 3 * node);
    this.#position = writeNode(
      view,
      this.#position,
      code,
      shape,
      encodeNormalAndCone(this.#tree, node),
      color,
    );
    this.#nodes++;
    return isParent;
  }

  /** Returns the node's shape. Its decoded sphere must already be in the next place of the level below. */
  #queueGroupUnder(node: number, copyRounds: number, offsetPosition: number): number {
    const queue = this.#below;
    const group = queue.count++;
    const radius = queue.parentSpheres[4 * group + 3];
    const first = MAX_GROUP * group;
    const end = this.#chooseMembers(node, radius, queue.members, first);
    if (this.#tree.childCounts[node] === 0) copyRounds++;
    let hasGrandchildren = false;
    for (let at = first; at < end; at++)
      hasGrandchildren ||= this.#isParent(queue.members[at], radius, copyRounds);
    queue.copyRounds[group] = copyRounds;
    queue.offsetPositions[group] = offsetPosition;
    return (queue.shapes[group] = shapeOf(end - first, hasGrandchildren));
  }

  /** Writes a node's children in the file to `members` from `first` on, and returns where they end. */
  #chooseMembers(node: number, decodedRadius: number, members: Uint32Array, first: number): number {
    const { spheres, childCounts, links } = this.#tree;
    if (childCounts[node] === 0) {
      members[first] = members[first + 1] = node;
      return first + 2;
    }
    const end = this.#grouping.groupUnder(node, members, first);
    let mustKeepLevel = decodedRadius > MAX_SWELLING * spheres[4 * node + 3];
    for (let at = first; at < end; at++)
      mustKeepLevel ||= this.#isLeafSmallerThan(members[at], decodedRadius / MAX_LEAF_RATIO);
    if (!mustKeepLevel) return end;
    members[first] = links[node];
    members[first + 1] = links[node] + 1;
    return first + 2;
  }

  #isLeafSmallerThan(node: number, radius: number): boolean {
    const { spheres, childCounts } = this.#tree;
    return childCounts[node] === 0 && Math.max(spheres[4 * node + 3], this.#rule.minRadius) < radius;
  }

  /** A leaf that is too small to be placed from its parent becomes the parent of two copies. */
  #isParent(node: number, parentRadius: number, copyRounds: number): boolean {
    if (this.#tree.childCounts[node] > 0) return true;
    return copyRounds < MAX_COPY_ROUNDS && this.#isLeafSmallerThan(node, parentRadius / MAX_UNCOPIED_RATIO);
  }
}
