import type { PRIMITIVES } from './primitives.js';

export type PrimitiveName = keyof typeof PRIMITIVES;

/** Apart from the meshes, so that a page can list them without the code that makes them. */
// prettier-ignore
export const PRIMITIVE_NAMES = [
  'sphere', 'block', 'cone', 'cylinder', 'chair', 'table', 'torus', 'tetrahedron',
] as const satisfies readonly PrimitiveName[];

export const isPrimitiveName = (name: unknown): name is PrimitiveName =>
  PRIMITIVE_NAMES.includes(name as PrimitiveName);
