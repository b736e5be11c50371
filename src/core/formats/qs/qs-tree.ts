import { boxCenter } from '../../geometry/bounds.js';
import {
  ancestorsOf,
  growNodeArrays,
  NO_LINK,
  PLAIN_COLOR,
  type SphereTree,
} from '../../geometry/sphere-tree.js';
import { subtract, type Vec3 } from '../../geometry/vector.js';
import { resized } from '../../resized.js';
import { coneCosine, coneSine, decodeColor, qsTables } from './qs-codes.js';
import { damage, type QsIndex } from './qs-index.js';
import {
  childCountOf,
  groupBytes,
  HAS_GRANDCHILDREN,
  MAX_GROUP,
  nodeBytes,
  OFFSET_BYTES,
  QS_HEADER_BYTES,
  SHAPE_MASK,
} from './qs-layout.js';
import { readQsNotes } from './qs-notes.js';

/** Rounding moves a centre off the surface by up to about this share of its radius. */
const ROUNDING_THICKNESS = 0.3;
/** When the arrays are full they gain this many times their nodes, but no more than a large cut has. */
const GROWTH = 5;
const MAX_GROWTH_NODES = 2e6;
/** Levels are kept in bytes. Only a damaged file goes deeper. */
const MAX_LEVEL = 255;
const CONE_CODES = [0, 1, 2, 3];
const CONE_COSINES = CONE_CODES.map(coneCosine);
/** The file has no thicknesses. A surface whose normals lean by an angle bulges by at most about its sine. */
const THICKNESSES = CONE_CODES.map((code) => 255 * Math.min(1, coneSine(code) + ROUNDING_THICKNESS));
/** Leaves make the outline, so they get the middle of their code's range. Rounding has widened them by a third. */
const LEAF_THICKNESSES = CONE_CODES.map((code) => (255 * coneSine(code - 0.5)) / 1.33);

/**
 * The part of a `.qs` file's tree that has been decoded. It starts as the roots, and `unpack` adds one node's
 * children. Until then a parent has its count of children, but `NO_LINK`.
 */
export class QsTree implements SphereTree {
  readonly origin: Vec3;
  readonly roots: number[];
  readonly leafCount: number;
  readonly oriented: boolean;
  nodeCount = 0;
  /** Of the nodes decoded so far. */
  depth = 0;
  spheres = new Float64Array(0);
  cones = new Float32Array(0);
  thicknesses = new Uint8Array(0);
  childCounts = new Uint8Array(0);
  links = new Uint32Array(0);
  colors?: Uint8Array;
  /** For each parent, where the group of its children lies in the file. */
  groupPositions = new Float64Array(0);

  readonly #index: QsIndex;
  readonly #hasFlatLeaves: boolean;
  #shapes = new Uint8Array(0);
  #levels = new Uint8Array(0);
  #fragmentOf = new Uint32Array(0);

  constructor(index: QsIndex) {
    const { fragments } = index;
    const notes = readQsNotes(index);
    this.#index = index;
    this.#hasFlatLeaves = notes?.isCloud ?? false;
    this.origin = notes ? boxCenter(notes.bulk) : fragments[0].root.center;
    this.roots = [...fragments.keys()];
    this.leafCount = fragments.reduce((sum, { leaves }) => sum + leaves, 0);
    this.oriented = notes?.oriented ?? true;
    if (fragments.some(({ colored }) => colored)) this.colors = new Uint8Array(0);
    this.reserve(fragments.length);
    this.reset();
  }

