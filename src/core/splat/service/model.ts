/** A model as a figure uses it: splats to draw, and picks. A `BuiltModel` is in memory, and a `StreamedModel` in a file. */
import type { Sphere } from '../../geometry/bounds.js';
import type { Ray } from '../../geometry/camera.js';
import type { Vec3 } from '../../geometry/vector.js';
import type { Report } from '../../threads/protocol.js';
import type { Progress } from '../../work.js';
import type { NodeFacts, Outline } from '../explain/outline.js';
import type { PickOptions } from '../explain/picking.js';
import type { PackOptions, Splats } from '../splats.js';
import type { ModelTraits } from '../traits/traits.js';
import type { TraversalOptions } from '../traversal.js';
import type { TraversalCounts } from '../traverse/cut.js';

export interface ModelInfo {
  points: number;
  nodes: number;
  depth: number;
  solid: boolean;
  origin: Vec3;
  traits: ModelTraits;
  /** Round everything that may be drawn, relative to `origin`. */
  roots: Sphere[];
}

export interface SplatRequest extends TraversalOptions, PackOptions {
  /** Whether spheres, normal cones or planes are to be drawn over the splats. */
  outlined: boolean;
  /** For a streamed model: the bytes of pages that it may hold. */
  memory: number;
  /** For a streamed model: a larger size than `pixelSize` is used if the cut would be needlessly dense. */
  isAdaptive?: boolean;
}

export interface SplatResult extends Splats, TraversalCounts {
  count: number;
  pixelSize: number;
  /** The shallowest and the deepest level drawn. */
  levels: [number, number];
  outline?: Outline;
  /** Nodes that the cut lacks are on their way, or there is no room for them. */
  lacks?: 'pages' | 'memory';
}

export interface PickedNode extends NodeFacts {
  /** A leaf's vertex in the mesh, unless it is a sample or comes from a `.qs`. */
  vertex?: number;
  /** From the parent up to the root. */
  ancestors: NodeFacts[];
}

type Steps<Result, Yielded = Progress> =
  Generator<Yielded, Result, void> | AsyncGenerator<Yielded, Result, void>;

export interface SplatModel {
  describe(): ModelInfo;
  /** A cut of at most `budget` splats, from what is at hand. With `readsAhead`, what it lacks is sent for. */
  quickSplats(request: SplatRequest, budget: number, readsAhead: boolean): SplatResult;
  /** The cut that was asked for. While a streamed model waits for pages, it yields cuts from those that it has. */
  splats(request: SplatRequest): Steps<SplatResult, Report<SplatResult>>;
  pick(request: SplatRequest, ray: Ray, options: PickOptions): Steps<PickedNode | undefined>;
}
