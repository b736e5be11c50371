// Hoppe, "View-Dependent Refinement of Progressive Meshes", 1997.
import type { Box } from '../geometry/bounds.js';
import type { Vec3 } from '../geometry/vector.js';
import type { WedgeColorValues } from './appearance/wedge-colors.js';
import type { Wedges } from './appearance/wedges.js';
import type { Winding } from './hierarchy/winding.js';

/** One list per contraction: list k is `items` from `starts[k]` up to `starts[k + 1]`. */
export interface Lists {
  starts: Uint32Array;
  items: Uint32Array;
}

/**
 * An entry of `touched` packs a face with its role in the contraction: it has a corner at the kept child, has one
 * at the merged child, or has both and is killed.
 */
export const AT_KEPT = 0;
export const AT_MERGED = 1;
export const KILLED = 2;

export const packEntry = (face: number, role: number): number => 4 * face + role;
export const faceOfEntry = (entry: number): number => entry >>> 2;
export const isKilled = (entry: number): boolean => (entry & KILLED) !== 0;
/** For a face that is not killed: 0 if its corner is at the kept child, and 1 if at the merged one. */
export const childOfEntry = (entry: number): number => entry & AT_MERGED;

/**
 * A forest of vertices. The leaves are the mesh's own, and node `leafCount + k` is made by contraction k, so a
 * parent's number is above its children's. Positions are relative to `origin`.
 */
export interface VertexHierarchy extends WedgeColorValues {
  leafCount: number;
  nodeCount: number;
  /** The mesh's own faces. Those numbered after them are stitches; see `hierarchy/stitches.ts`. */
  faceCount: number;
  origin: Vec3;
  /** The bounding box of the original surface. */
  box: Box;
  winding: Winding;

  /** For each node. A root's parent is −1, and its depth 0. */
  parents: Int32Array;
  depths: Uint32Array;
  /** The greatest depth. */
  height: number;
  /** The roots of trees that have faces, which leaves out unreferenced vertices. */
  roots: Uint32Array;
  /** The vertex of the file that each node carries the number of. */
  vertexIds: Uint32Array;
  positions: Float32Array;
  /** Centre and radius, and normal cones as in `geometry/cones.ts`. Each holds those of the node's children. */
  spheres: Float32Array;
  cones: Float32Array;
  /** A distance, never below a child's. Infinity marks the splits that make up the coarsest mesh. */
  errors: Float32Array;

  /** Packed unit xyz per wedge. */
  normals: Float32Array;
  normalWedges: Wedges;

  /** For each contraction: the kept child and the merged one. */
  children: Uint32Array;
  /** An entry for each face that it changes, and after those for each that it kills. */
  touched: Lists;
  /** What must be split before it: its parent, the next contraction on each of its faces, and what restores a killed face's third vertex. */
  prerequisites: Lists;

  /** Three nodes for each face, as it was when it died or when the contractions ended. */
  coarsestCorners: Uint32Array;
  /** The faces that outlive every contraction. */
  rootFaces: Uint32Array;
  /** For each stitch, the face of the mesh beside it. */
  stitchedFaces: Uint32Array;
}

/** What `measure-nodes.ts` finds, and the criteria test. */
export type Bounds = Pick<VertexHierarchy, 'errors' | 'spheres' | 'cones'>;
/** What the contractions alone tell of a hierarchy. */
export type Unmeasured = Omit<VertexHierarchy, keyof Bounds>;
