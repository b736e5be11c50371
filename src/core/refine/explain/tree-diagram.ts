import type { ViewCriteria } from '../criteria.js';
import type { ActiveFront } from '../front.js';
import type { VertexHierarchy } from '../hierarchy.js';
import { leafRanges, type LeafRanges } from '../hierarchy/leaf-ranges.js';
import { REASONS, type Reason } from '../draw/triangle-buffer.js';
import { reasonFor } from './reasons.js';

/** Subtrees narrower than one part in so many are drawn as a single column. */
const COLUMNS = 192;
/** Ends that are nearer than this share of the width are left out: a long chain would put thousands on one pixel. */
const LEAST_GAP = 0.25 / COLUMNS;

/** `x` runs from 0 to 1 across the leaves. */
export interface TreePoint {
  x: number;
  depth: number;
}

export interface DiagramNode extends TreePoint {
  node: number;
  /** Its number in the file, from 1. */
  vertex: number;
  parent?: TreePoint;
  state: 'split' | 'active' | 'merged';
  /** For a column: the mean depth of the leaves under it. */
  leafDepth?: number;
}

/** The hierarchy and its front, at a size that does not depend on the model's. */
export interface TreeDiagram {
  height: number;
  nodes: DiagramNode[];
  /** From left to right. A point in a column stands for its active nodes, and has their commonest reason. */
  front: (TreePoint & { node: number; reason: Reason })[];
}

export class TreeLayout {
  readonly #hierarchy: VertexHierarchy;
  readonly #leaves: LeafRanges;
  /** For each node, the sum of the depths of the leaves under it. */
  readonly #depthSums: Float32Array;

  constructor(hierarchy: VertexHierarchy) {
    const { leafCount, nodeCount, children, depths } = hierarchy;
    const depthSums = Float32Array.from(depths);
    for (let node = leafCount, at = 0; node < nodeCount; node++, at += 2)
      depthSums[node] = depthSums[children[at]] + depthSums[children[at + 1]];
    this.#hierarchy = hierarchy;
    this.#leaves = leafRanges(hierarchy);
    this.#depthSums = depthSums;
  }

  placeOf(node: number): TreePoint {
    const { starts, sizes, total } = this.#leaves;
    return { x: (starts[node] + sizes[node] / 2) / total, depth: this.#hierarchy.depths[node] };
  }

  draw(front: ActiveFront, criteria: ViewCriteria): TreeDiagram {
    const { hierarchy, isSplit } = front;
    const { leafCount, children, parents, roots, vertexIds, height } = hierarchy;
    const { sizes, total } = this.#leaves;
    const diagram: TreeDiagram = { height, nodes: [], front: [] };
    const pending = [...roots];
    let lastX = -1;
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const place = this.placeOf(node);
      const isColumn = node >= leafCount && sizes[node] * COLUMNS <= total;
      const isEnd = isColumn || node < leafCount;
      if (isEnd && place.x - lastX < LEAST_GAP) continue;
      if (isEnd) lastX = place.x;
      else pending.push(children[2 * (node - leafCount) + 1], children[2 * (node - leafCount)]);
      const parent = parents[node];
      const state = isSplit[node] ? 'split' : parent < 0 || isSplit[parent] ? 'active' : 'merged';
      diagram.nodes.push({
        ...place,
        node,
        vertex: vertexIds[node] + 1,
        parent: parent < 0 ? undefined : this.placeOf(parent),
        state,
        leafDepth: isColumn ? this.#depthSums[node] / sizes[node] : undefined,
      });
      if (state === 'active' || (state === 'split' && isColumn))
        diagram.front.push({ x: place.x, node, ...this.#summarize(front, criteria, node) });
    }
    return diagram;
  }

  /** The mean depth and the commonest reason of the active nodes in a subtree, weighted by their leaves. */
  #summarize(front: ActiveFront, criteria: ViewCriteria, top: number): { depth: number; reason: Reason } {
    const { leafCount, children, depths } = front.hierarchy;
    const { sizes } = this.#leaves;
    const votes = REASONS.map(() => 0);
    let depthSum = 0;
    const pending = [top];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      if (front.isSplit[node]) {
        pending.push(children[2 * (node - leafCount)], children[2 * (node - leafCount) + 1]);
        continue;
      }
      depthSum += sizes[node] * depths[node];
      votes[REASONS.indexOf(reasonFor(criteria, leafCount, node))] += sizes[node];
    }
    return { depth: depthSum / sizes[top], reason: REASONS[votes.indexOf(Math.max(...votes))] };
  }
}
