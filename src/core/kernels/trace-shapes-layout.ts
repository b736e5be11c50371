// What the kernel trace-shapes.as.ts and its caller share. Nodes are as in triangle-bvh-layout.ts.

/** A packed shape is 15 doubles: nine of geometry, its type, and its material. */
export const SHAPE_SIZE = 15;
export const TYPE = 9;
export const MATERIAL = 10;
/** A triangle's geometry is its three vertices. */
export const SECOND_VERTEX = 3;
export const THIRD_VERTEX = 6;
/** That of the others starts with their centre. */
export const RING_NORMAL = 3;
export const RADIUS = 6;
export const INNER_RADIUS = 7;
/** Types. Any other is a ring, or a disk. */
export const TRIANGLE = 0;
export const SPHERE = 1;

/** In doubles: the ray's origin, its direction and its end, and the normal at the last hit. */
export const RAY = 0;
export const RAY_FAR = 6;
export const NORMAL = 7;
/** The byte at which the stack starts. An entry is a child, and the distance at which the ray enters it. */
export const STACK = 96;
export const STACK_ENTRY = 8;
