/**
 * Geomorphs (Hoppe, "Smooth View-Dependent Level-of-Detail Control and its Application to Terrain Rendering",
 * 1998). A second front, the one that is drawn, follows the first with a delay. Each of its splits has a progress,
 * and a node is drawn that share of the way from where its parent is drawn to its own place. A split is made at
 * progress 0, where it changes nothing, and collapsed only once it is back there. Faces share their nodes, so no
 * crack opens.
 */
import type { Work } from '../work.js';
import { ActiveFront, MOVES_PER_STEP, MOVING } from './front.js';
import { DenseSet } from './front/dense-set.js';
import { faceOfEntry } from './hierarchy.js';

export class Geomorph {
  /** It has the target's splits, and those that are still closing. */
  readonly drawn: ActiveFront;
  /** For each node, from 0 while its children lie on it to 1 once its children are in their places. */
  readonly progress: Float32Array;
  /** The faces that have come, gone or changed since someone last drained this. */
  readonly staleFaces: DenseSet;

  readonly #target: ActiveFront;
  /** The nodes whose progress is not yet what the target asks for. */
  readonly #moving: DenseSet;

  /** It drains the target's `moved`, which nobody else may have done. */
  constructor(target: ActiveFront) {
    const { hierarchy } = target;
    this.drawn = new ActiveFront(hierarchy);
    this.progress = new Float32Array(hierarchy.nodeCount);
    this.staleFaces = new DenseSet(hierarchy.coarsestCorners.length / 3);
    this.#target = target;
    this.#moving = new DenseSet(hierarchy.nodeCount);
    for (const face of hierarchy.rootFaces) this.staleFaces.add(face);
  }

  get isMoving(): boolean {
    return this.#moving.size > 0;
  }

  /**
   * Lets `share` of a geomorph's duration pass, and then starts one for each new move of the target. With an
   * infinite share, those end at once too. Splits wait while more than `mostTriangles` are drawn.
   */
  *advance(share: number, mostTriangles = Infinity): Work<void> {
    if (this.isMoving) this.#markUnsettledFaces();
    if (share === Infinity) this.#startGeomorphs();
    this.#advanceProgress(share);
    this.#startGeomorphs();
    yield* this.#collapseClosed();
    yield* this.#splitWanted(Math.max(mostTriangles, this.#target.triangleCount));
    this.#markMovedFaces();
  }

  #startGeomorphs(): void {
    for (const node of this.#target.moved.drain()) this.#moving.add(node);
  }

  /** A split that has yet to be made in the drawn front waits at 0. */
  #advanceProgress(share: number): void {
    const { progress, drawn } = this;
    const moving = this.#moving;
    for (let at = moving.size - 1; at >= 0; at--) {
      const node = moving.items[at];
      const end = this.#target.isSplit[node];
      if (end === 0) progress[node] = Math.max(0, progress[node] - share);
      else if (drawn.isSplit[node] || share === Infinity)
        progress[node] = Math.min(1, progress[node] + share);
      if (progress[node] === end) moving.delete(node);
    }
  }

  /** Collapses what the target no longer has, once its progress is back at 0. */
  #collapseClosed(): Work<void> {
    const { drawn, progress } = this;
    const { isSplit } = this.#target;
    return drawn.moveTo({
      shouldSplit: (node) => drawn.isSplit[node] === 1 && (isSplit[node] === 1 || progress[node] > 0),
    });
  }

  /** Makes the target's splits while there is room for their triangles, and collapses nothing. */
  *#splitWanted(mostTriangles: number): Work<void> {
    const { drawn } = this;
    const { isSplit } = this.#target;
    drawn.aim({ shouldSplit: (node) => isSplit[node] === 1 || drawn.isSplit[node] === 1 });
    for (let moves = 1; drawn.triangleCount <= mostTriangles && !drawn.advance(1); moves++)
      if (moves % MOVES_PER_STEP === 0) yield MOVING;
  }

  /** Those with a corner that is away from its own place, or is about to leave it. */
  #markUnsettledFaces(): void {
    const { faces, corners, hierarchy } = this.drawn;
    for (let place = 0; place < faces.size; place++) {
      const face = faces.items[place];
      for (let at = 3 * face; at < 3 * face + 3; at++) {
        const parent = hierarchy.parents[corners[at]];
        if (parent >= 0 && (this.progress[parent] < 1 || this.#moving.has(parent))) this.staleFaces.add(face);
      }
    }
  }

  #markMovedFaces(): void {
    const { touched, leafCount } = this.drawn.hierarchy;
    for (const node of this.drawn.moved.drain()) {
      for (let at = touched.starts[node - leafCount]; at < touched.starts[node - leafCount + 1]; at++)
        this.staleFaces.add(faceOfEntry(touched.items[at]));
    }
  }
}
