import { resized } from '../resized.js';
import type { Box } from './bounds.js';
import type { UpAxis } from './camera/framing.js';
import type { Vec3 } from './vector.js';

/**
 * A hierarchy of bounding spheres in packed arrays. Siblings are consecutive, and come after their parent.
 * Each node bounds the leaves under it; the spheres in between need not nest.
 */
export interface SphereTree {
  /** Where the spheres' zero lies in the file's own coordinates. */
  origin: Vec3;
  /** One, except for a `.qs` file of several fragments. */
  roots: number[];
  nodeCount: number;
  leafCount: number;
  /** Levels below the root. */
  depth: number;
  /** Centre xyz and radius. In doubles where each is decoded from its parent's, so that errors do not add up. */
  spheres: Float32Array | Float64Array;
  /** The normal cone: the mean normal xyz, and the cosine of the half-angle round it (see cones.ts). */
  cones: Float32Array;
  /** How far the surface reaches from the centre along the normal, in 255ths of the radius. */
  thicknesses: Uint8Array;
  childCounts: Uint8Array;
  /** A parent's first child. In a tree built from a mesh, a leaf's vertex, or `NO_LINK` for a sample. */
  links: Uint32Array;
  /** Mean sRGB bytes, where the model has colour. */
  colors?: Uint8Array;
  /** Where the model has them: the mean intensity as a byte, and the class of one of the node's leaves. */
  intensities?: Uint8Array;
  classes?: Uint8Array;
  /** Whether the normals are oriented. Estimated ones are not: each might point either way. */
  oriented: boolean;
}

export const NO_LINK = 0xffffffff;

export const SHADINGS = ['lit', 'unlit', 'eye-dome'] as const;
export type Shading = (typeof SHADINGS)[number];

/** How a model is shown when the page says nothing. The boxes are in the file's coordinates. */
export interface Presentation {
  /** Round all the points. */
  bounds: Box;
  /** Round all but the outliers. The opening view frames it. */
  bulk: Box;
  up?: UpAxis;
  shading: Shading;
  splatScale?: number;
}

/** The sRGB bytes of a surface that has no colour of its own. */
export const PLAIN_COLOR: Vec3 = [214, 196, 168];

/** How many numbers each of a tree's arrays holds for a node. */
const NODE_NUMBERS = {
  spheres: 4,
  cones: 4,
  thicknesses: 1,
  childCounts: 1,
  links: 1,
  colors: 3,
  intensities: 1,
  classes: 1,
};
type ArrayName = keyof typeof NODE_NUMBERS;

/** The arrays that a tree has, each with its numbers for a node. */
export const nodeArraysOf = (tree: SphereTree): [name: ArrayName, size: number][] =>
  (Object.entries(NODE_NUMBERS) as [ArrayName, number][]).filter(([name]) => tree[name]);

/** Replaces a tree's arrays with copies that have room for more nodes, `capacity` in all. */
export function growNodeArrays(tree: SphereTree, capacity: number): void {
  for (const [name, size] of nodeArraysOf(tree))
    Object.assign(tree, { [name]: resized(tree[name]!, size * capacity) });
}

export const childrenOf = ({ links, childCounts }: SphereTree, node: number): number[] =>
  Array.from({ length: childCounts[node] }, (_, rank) => links[node] + rank);

/** From the parent up to the root. Parents are not stored, but one scan backwards meets them all. */
export function ancestorsOf({ links, childCounts }: SphereTree, node: number): number[] {
  const ancestors: number[] = [];
  for (let child = node, parent = node - 1; parent >= 0; parent--) {
    if (child < links[parent] || child >= links[parent] + childCounts[parent]) continue;
    ancestors.push(parent);
    child = parent;
  }
  return ancestors;
}
