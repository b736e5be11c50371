import { boundingBox } from '../geometry/bounds.js';
import { buildCornerTable } from '../geometry/mesh/corner-table.js';
import type { Mesh } from '../geometry/mesh.js';
import { forEachIndex, stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import { leafAppearance } from './appearance/appearance.js';
import type { VertexHierarchy } from './hierarchy.js';
import { FaceHistory } from './hierarchy/face-history.js';
import { growForest } from './hierarchy/forest.js';
import { NodeMesh } from './hierarchy/node-mesh.js';
import { findPrerequisites } from './hierarchy/prerequisites.js';
import { addStitches } from './hierarchy/stitches.js';
import { findWinding } from './hierarchy/winding.js';
import { measureNodes } from './measure-nodes.js';
import { checkRefinable, type Sequence } from './simplify/sequence.js';
import { centerOnSurface } from './simplify/centering.js';

const PHASE = 'hierarchy';
const step = stepsOf(PHASE, {
  edges: 1,
  stitches: 2,
  appearance: 5,
  replay: 20,
  prerequisites: 4,
  measure: 68,
});
const CONTRACTIONS_PER_STEP = 2048;

/**
 * Replays contractions into a vertex hierarchy, and then measures the bounds that the refinement criteria need.
 * Throws a `FigureError` with the line of the first contraction that contradicts the mesh.
 * Without `useKernel` all is done in TypeScript, which is slower. The two agree but for rounding, and for the
 * face that a sample on an edge is given to.
 */
export function* buildVertexHierarchy(
  mesh: Mesh,
  sequence: Sequence,
  name = 'The mesh',
  { useKernel = true } = {},
): Work<VertexHierarchy> {
  checkRefinable(name, mesh);
  const centered = centerOnSurface(mesh);
  const { table } = yield* step('edges', buildCornerTable(mesh));
  const stitched = yield* step('stitches', addStitches(centered.positions, table));
  const nodes = new NodeMesh(name, mesh, sequence, stitched.triangles, centered);
  const { leafCount, nodeCount, faceCount, positions } = nodes;
  const { normals, colors } = yield* step('appearance', leafAppearance(mesh, table, nodes));
  const history = new FaceHistory(nodes);

  function replay(index: number): void {
    nodes.select(index);
    history.record();
    normals.merge();
    colors?.merge();
    nodes.contract();
  }
  yield* step('replay', forEachIndex(PHASE, sequence.count, CONTRACTIONS_PER_STEP, replay));

  const forest = growForest(sequence, leafCount, mesh.triangles);
  const faces = history.finish();
  const unmeasured = {
    leafCount,
    nodeCount,
    faceCount,
    origin: centered.origin,
    box: boundingBox(centered.positions),
    winding: findWinding(centered.positions, mesh.triangles),
    ...forest,
    positions,
    ...normals.finish(),
    ...colors?.finish(),
    ...faces,
    prerequisites: yield* step('prerequisites', findPrerequisites(faces, history.topology, forest.parents)),
    stitchedFaces: stitched.stitchedFaces,
  };
  const bounds = yield* step(
    'measure',
    measureNodes(unmeasured, mesh, stitched, history.topology, useKernel),
  );
  return { ...unmeasured, ...bounds };
}
