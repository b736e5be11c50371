/**
 * QSplat's traversal, from a tree and a view to the nodes that are drawn. `Traversal.#visit` is the paper's
 * recursion, and the table in docs/how-it-works/splatting.md.
 */
import { MAX_GROUP } from '../formats/qs/qs-layout.js';
import type { Camera, Size } from '../geometry/camera.js';
import type { SphereTree } from '../geometry/sphere-tree.js';
import { progressOf } from '../slices.js';
import type { Work } from '../work.js';
import { CellNumbering } from './traverse/cells.js';
import { GrowingCut, type Cut } from './traverse/cut.js';
import { ALL_PLANES, OUTSIDE, Viewpoint } from './traverse/viewpoint.js';

const VISITS_PER_STEP = 1 << 16;
/** The count goes as 1 ÷ size², so each try at meeting a budget has about two thirds of the last one's splats. */
const COARSENING = 1.25;
/** Where coarsening starts from a pixel size of 0, which multiplying would never raise. */
const MIN_COARSENED_SIZE = 0.25;

/** A tree that is decoded only as far as a traversal goes, from a file of which only parts are at hand. */
export interface PagedTree extends SphereTree {
  /** Forgets all but the roots. */
  begin(): void;
  /** Makes room for the children of so many more nodes. It may replace the tree's arrays. */
  reserveFor(parents: number): void;
  /** Decodes the children of a node that looks `diameter` pixels wide. False if they are not at hand. */
  open(node: number, level: number, diameter: number): boolean;
}

export interface TraversalOptions {
  /** Relative to the tree's origin. */
  view: Camera & Size;
  /** A node is drawn once its sphere's projected diameter is at most this many pixels. */
  pixelSize: number;
  /** Nodes at this level are drawn however large they look. */
  maxDepth?: number;
  /** The level whose nodes are the `cells` of the cut. */
  cellLevel?: number;
  /** Gives up soon after finding more splats than this. */
  maxSplats?: number;
  /** Splats are drawn this many times as large as their spheres. */
  splatScale?: number;
  /** Whether to cull what is outside the frustum, and what its normal cone shows to face away. */
  frustum: boolean;
  cone: boolean;
}

/** `planes` has a bit for each plane of the frustum that the parent straddles. No other can cull the node. */
type Visit = [node: number, level: number, cell: number, planes: number];

class Traversal {
  readonly cut: GrowingCut;

  readonly #tree: SphereTree;
  readonly #paged: PagedTree | undefined;
  readonly #viewpoint: Viewpoint;
  readonly #cells: CellNumbering;
  readonly #maxDepth: number;
  readonly #maxSplats: number;
  readonly #cullsBacks: boolean;
  /** Where the next step takes up the recursion, in order. */
  #postponed: Visit[];
  /** The count of visits at which this step ends. */
  #lastVisit = 0;

  constructor(tree: SphereTree | PagedTree, options: TraversalOptions) {
    this.cut = new GrowingCut(options.pixelSize);
    this.#tree = tree;
    this.#paged = 'open' in tree ? tree : undefined;
    this.#viewpoint = new Viewpoint(options.view, options.splatScale);
    this.#cells = new CellNumbering(tree.roots.length, this.#paged ? MAX_GROUP : 2, options.cellLevel);
    this.#maxDepth = options.maxDepth ?? Infinity;
    this.#maxSplats = options.maxSplats ?? Infinity;
    this.#cullsBacks = options.cone && tree.oriented;
    const planes = options.frustum ? ALL_PLANES : 0;
    this.#postponed = tree.roots.map((root) => [root, 0, this.#cells.ofRoot(root), planes]);
    this.#paged?.begin();
  }

  /** Visits some more nodes. False once the cut is complete, or has too many splats. */
  step(): boolean {
    this.#lastVisit = this.cut.counts.visited + VISITS_PER_STEP;
    this.cut.reserve(VISITS_PER_STEP);
    this.#paged?.reserveFor(VISITS_PER_STEP);
    for (const visit of this.#postponed.splice(0)) this.#visit(...visit);
    return this.#postponed.length > 0 && this.cut.count <= this.#maxSplats;
  }

  #visit(node: number, level: number, cell: number, planes: number): void {
    const { cut } = this;
    const { counts } = cut;
    if (counts.visited === this.#lastVisit || cut.count > this.#maxSplats) {
      this.#postponed.push([node, level, cell, planes]);
      return;
    }
    const { spheres, cones, childCounts, links } = this.#tree;
    counts.visited++;

    const straddled = planes && this.#viewpoint.straddledPlanes(spheres, node, planes);
    if (straddled === OUTSIDE || (this.#cullsBacks && this.#viewpoint.seesOnlyBacks(spheres, cones, node))) {
      counts.culled++;
    } else if (childCounts[node] === 0) {
      cut.add(node, level, cell);
      counts.leaves++;
    } else if (!this.#opens(spheres, node, level)) {
      cut.add(node, level, cell);
    } else {
      const first = links[node];
      for (let rank = 0, count = childCounts[node]; rank < count; rank++)
        this.#visit(first + rank, level + 1, this.#cells.ofChild(cell, level, rank), straddled);
    }
  }

  /** Whether a parent gives way to its children: it looks too large for one splat, and they are at hand. */
  #opens(spheres: SphereTree['spheres'], node: number, level: number): boolean {
    if (level >= this.#maxDepth) return false;
    const { counts, pixelSize } = this.cut;
    const diameter = this.#viewpoint.diameterOf(spheres, node);
    if (diameter <= pixelSize) {
      if (diameter > counts.coarsest) counts.coarsest = diameter;
      return false;
    }
    if (!this.#paged || this.#paged.open(node, level, diameter)) return true;
    if (diameter > counts.coarsestMissing) counts.coarsestMissing = diameter;
    return false;
  }
}

/** The nodes to draw for a view. */
export function* traverse(tree: SphereTree | PagedTree, options: TraversalOptions): Work<Cut> {
  const traversal = new Traversal(tree, options);
  while (traversal.step()) yield progressOf('traverse', traversal.cut.count, tree.leafCount);
  return traversal.cut.finish();
}

/** The cut at `pixelSize`, or at the first larger size that needs no more than `budget` splats. */
export function* traverseWithin(tree: SphereTree, options: TraversalOptions, budget: number): Work<Cut> {
  const { width, height } = options.view;
  for (let { pixelSize } = options; ; pixelSize = Math.max(COARSENING * pixelSize, MIN_COARSENED_SIZE)) {
    // Spheres that hold the eye have no size on screen, so a tiny budget might never be met.
    const maxSplats = pixelSize < width + height ? budget : Infinity;
    const cut = yield* traverse(tree, { ...options, pixelSize, maxSplats });
    if (cut.nodes.length <= maxSplats) return cut;
  }
}
