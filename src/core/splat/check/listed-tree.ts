import type { Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import type { ListedNode, NodeList } from './node-list.js';

/** Far deeper than any bisection of real vertices goes. Checking takes time in proportion to the depth. */
const MAX_DEPTH = 300;

/** A list of nodes with its links followed. */
export class ListedTree {
  readonly nodes: ListedNode[];
  readonly children: number[][];
  /** Parents before their children. It lacks any node that the first root does not reach. */
  readonly topDown: number[];
  readonly leaves: number[];
  readonly #firstNumber: number;

  constructor(list: Pick<NodeList, 'nodes' | 'firstNumber'>) {
    this.#firstNumber = list.firstNumber;
    this.nodes = list.nodes;
    this.children = list.nodes.map((): number[] => []);
    list.nodes.forEach(({ parent }, node) => this.children[parent]?.push(node));
    const root = list.nodes.findIndex(({ parent }) => parent < 0);
    this.topDown = root < 0 ? [] : [root];
    for (const node of this.topDown) for (const child of this.children[node]) this.topDown.push(child);
    this.leaves = this.topDown.filter((node) => this.isLeaf(node));
  }

  /** As the file numbers it. */
  name(node: number): string {
    return `node ${this.nodes[node].id ?? node + this.#firstNumber}`;
  }

  finding(code: string, node: number, message: string, values?: Finding['values']): Finding {
    const { line, center } = this.nodes[node];
    return {
      code,
      message,
      where: { node, line, point: center.every(Number.isFinite) ? center : undefined },
      values,
    };
  }

  isLeaf(node: number): boolean {
    return this.children[node].length === 0;
  }

  /** Calls `visit` for every leaf with each of its ancestors. */
  forEachAncestor(visit: (ancestor: number, leaf: number) => void): void {
    for (const leaf of this.leaves) {
      for (let node = this.nodes[leaf].parent; node >= 0; node = this.nodes[node].parent) visit(node, leaf);
    }
  }

  /** For each node, the box round the centres of its leaves. */
  centerBoxes(): Box[] {
    const boxes = this.nodes.map(emptyBox);
    for (const node of this.topDown.toReversed()) {
      if (this.isLeaf(node)) growBox(boxes[node], this.nodes[node].center);
      for (const child of this.children[node]) {
        growBox(boxes[node], boxes[child].min);
        growBox(boxes[node], boxes[child].max);
      }
    }
    return boxes;
  }

  /** A fault that leaves nothing else worth checking. */
  structuralFault(): Finding | undefined {
    const { nodes, topDown } = this;
    const failed = nodes.findIndex(({ center, radius }) => !(radius >= 0) || !center.every(Number.isFinite));
    if (failed >= 0) {
      const message = `The sphere of ${this.name(failed)} has a centre or a radius that is not a number, or is negative. An empty cell has no mean: see what happens when all the points fall on one side.`;
      return this.finding('not-a-number', failed, message);
    }
    if (topDown.length < nodes.length) {
      const reached = new Set(topDown);
      const lost = nodes.findIndex((_, node) => !reached.has(node));
      const message = `The rows are not one tree: ${this.name(lost)} is a second root, names a parent that is not there, or is its own ancestor.`;
      return this.finding('not-a-tree', lost, message);
    }
    let depth = 0;
    for (let node = topDown.at(-1)!; nodes[node].parent >= 0; node = nodes[node].parent) depth++;
    if (depth <= MAX_DEPTH) return undefined;
    const cause =
      this.leaves.length > depth
        ? 'so its splits take off a few vertices at a time. Split at the median or the mean'
        : `with only ${counted(this.leaves.length, 'leaf node')}, so many rows name a parent that has no other child`;
    const message = `The tree is ${depth} levels deep, ${cause}.`;
    return this.finding('too-deep', topDown.at(-1)!, message);
  }
}