  /** Forgets all but the roots, and keeps the memory. */
  reset(): void {
    this.#index.fragments.forEach(({ start, root, rootShape }, node) => {
      this.spheres.set([...subtract(root.center, this.origin), root.radius], 4 * node);
      this.cones.set([0, 0, 1, -1], 4 * node);
      this.colors?.set(PLAIN_COLOR, 3 * node);
      this.thicknesses[node] = 255;
      this.groupPositions[node] = start;
      this.#setStructure(node, rootShape, 0, node);
    });
    this.nodeCount = this.roots.length;
  }

  /** Makes room for so many more nodes. The arrays are replaced only here. */
  reserve(count: number): void {
    // `unpack` refuses to go on once there are more nodes than the file has room for.
    const limit = Math.floor(this.#index.size / nodeBytes(false)) + MAX_GROUP;
    if (Math.min(limit, this.nodeCount + count) <= this.links.length) return;
    // Room that is never touched takes no memory, whereas each small step would leave a large copy behind.
    const spare = Math.min(GROWTH * this.nodeCount, MAX_GROWTH_NODES);
    const capacity = Math.min(limit, this.nodeCount + count + spare);
    growNodeArrays(this, capacity);
    this.groupPositions = resized(this.groupPositions, capacity);
    this.#shapes = resized(this.#shapes, capacity);
    this.#levels = resized(this.#levels, capacity);
    this.#fragmentOf = resized(this.#fragmentOf, capacity);
  }

  /** Where the group of a parent's children ends in the file. */
  groupEnd(node: number): number {
    const { colored } = this.#index.fragments[this.#fragmentOf[node]];
    return this.groupPositions[node] + groupBytes(this.#shapes[node], colored);
  }

  /** Where a node lies in the file. A root lies in its fragment's header. */
  positionOf(node: number): number {
    const [parent] = ancestorsOf(this, node);
    const { start, colored } = this.#index.fragments[this.#fragmentOf[node]];
    if (parent === undefined) return start - QS_HEADER_BYTES;
    return (
      this.groupEnd(parent) - (this.links[parent] + this.childCounts[parent] - node) * nodeBytes(colored)
    );
  }

  /** Decodes a parent's children from `bytes`, which start at `offset` in the file. Room must be reserved. */
  unpack(parent: number, bytes: Uint8Array, offset: number): void {
    const level = this.#levels[parent] + 1;
    // Offsets that lead to the same groups again would make the tree grow without bound.
    if (level > MAX_LEVEL || nodeBytes(false) * this.nodeCount > this.#index.size)
      throw this.#damage(parent, 'the tree outgrows its fragment');
    const start = this.groupPositions[parent] - offset;
    const hasOffset = (this.#shapes[parent] & HAS_GRANDCHILDREN) !== 0;
    this.#decodeChildren(parent, bytes, hasOffset ? start + OFFSET_BYTES : start);
    this.#locateGrandchildren(
      parent,
      hasOffset ? (wordAt(bytes, start) << 16) + wordAt(bytes, start + 2) : undefined,
    );
    this.links[parent] = this.nodeCount;
    this.nodeCount += this.childCounts[parent];
    this.depth = Math.max(this.depth, level);
    if (level === 1) this.#colorRoot(parent);
  }

  /** Into the places after the last node. */
  #decodeChildren(parent: number, bytes: Uint8Array, at: number): void {
    const { spheres, cones, colors, thicknesses, childCounts } = this;
    const { spheres: table, normals } = qsTables();
    const fragment = this.#fragmentOf[parent];
    const { colored } = this.#index.fragments[fragment];
    const level = this.#levels[parent] + 1;
    const x = spheres[4 * parent];
    const y = spheres[4 * parent + 1];
    const z = spheres[4 * parent + 2];
    const radius = spheres[4 * parent + 3];
    const end = this.nodeCount + childCounts[parent];
    for (let node = this.nodeCount; node < end; node++, at += nodeBytes(colored)) {
      const sphere = 4 * (wordAt(bytes, at) >> 3);
      const normal = 3 * (wordAt(bytes, at + 2) >> 2);
      const coneCode = bytes[at + 3] & 0b11;
      if (sphere >= table.length) throw this.#damage(parent, `${sphere / 4} is not a sphere code`);
      if (Number.isNaN(normals[normal])) throw this.#damage(parent, `${normal / 3} is not a normal code`);
      this.#setStructure(node, bytes[at + 1] & SHAPE_MASK, level, fragment);
      spheres[4 * node] = x + radius * table[sphere];
      spheres[4 * node + 1] = y + radius * table[sphere + 1];
      spheres[4 * node + 2] = z + radius * table[sphere + 2];
      spheres[4 * node + 3] = radius * table[sphere + 3];
      cones[4 * node] = normals[normal];
      cones[4 * node + 1] = normals[normal + 1];
      cones[4 * node + 2] = normals[normal + 2];
      cones[4 * node + 3] = CONE_COSINES[coneCode];
      if (childCounts[node] > 0) thicknesses[node] = THICKNESSES[coneCode];
      else thicknesses[node] = this.#hasFlatLeaves ? 0 : LEAF_THICKNESSES[coneCode];
      if (colored) decodeColor(wordAt(bytes, at + 4), colors!, 3 * node);
      else colors?.set(PLAIN_COLOR, 3 * node);
    }
  }

  /** The groups under the children that were just decoded follow each other, `offset` bytes on from their own group. */
  #locateGrandchildren(parent: number, offset: number | undefined): void {
    const { childCounts, groupPositions } = this;
    const { colored, end } = this.#index.fragments[this.#fragmentOf[parent]];
    let position = groupPositions[parent] + (offset ?? 0);
    for (let node = this.nodeCount; node < this.nodeCount + childCounts[parent]; node++) {
      if (childCounts[node] === 0) continue;
      if (offset === undefined) throw this.#damage(parent, 'a node has children that its parent denies');
      if (offset <= 0) throw this.#damage(parent, 'a group is not where its offset says');
      groupPositions[node] = position;
      position += groupBytes(this.#shapes[node], colored);
      if (position > end) throw this.#damage(parent, 'the tree outgrows its fragment');
    }
  }

  /** What is needed to unpack a node in its turn. */
  #setStructure(node: number, shape: number, level: number, fragment: number): void {
    this.childCounts[node] = childCountOf(shape);
    this.links[node] = NO_LINK;
    this.#shapes[node] = shape;
    this.#levels[node] = level;
    this.#fragmentOf[node] = fragment;
  }

  /** The file has no colour for a root, so it takes its children's. */
  #colorRoot(root: number): void {
    const { colors, childCounts, links } = this;
    for (let channel = 0; colors && channel < 3; channel++) {
      let sum = 0;
      for (let rank = 0; rank < childCounts[root]; rank++) sum += colors[3 * (links[root] + rank) + channel];
      colors[3 * root + channel] = sum / childCounts[root];
    }
  }

  /** In the group under `parent`. */
  #damage(parent: number, cause: string): Error {
    return damage(this.#index.name, this.groupPositions[parent], cause);
  }
}

const wordAt = (bytes: Uint8Array, at: number): number => (bytes[at] << 8) | bytes[at + 1];
