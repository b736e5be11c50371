/**
 * A `.qs` file of any size, of which only the pages that a view needs are read and held.
 * Rusinkiewicz and Levoy, "Streaming QSplat: A Viewer for Networked Visualization of Large, Dense Models", I3D 2001.
 */
import { Condition } from '../../async.js';
import type { ReadRange } from '../../formats/qs/qs-index.js';
import type { Ray } from '../../geometry/camera.js';
import { progressOf } from '../../slices.js';
import type { Report } from '../../threads/protocol.js';
import { finish } from '../../work.js';
import type { PickOptions } from '../explain/picking.js';
import { pickIn, resultOf, rootSpheres, traversalFor } from '../service/answers.js';
import type { ModelInfo, PickedNode, SplatModel, SplatRequest, SplatResult } from '../service/model.js';
import { traverseWithin } from '../traversal.js';
import type { Cut } from '../traverse/cut.js';
import { CachedTree } from './cached-tree.js';
import { DetailSearch } from './detail-search.js';
import type { OpenedQs } from './open-qs.js';
import { PageCache } from './page-cache.js';
import { PageReader } from './page-reader.js';

/** While pages arrive, a picture of what is there is offered this often, or more seldom if it is slow to draw. */
const PARTIAL_MS = 1000;
/** Decoded nodes are ten times as large as packed ones, so no cut may have more splats than this. */
const MAX_SPLATS = 4e6;
/** Adaptive detail stops short of this many splats, or at two a pixel in a larger picture. More would hardly show. */
const ENOUGH_SPLATS = 1e6;
const ENOUGH_PER_PIXEL = 2;

type Streaming<Result> = AsyncGenerator<Report<SplatResult>, Result, void>;

export class StreamedModel implements SplatModel {
  readonly cache = new PageCache();

  readonly #file: OpenedQs;
  readonly #enoughSplats: number;
  readonly #reader: PageReader;
  /** A quick cut may be taken between the steps of a full one, so each kind has its own tree. */
  readonly #quickTree: CachedTree;
  readonly #tree: CachedTree;
  readonly #freed = new Condition();
  #isBusy = false;

  /** `head` is the start of the file, which was read to open it. */
  constructor(file: OpenedQs, read: ReadRange, head: Uint8Array, enoughSplats = ENOUGH_SPLATS) {
    const { index } = file;
    this.#file = file;
    this.#enoughSplats = enoughSplats;
    this.#reader = new PageReader(index, read, this.cache);
    this.#quickTree = new CachedTree(index, this.cache);
    this.#tree = new CachedTree(index, this.cache);
    this.cache.add(0, head, head.length === index.size);
  }

  describe(): ModelInfo {
    const { points, nodes, depth, solid, traits } = this.#file;
    return { points, nodes, depth, solid, traits, origin: this.#tree.origin, roots: rootSpheres(this.#tree) };
  }

  quickSplats(request: SplatRequest, budget: number, readsAhead: boolean): SplatResult {
    const tree = this.#quickTree;
    const cut = finish(traverseWithin(tree, traversalFor(request), Math.min(budget, MAX_SPLATS)));
    const lacks = tree.isIncomplete ? ('pages' as const) : undefined;
    if (readsAhead && !this.#isBusy) this.#reader.request(this.cache.plan(tree.demand, request.memory));
    return Object.assign(finish(resultOf(tree, this.#file.traits, cut, request)), { lacks });
  }

  splats(request: SplatRequest): Streaming<SplatResult> {
    return this.#inTurn(this.#splats(request));
  }

  pick(request: SplatRequest, ray: Ray, options: PickOptions): Streaming<PickedNode | undefined> {
    return this.#inTurn(this.#pick(request, ray, options));
  }

  /** Two views that took turns at the cache could each drop the other's pages for ever. */
  async *#inTurn<Result>(task: Streaming<Result>): Streaming<Result> {
    while (this.#isBusy) await this.#freed.wait();
    this.#isBusy = true;
    try {
      return yield* task;
    } finally {
      this.#isBusy = false;
      this.#freed.notifyAll();
    }
  }

  // Results are extended in place, since a copy would lose the mark that lets their arrays be transferred.
  async *#splats(request: SplatRequest): Streaming<SplatResult> {
    const cut = yield* request.isAdaptive ? this.#sufficientCut(request) : this.#completeCut(request);
    const lacksMemory = this.#tree.isIncomplete;
    const result = yield* resultOf(this.#tree, this.#file.traits, cut, request);
    return Object.assign(result, { lacks: lacksMemory ? ('memory' as const) : undefined });
  }

  async *#pick(request: SplatRequest, ray: Ray, options: PickOptions): Streaming<PickedNode | undefined> {
    const picked = yield* pickIn(this.#tree, yield* this.#completeCut(request), request, ray, options);
    if (!picked) return undefined;
    // Nodes are numbered afresh in each traversal, but their places in the file stay.
    const placed = <Facts extends { node: number }>(facts: Facts): Facts => ({
      ...facts,
      node: this.#tree.positionOf(facts.node),
    });
    return { ...placed(picked), ancestors: picked.ancestors.map(placed) };
  }

  /** The cut that is asked for, or a coarser one of nearly enough splats. */
  async *#sufficientCut(request: SplatRequest): Streaming<Cut> {
    const { view, pixelSize: asked } = request;
    const enough = Math.max(this.#enoughSplats, ENOUGH_PER_PIXEL * view.width * view.height);
    if (this.#file.points <= enough) return yield* this.#completeCut(request);
    for (const search = new DetailSearch(enough); ;) {
      const cut = yield* this.#completeCut({ ...request, pixelSize: Math.max(search.pixelSize, asked) });
      if (cut.pixelSize === asked && cut.nodes.length <= enough) return cut;
      if (search.settlesFor(cut)) return cut;
      // The count will grow no further, for want of nodes or of room.
      if (cut.nodes.length <= enough && (cut.coarsest <= asked || this.#tree.isIncomplete))
        return yield* this.#completeCut(request);
    }
  }

  /** Each round finds the next level of pages, until the view has them all or the cache has room for no more. */
  async *#completeCut(request: SplatRequest): Streaming<Cut> {
    const tree = this.#tree;
    for (let offerAt = performance.now() + PARTIAL_MS; ;) {
      const cut = yield* traverseWithin(tree, traversalFor(request), MAX_SPLATS);
      const wanted = this.cache.plan(tree.demand, request.memory);
      this.#reader.request(wanted);
      if (wanted.length === 0 && !tree.isOutdated) return cut;
      const now = performance.now();
      if (now >= offerAt) {
        const progress = progressOf('fetch', tree.demand.size - wanted.length, tree.demand.size);
        const partial = yield* resultOf(tree, this.#file.traits, cut, request);
        yield { ...progress, partial: Object.assign(partial, { lacks: 'pages' as const }) };
        offerAt = performance.now() + Math.max(PARTIAL_MS, performance.now() - now);
      }
      await this.#reader.wait(Math.max(0, offerAt - performance.now()));
    }
  }
}
