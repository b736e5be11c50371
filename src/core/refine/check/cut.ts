export const NONE = -1;

export const isDegenerate = ([a, b, c]: number[]): boolean => a === b || b === c || c === a;

/** A front without the means to move: which nodes are split, and what that leaves. */
export interface Cut {
  isSplit: Uint8Array;
  /** For each node, the one on or above it that is not split and whose parent is. NONE for a split node. */
  active: Int32Array;
}

export function cutOf(parents: Int32Array, isSplit: Uint8Array): Cut {
  const active = new Int32Array(parents.length);
  for (let node = parents.length - 1; node >= 0; node--) {
    const above = parents[node] < 0 ? NONE : active[parents[node]];
    active[node] = isSplit[node] ? NONE : above === NONE ? node : above;
  }
  return { isSplit, active };
}
