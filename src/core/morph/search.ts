/** Finds the matches by trying only the features that are near each other on the Gauss map. */
import { stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import { Matches } from './matches.js';
import type { NormalDiagram } from './normal-diagram.js';
import { edgeSense, isLocalMaximum } from './predicates.js';
import { BoxTree } from './search/box-tree.js';
import { boxWidth, findArcs, normalBoxes, type Arcs } from './search/diagram-boxes.js';
import { forEachQuery, vertexTestCost } from './search/queries.js';
import { Region } from './search/region.js';

const step = stepsOf('match', { arcsA: 1, arcsB: 1, edges: 10, facesA: 4, facesB: 4 });
const queryStep = stepsOf('match', { tree: 0, queries: 1 });

interface BoxedDiagram {
  diagram: NormalDiagram;
  arcs: Arcs;
}

/** Puts one shape's normals in a tree, and tests those that lie near the region of each vertex of the other shape. */
function* matchFaces(
  faces: NormalDiagram,
  { diagram, arcs }: BoxedDiagram,
  matches: Matches,
  pairs: number[],
): Work<void> {
  const tree = yield* queryStep('tree', BoxTree.over(normalBoxes(faces)));
  const { firstSpoke } = diagram;
  const region = new Region();
  yield* forEachQuery(diagram.vertexCount, matches, (vertex) => {
    region.setToVertex(diagram, arcs, vertex);
    const count = tree.search(region);
    for (let at = 0; at < count; at++) {
      if (isLocalMaximum(faces, tree.found[at], diagram, vertex)) pairs.push(tree.found[at], vertex);
    }
    return count * vertexTestCost(firstSpoke[vertex + 1] - firstSpoke[vertex]);
  });
}

function meanWidth({ boxes }: Arcs): number {
  let sum = 0;
  for (let at = 0; at < boxes.length; at += 6) sum += boxWidth(boxes, at);
  return sum / (boxes.length / 6);
}

/** Puts one shape's arcs in a tree, and tests those that lie near each arc of the other shape. */
function* matchEdges(a: BoxedDiagram, b: BoxedDiagram, matches: Matches): Work<void> {
  // A long arc has a loose box. As a query it also has its plane, so the shorter arcs go into the tree.
  const [querying, stored] = meanWidth(a.arcs) >= meanWidth(b.arcs) ? [a, b] : [b, a];
  const tree = yield* queryStep('tree', BoxTree.over(stored.arcs.boxes));
  const arc = new Region();
  yield* forEachQuery(querying.arcs.corners.length, matches, (index) => {
    const corner = querying.arcs.corners[index];
    arc.setToArc(querying.diagram, querying.arcs, index);
    const count = tree.search(arc);
    for (let at = 0; at < count; at++) {
      const other = stored.arcs.corners[tree.found[at]];
      const cornerA = querying === a ? corner : other;
      const cornerB = querying === a ? other : corner;
      const sense = edgeSense(a.diagram, cornerA, b.diagram, cornerB);
      if (sense !== 0) matches.edges.push(cornerA, sense > 0 ? cornerB : b.diagram.mesh.opposites[cornerB]);
    }
    return count;
  });
}

export function* searchMatches(
  diagramA: NormalDiagram,
  diagramB: NormalDiagram,
  maxTriangles: number,
): Work<Matches> {
  const a = { diagram: diagramA, arcs: yield* step('arcsA', findArcs(diagramA)) };
  const b = { diagram: diagramB, arcs: yield* step('arcsB', findArcs(diagramB)) };
  const matches = new Matches(maxTriangles);
  // Edges first: if the morph is too large, they show it soonest.
  yield* step('edges', matchEdges(a, b, matches));
  yield* step('facesA', matchFaces(diagramA, b, matches, matches.facesA));
  yield* step('facesB', matchFaces(diagramB, a, matches, matches.facesB));
  return matches;
}
