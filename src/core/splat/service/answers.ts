/** From a figure's request to a traversal, and from its cut to the answer. Both kinds of model share these. */
import type { Sphere } from '../../geometry/bounds.js';
import type { Ray } from '../../geometry/camera.js';
import { ancestorsOf, NO_LINK, type SphereTree } from '../../geometry/sphere-tree.js';
import { markTransferable } from '../../threads/protocol.js';
import type { Work } from '../../work.js';
import { describeNode, MAX_OUTLINED, outlineOf } from '../explain/outline.js';
import { pickNode, type PickOptions } from '../explain/picking.js';
import { packSplats } from '../splats.js';
import type { ModelTraits } from '../traits/traits.js';
import { traverse } from '../traversal.js';
import type { Cut } from '../traverse/cut.js';
import type { PickedNode, SplatRequest, SplatResult } from './model.js';

/** Eight cells, which are few enough to tell apart at a glance. */
const DEFAULT_CELL_LEVEL = 3;

/** When cells are coloured, the depth limit chooses them, and the surface keeps its detail. */
export const traversalFor = (request: SplatRequest): SplatRequest =>
  request.colorBy === 'cell'
    ? { ...request, maxDepth: undefined, cellLevel: request.maxDepth ?? DEFAULT_CELL_LEVEL }
    : request;

/** The cut whose nodes are the cells in view. */
const cellsOf = (tree: SphereTree, request: SplatRequest): Work<Cut> =>
  traverse(tree, {
    ...request,
    pixelSize: 0,
    maxDepth: traversalFor(request).cellLevel,
    maxSplats: MAX_OUTLINED,
  });

/** A cut packed for the GPU, with its counts and its outline. */
export function* resultOf(
  tree: SphereTree,
  traits: ModelTraits,
  cut: Cut,
  request: SplatRequest,
): Work<SplatResult> {
  const { nodes, levels, visited, culled, leaves, coarsest, coarsestMissing, pixelSize } = cut;
  const splats = yield* packSplats(tree, traits, cut, request);
  const outline = request.outlined
    ? outlineOf(tree, request.colorBy === 'cell' ? yield* cellsOf(tree, request) : cut)
    : undefined;
  const counts = { count: nodes.length, visited, culled, leaves, coarsest, coarsestMissing, pixelSize };
  return markTransferable({ ...splats, ...counts, levels: rangeOf(levels), outline });
}

/** The node that shows under a ray. Where cells are coloured, that is the cell, or failing that its outlined sphere. */
export function* pickIn(
  tree: SphereTree,
  cut: Cut,
  request: SplatRequest,
  ray: Ray,
  options: PickOptions,
): Work<PickedNode | undefined> {
  const { cellLevel = Infinity } = traversalFor(request);
  let node = pickNode(tree, cut.nodes, ray, options);
  if (node === undefined && request.colorBy === 'cell' && request.outlined)
    node = pickNode(tree, (yield* cellsOf(tree, request)).nodes, ray);
  if (node === undefined) return undefined;
  const path = [...ancestorsOf(tree, node).reverse(), node].slice(0, cellLevel + 1);
  const [picked, ...ancestors] = path.map((onPath, level) => describeNode(tree, onPath, level)).reverse();
  const link = tree.links[picked.node];
  return { ...picked, vertex: picked.leaf && link !== NO_LINK ? link : undefined, ancestors };
}

export const rootSpheres = (tree: SphereTree): Sphere[] =>
  tree.roots.map((root) => describeNode(tree, root, 0));

function rangeOf(levels: Uint16Array): [number, number] {
  let least = Infinity;
  let greatest = 0;
  for (let index = 0; index < levels.length; index++) {
    least = Math.min(least, levels[index]);
    greatest = Math.max(greatest, levels[index]);
  }
  return [least, greatest];
}
