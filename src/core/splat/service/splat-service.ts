/** What a thread offers for splatting, to a page or to the command. */
import type { ReadRange } from '../../formats/qs/qs-index.js';
import { knotMesh } from '../../geometry/shapes/knot.js';
import type { Mesh } from '../../geometry/mesh.js';
import { markTransferable } from '../../threads/protocol.js';
import type { Progress, Work } from '../../work.js';
import type { BisectionRule } from '../build/bisector.js';
import { treeWithHelpers, type Helpers } from '../build/shared-build.js';
import { buildSubtree, type Subtree } from '../build/subtree.js';
import { eightPoints, eightPointsMesh } from '../explain/eight-points.js';
import { asHierarchy, treeOver, type HierarchyOptions } from '../hierarchy.js';
import { openQs, type OpenedQs } from '../stream/open-qs.js';
import { StreamedModel } from '../stream/streamed-model.js';
import { surfelsOf, type Surfels } from '../surfels.js';
import { evenSample } from '../traits/even-sample.js';
import { traitsOf, type ModelTraits } from '../traits/traits.js';
import { BuiltModel } from './built-model.js';

/** Built in a few hundredths of a second, and enough to know a model by. */
const ROUGH_POINTS = 1 << 14;

export type SplatPreset = 'knot' | 'eight-points';

/** A mesh or cloud, from which any number of hierarchies can be built. */
export class SplatSource {
  readonly #mesh: Mesh;
  readonly #traits: ModelTraits;
  readonly #surfels: Surfels | undefined;

  /** A preset may bring surfels of its own. */
  constructor(mesh: Mesh, surfels?: Surfels) {
    this.#mesh = mesh;
    this.#traits = traitsOf(mesh);
    this.#surfels = surfels;
  }

  mesh(): Mesh {
    return this.#mesh;
  }

  /** A stand-in from a few of the model's points, framed and coloured as the whole will be. */
  *rough(): Work<BuiltModel> {
    const surfels = yield* surfelsOf(evenSample(this.#mesh, ROUGH_POINTS), 'auto', this.#traits);
    return new BuiltModel(asHierarchy(yield* treeOver(surfels, {}), surfels, this.#traits));
  }

  async *build(
    options: HierarchyOptions,
    helperCount: number,
    buildElsewhere: Helpers['build'],
  ): AsyncGenerator<Progress, BuiltModel, void> {
    const surfels = this.#surfels ?? (yield* surfelsOf(this.#mesh, options.sampling, this.#traits));
    const tree = yield* treeWithHelpers(surfels, options, { count: helperCount, build: buildElsewhere });
    return new BuiltModel(asHierarchy(tree, surfels, this.#traits));
  }
}

export class SplatService {
  source(mesh: Mesh): SplatSource {
    return new SplatSource(mesh);
  }

  *preset(name: SplatPreset): Work<SplatSource> {
    return name === 'knot'
      ? new SplatSource(yield* knotMesh())
      : new SplatSource(eightPointsMesh(), eightPoints());
  }

  readonly openQs = openQs;

  streamed(file: OpenedQs, read: ReadRange, head: Uint8Array): StreamedModel {
    return new StreamedModel(file, read, head);
  }

  *buildBlock(surfels: Surfels, rule: BisectionRule): Work<Subtree> {
    return markTransferable(yield* buildSubtree(surfels, rule));
  }
}
