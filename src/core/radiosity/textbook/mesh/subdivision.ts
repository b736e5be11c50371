// Each facet is a binary tree of convex polygons. Patches are nodes near its root, and elements are its leaves.
import { FigureError } from '../../../errors.js';
import type { Vec3 } from '../../../geometry/vector.js';
import { forEachInSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { meshing } from '../progress.js';
import { discontinuitiesOn } from './discontinuities.js';
import { pointOn, type Facet } from './facets.js';
import {
  extentOf,
  lineThrough,
  measurePolygon,
  splitPolygon,
  touchesPolygon,
  type Extent,
  type Line,
  type Polygon,
  type Segment,
} from './polygon.js';
import type { Room } from './room.js';
import { RAY_OFFSET, SNAP, WELD } from './tolerances.js';

const MAX_ELEMENTS = 600_000;
/** A node with more discontinuity edges than this is halved before it is cut along them, unless it is tiny. */
const MOST_EDGES = 12;
const LEAST_HALVED_SIZE = 0.01;
/** The halves of anything shorter would be hardly wider than the distance at which corners are welded. */
const SHORTEST_HALVED = 5 * WELD;
const NO_DISCONTINUITIES: Segment[] = [];

/** The regular grid of elements on a facet. Each array is for u, then v. */
export interface Lattice {
  start: number[];
  step: number[];
  cells: number[];
  cellsPerPatch: number[];
}

/** From where a polygon of a facet sees the room: just above its centroid. */
export function eyeOn(facet: Facet, outline: Polygon): Vec3 {
  const { u, v } = measurePolygon(outline);
  return pointOn(facet, u, v, RAY_OFFSET);
}

export class ElementNode {
  readonly area: number;
  /** The centroid. */
  readonly u: number;
  readonly v: number;
  /** The parts below and above `cut`. */
  children: [ElementNode, ElementNode] | undefined;
  cut: Line | undefined;

  constructor(
    readonly facet: Facet,
    readonly lattice: Lattice,
    readonly outline: Polygon,
    /** The part of the lattice that holds the node, in cells. */
    public span: Extent,
    /** Those that cross the node or run along it. */
    readonly discontinuities: Segment[],
  ) {
    ({ area: this.area, u: this.u, v: this.v } = measurePolygon(outline));
  }

  get eye(): Vec3 {
    return eyeOn(this.facet, this.outline);
  }

  /** The longer side of its box. */
  get size(): number {
    const [u0, v0, u1, v1] = extentOf(this.outline);
    return Math.max(u1 - u0, v1 - v0);
  }

  /** Halves its longer extent. False if it is too small for that. */
  halve(): boolean {
    const [u0, v0, u1, v1] = extentOf(this.outline);
    // The slack makes a square choose the same way however its sides were rounded.
    const axis = u1 - u0 > 0.999 * (v1 - v0) ? 0 : 1;
    if ((axis === 0 ? u1 - u0 : v1 - v0) < SHORTEST_HALVED) return false;
    while (!this.children) this.cutLattice(axis, (this.span[axis] + this.span[axis + 2]) / 2);
    return true;
  }

  /** Cuts along a line of the lattice or, if that misses the node, narrows its span. */
  cutLattice(axis: number, cell: number): void {
    const line: Line = [1 - axis, axis, this.lattice.start[axis] + cell * this.lattice.step[axis]];
    const spans = [this.span.with(axis + 2, cell), this.span.with(axis, cell)] as Extent[];
    const missedSide = this.cutAlong(line, spans);
    if (missedSide !== undefined) this.span = spans[missedSide];
  }

  /** If the line misses the node, gives the side on which the node lies instead. */
  cutAlong(line: Line, spans = [this.span, this.span]): 0 | 1 | undefined {
    const [below, above] = splitPolygon(this.outline, line);
    if (!below || !above) return below ? 0 : 1;
    this.cut = line;
    this.children = [this.#part(below, spans[0]), this.#part(above, spans[1])];
    return undefined;
  }

  #part(outline: Polygon, span: Extent): ElementNode {
    const discontinuities = this.discontinuities.filter((discontinuity) =>
      touchesPolygon(discontinuity, outline, 2 * WELD),
    );
    return new ElementNode(
      this.facet,
      this.lattice,
      outline,
      span,
      discontinuities.length > 0 ? discontinuities : NO_DISCONTINUITIES,
    );
  }
}

/** From the first tree's first leaf to the last tree's last. This is the order in which elements are numbered. */
export function leavesUnder(roots: ElementNode[]): ElementNode[] {
  const found: ElementNode[] = [];
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!node.children) found.push(node);
    else pending.push(node.children[1], node.children[0]);
  }
  return found;
}

