/** One figure's loop: a goal gives criteria, they move the front, a geomorph follows it, and its changes are packed. */
import type { Ray } from '../geometry/camera.js';
import { markTransferable } from '../threads/protocol.js';
import type { Work } from '../work.js';
import { TriangleBudget } from './budget.js';
import type { Goal, ViewCriteria } from './criteria.js';
import type { Batches } from './draw/batches.js';
import type { BufferUpdate } from './draw/triangle-buffer.js';
import { TrianglePacker } from './draw/triangle-packer.js';
import { pickNode } from './explain/picking.js';
import { activeRelative, describeVertex, type VertexFacts } from './explain/reasons.js';
import { timed } from '../timed.js';
import { TreeLayout, type TreeDiagram, type TreePoint } from './explain/tree-diagram.js';
import { ActiveFront, MOVES_PER_STEP, MOVING } from './front.js';
import { decodeFront, encodeFront } from './front/front-code.js';
import { Geomorph } from './geomorph.js';
import type { VertexHierarchy } from './hierarchy.js';

/** Some milliseconds of work. */
const TRIANGLES_PER_STEP = 1 << 13;
/** Splits that are closing still take triangles. With this much to spare, new ones seldom wait for them. */
const GEOMORPH_ROOM = 1.04;

export interface Moves {
  splits: number;
  collapses: number;
  ms: number;
  hasArrived: boolean;
}

/** What the page wants to know of a front, besides its triangles. */
export interface ReportOptions {
  reasons?: boolean;
  tree?: boolean;
  /** A node to follow. */
  picked?: number;
}

export interface PickedVertex {
  facts: VertexFacts;
  inTree?: TreePoint;
}

export interface Report {
  updates: BufferUpdate[];
  triangles: number;
  activeVertices: number;
  /** As in `ViewCriteria`. */
  tolerance: number;
  seenSide: number;
  isMorphing: boolean;
  tree?: TreeDiagram;
  picked?: PickedVertex;
}

export class Refinement {
  readonly front: ActiveFront;

  readonly #budget: TriangleBudget;
  readonly #geomorph: Geomorph;
  readonly #packer: TrianglePacker;
  #criteria!: ViewCriteria;
  #mostTriangles = Infinity;
  #layout: TreeLayout | undefined;
  #hasReported = false;

  constructor(hierarchy: VertexHierarchy, batches: Batches) {
    this.front = new ActiveFront(hierarchy);
    this.#budget = new TriangleBudget(hierarchy);
    this.#geomorph = new Geomorph(this.front);
    this.#packer = new TrianglePacker(this.#geomorph, batches);
  }

  /** Makes up to so many moves, towards a new goal if one is given. */
  *move(moves = MOVES_PER_STEP, goal?: Goal): Work<Moves> {
    const { front } = this;
    const { splits, collapses } = front;
    const { result: hasArrived, ms } = yield* timed(this.#advance(moves, goal));
    return { splits: front.splits - splits, collapses: front.collapses - collapses, ms, hasArrived };
  }

  /**
   * Aims the front at a goal and puts it there at once. With a `code` from `encode` it is put where that says
   * instead, and with any other code at the coarsest mesh.
   */
  *place(goal: Goal, code?: string): Work<void> {
    const { front } = this;
    const decoded = decodeFront(front.hierarchy, code ?? '');
    if (decoded) this.#budget.resume(goal, decoded.level);
    yield* this.#advance(0, goal);
    const criteria = this.#criteria;
    const coarsest = { shouldSplit: (node: number) => criteria.isBase(node) };
    yield* front.moveTo(code === undefined ? criteria : (decoded ?? coarsest));
    front.aim(criteria);
  }

  encode(): string {
    return encodeFront(this.front, this.#budget.level);
  }

  /**
   * What has changed since the last report, after `share` of a geomorph's duration. It must be run to its end.
   * The first report has nothing to morph from.
   */
  *report({ reasons, tree, picked }: ReportOptions = {}, share = Infinity): Work<Report> {
    const geomorph = this.#geomorph;
    const criteria = this.#criteria;
    yield* geomorph.advance(this.#hasReported ? share : Infinity, this.#mostTriangles);
    this.#hasReported = true;
    if (reasons) this.#packer.reviewReasons(criteria);
    const updates: BufferUpdate[] = [];
    for (const update of this.#packer.updates(TRIANGLES_PER_STEP)) {
      updates.push(update);
      if (updates.length > 1) yield MOVING;
    }
    return markTransferable({
      updates,
      triangles: geomorph.drawn.triangleCount,
      activeVertices: geomorph.drawn.activeCount,
      tolerance: criteria.tolerance,
      seenSide: criteria.seenSide,
      isMorphing: geomorph.isMoving,
      tree: tree
        ? (this.#layout ??= new TreeLayout(this.front.hierarchy)).draw(this.front, criteria)
        : undefined,
      picked: picked === undefined ? undefined : this.pick(picked),
    });
  }

  /** The active vertex under a ray, or the one related to a node. `slope` is a pixel's width at a distance of 1. */
  pick(target: number | { ray: Ray; slope: number }): PickedVertex | undefined {
    const { front } = this;
    const found = typeof target === 'number' ? target : pickNode(front, target.ray, target.slope);
    if (found < 0 || found >= front.hierarchy.nodeCount) return undefined;
    const node = activeRelative(front, found);
    return {
      facts: describeVertex(front, this.#criteria, node),
      inTree: this.#layout?.placeOf(node),
    };
  }

  *#advance(moves: number, goal?: Goal): Work<boolean> {
    if (goal) {
      this.#criteria = yield* this.#budget.criteriaFor(goal);
      this.front.aim(this.#criteria);
      this.#mostTriangles = GEOMORPH_ROOM * (goal.triangleBudget ?? Infinity);
    }
    return this.front.advance(moves);
  }
}
