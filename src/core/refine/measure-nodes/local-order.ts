import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Unmeasured } from '../hierarchy.js';

/**
 * The contractions' nodes below `limit`, in an order that gives the same fans as the sequence's, but finishes one
 * neighbourhood before the next, and so finds its data in the cache. It is the reverse of splitting the forest depth first.
 */
export function* localOrder(
  { leafCount, nodeCount, roots, children, prerequisites: { starts, items } }: Unmeasured,
  limit: number,
): Work<Uint32Array> {
  const order = new Uint32Array(limit - leafCount);
  const isSplit = new Uint8Array(nodeCount - leafCount);
  const toVisit = [...roots].filter((root) => root >= leafCount);
  const forced: number[] = [];
  let left = order.length;

  /** As `ActiveFront` does, it splits a node's prerequisites first. Each split takes the last free place in the order. */
  function split(wanted: number): void {
    for (forced.push(wanted); forced.length > 0;) {
      const index = forced[forced.length - 1] - leafCount;
      let at = starts[index];
      while (at < starts[index + 1] && isSplit[items[at] - leafCount]) at++;
      if (at < starts[index + 1]) forced.push(items[at]);
      else {
        isSplit[index] = 1;
        const node = forced.pop()!;
        if (node < limit) order[--left] = node;
      }
    }
  }

  yield* inSlices('order', isSplit.length, (start, end) => {
    for (let visit = start; visit < end; visit++) {
      const node = toVisit.pop()!;
      const index = node - leafCount;
      if (!isSplit[index]) split(node);
      for (let at = 2 * index; at < 2 * index + 2; at++)
        if (children[at] >= leafCount) toVisit.push(children[at]);
    }
  });
  return order;
}
