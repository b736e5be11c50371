/** What is added up for each vertex: its triangles' normals in doubles, and its balance (see `isClosed`). */
export const SUM_BYTES = 32;
/** The radius of a triangle that its corners need not cover, and of a vertex that has no other. */
export const UNCOVERED = -1;
