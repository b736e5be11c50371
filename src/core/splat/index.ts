/** `cgfigs/core/splat`. See docs/core.md. */
export type { Finding, Verdict, Where } from '../checking/verdict.js';
export type { SphereTree } from '../geometry/sphere-tree.js';
export { checkSphereTree } from './check/check-tree.js';
export { listNodes, readNodeList, type ListedNode, type NodeList } from './check/node-list.js';
export { plainSphereTree } from './check/plain-tree.js';
export { exportQs } from './export-qs.js';
export { buildHierarchy, type Hierarchy, type HierarchyOptions } from './hierarchy.js';
export { traverse, type TraversalOptions } from './traversal.js';
export type { Cut } from './traverse/cut.js';
