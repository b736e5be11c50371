import type { Regl } from 'regl';

/** `{ name: regl.prop('name'), … }`, for uniforms and attributes that each draw call passes by the same name. */
export const fromProps = <Name extends string>(regl: Regl, ...names: Name[]): Record<Name, never> =>
  Object.fromEntries(names.map((name) => [name, regl.prop<Record<Name, unknown>, Name>(name)])) as Record<
    Name,
    never
  >;
