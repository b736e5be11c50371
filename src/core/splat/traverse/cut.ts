import { resized } from '../../resized.js';

export interface TraversalCounts {
  /** Nodes that were tested. */
  visited: number;
  /** Nodes that were dropped, each with everything under it. */
  culled: number;
  /** How many of the nodes to draw have no children. */
  leaves: number;
  /** The projected diameter of the largest parent that only `pixelSize` kept whole. Zero if there is none. */
  coarsest: number;
  /** The same for the parents whose children were not at hand. */
  coarsestMissing: number;
}

/** The nodes to draw: they cross every path from a root to a visible leaf exactly once. */
export interface Cut extends TraversalCounts {
  pixelSize: number;
  nodes: Uint32Array;
  levels: Uint16Array;
  /** For each node, the number of its ancestor at `cellLevel` (see cells.ts). */
  cells: Uint32Array;
}

/** A cut while a traversal adds to it. */
export class GrowingCut {
  readonly pixelSize: number;
  readonly counts: TraversalCounts = { visited: 0, culled: 0, leaves: 0, coarsest: 0, coarsestMissing: 0 };
  count = 0;

  #nodes = new Uint32Array(0);
  #levels = new Uint16Array(0);
  #cells = new Uint32Array(0);

  constructor(pixelSize: number) {
    this.pixelSize = pixelSize;
  }

  /** Makes room for so many more nodes. */
  reserve(more: number): void {
    if (this.count + more > this.#nodes.length) this.#resize(2 * this.count + more);
  }

  add(node: number, level: number, cell: number): void {
    const at = this.count++;
    this.#nodes[at] = node;
    this.#levels[at] = level;
    this.#cells[at] = cell;
  }

  finish(): Cut {
    this.#resize(this.count);
    const { pixelSize, counts } = this;
    return { pixelSize, nodes: this.#nodes, levels: this.#levels, cells: this.#cells, ...counts };
  }

  #resize(length: number): void {
    this.#nodes = resized(this.#nodes, length);
    this.#levels = resized(this.#levels, length);
    this.#cells = resized(this.#cells, length);
  }
}
