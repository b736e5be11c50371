/** `cgfigs/core`: the algorithms without the elements, for Node and for your own workers. See docs/core.md. */
export { FigureError, type ErrorCode } from './errors.js';
export { finish, type Progress, type Work } from './work.js';

export { readGrid } from './formats/read-grid.js';
export { readMesh } from './formats/read-mesh.js';
export { sourceOf, type InputFile, type Source } from './formats/source.js';
export { ScratchRay } from './geometry/bvh/scratch-ray.js';
export type { Camera, Size } from './geometry/camera.js';
export type { Grid } from './geometry/grid.js';
export type { Mesh } from './geometry/mesh.js';

export { exportQs } from './splat/export-qs.js';
export { buildHierarchy } from './splat/hierarchy.js';
export { traverse } from './splat/traversal.js';

export { buildVertexHierarchy } from './refine/build-hierarchy.js';
export { ViewCriteria } from './refine/criteria.js';
export { ActiveFront } from './refine/front.js';
export { simplify } from './refine/simplify.js';

export { readRoom } from './radiosity/files/read-room.js';
export { solveRadiosity } from './radiosity/solve.js';

export { GridTracer } from './heightfield/grid-tracer.js';
export { buildMipmap } from './heightfield/mipmap.js';

export { matchSolids } from './morph/match.js';
export { makeSolid } from './morph/solid.js';
export { morphAt } from './morph/tables.js';

export type { Pose } from './motion/pose.js';
export { alongScrew, screwBetween } from './motion/screw.js';