/** Cuts until every node lies within one block of the lattice, whose size in cells is `block`. */
function cutIntoBlocks(node: ElementNode, block: number[], found: ElementNode[]): void {
  while (!node.children) {
    const firsts = [0, 1].map((axis) => Math.floor(node.span[axis] / block[axis]));
    const counts = [0, 1].map((axis) => Math.ceil(node.span[axis + 2] / block[axis]) - firsts[axis]);
    const axis = counts[0] >= counts[1] ? 0 : 1;
    if (counts[axis] === 1) return void found.push(node);
    node.cutLattice(axis, (firsts[axis] + (counts[axis] >> 1)) * block[axis]);
  }
  for (const child of node.children) cutIntoBlocks(child, block, found);
}

function cutAtDiscontinuities(root: ElementNode, found: ElementNode[]): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    // A cut runs right across its node, so many of them in one large node would make many slivers.
    if (node.discontinuities.length > MOST_EDGES && node.size > LEAST_HALVED_SIZE) node.halve();
    for (const discontinuity of node.discontinuities) {
      if (node.children) break;
      if (touchesPolygon(discontinuity, node.outline, -SNAP / 2)) node.cutAlong(lineThrough(discontinuity));
    }
    if (node.children) pending.push(node.children[1], node.children[0]);
    else found.push(node);
  }
}

export interface MeshSizes {
  /** The longest that a side may be. */
  patch(facet: Facet): number;
  element: number;
  /** Whether they are also cut where another face stands on theirs. */
  cutsAtContacts: boolean;
}

function latticeOf(facet: Facet, sizes: MeshSizes): Lattice {
  const extent = extentOf(facet.outline);
  const lattice: Lattice = { start: extent.slice(0, 2), step: [], cells: [], cellsPerPatch: [] };
  // A side of 1 with a size of 0.5 has two parts, however the division rounds.
  const parts = (length: number, size: number): number => Math.ceil(length / size - 1e-6) || 1;
  for (const axis of [0, 1]) {
    const length = extent[axis + 2] - extent[axis];
    const patches = parts(length, sizes.patch(facet));
    const perPatch = parts(length / patches, sizes.element);
    lattice.cellsPerPatch.push(perPatch);
    lattice.cells.push(patches * perPatch);
    lattice.step.push(length / (patches * perPatch));
  }
  return lattice;
}

export interface BaseMesh {
  /** One for each facet. */
  roots: ElementNode[];
  /** In the order of the trees. */
  patches: ElementNode[];
}

/** Regular patches and elements, cut so that none straddles a discontinuity. */
export function* layOutMesh(room: Room, sizes: MeshSizes): Work<BaseMesh> {
  const lattices = room.facets.map((facet) => latticeOf(facet, sizes));
  const checkCount = (count: number): void => {
    if (count <= MAX_ELEMENTS) return;
    throw new FigureError(
      'limit',
      `${room.scene.name} would need more than 600,000 elements. Make the patch and element sizes larger, in the scene's own unit, or simplify the scene.`,
    );
  };
  checkCount(lattices.reduce((sum, { cells }) => sum + cells[0] * cells[1], 0));
  const mesh: BaseMesh = { roots: [], patches: [] };
  const elements: ElementNode[] = [];
  // A block is a patch's part of the lattice, before discontinuities cut it.
  const blocks: ElementNode[] = [];
  const addBlocks = (facet: Facet, index: number): void => {
    const lattice = lattices[index];
    const span: Extent = [0, 0, lattice.cells[0], lattice.cells[1]];
    const discontinuities = sizes.cutsAtContacts ? discontinuitiesOn(facet, room) : NO_DISCONTINUITIES;
    mesh.roots.push(new ElementNode(facet, lattice, facet.outline, span, discontinuities));
    cutIntoBlocks(mesh.roots[index], lattice.cellsPerPatch, blocks);
  };
  const addElements = (block: ElementNode): void => {
    const first = mesh.patches.length;
    cutAtDiscontinuities(block, mesh.patches);
    for (const patch of mesh.patches.slice(first)) cutIntoBlocks(patch, [1, 1], elements);
    checkCount(elements.length);
  };
  yield* meshing('patches', forEachInSlices('mesh', room.facets, 16, addBlocks));
  yield* meshing('elements', forEachInSlices('mesh', blocks, 1, addElements));
  return mesh;
}
