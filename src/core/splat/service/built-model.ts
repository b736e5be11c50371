import type { Ray } from '../../geometry/camera.js';
import { markTransferable } from '../../threads/protocol.js';
import { finish, type Work } from '../../work.js';
import type { PickOptions } from '../explain/picking.js';
import { exportQs, type ExportOptions } from '../export-qs.js';
import type { Hierarchy } from '../hierarchy.js';
import { traverse, traverseWithin } from '../traversal.js';
import { pickIn, resultOf, rootSpheres, traversalFor } from './answers.js';
import type { ModelInfo, PickedNode, SplatModel, SplatRequest, SplatResult } from './model.js';

export class BuiltModel implements SplatModel {
  readonly #tree: Hierarchy;

  constructor(tree: Hierarchy) {
    this.#tree = tree;
  }

  describe(): ModelInfo {
    const { leafCount: points, nodeCount: nodes, depth, solid, origin, traits } = this.#tree;
    return { points, nodes, depth, solid, origin, traits, roots: rootSpheres(this.#tree) };
  }

  quickSplats(request: SplatRequest, budget: number): SplatResult {
    return finish(this.splats(request, budget));
  }

  *splats(request: SplatRequest, budget = Infinity): Work<SplatResult> {
    const cut = yield* traverseWithin(this.#tree, traversalFor(request), budget);
    return yield* resultOf(this.#tree, this.#tree.traits, cut, request);
  }

  *pick(request: SplatRequest, ray: Ray, options: PickOptions): Work<PickedNode | undefined> {
    const cut = yield* traverse(this.#tree, traversalFor(request));
    return yield* pickIn(this.#tree, cut, request, ray, options);
  }

  *toQs(options: ExportOptions): Work<Uint8Array<ArrayBuffer>> {
    return markTransferable(yield* exportQs(this.#tree, options));
  }
}
