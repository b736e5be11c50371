/** `cgfigs/core/heightfield`. See docs/core.md. */
export type { Finding, Verdict, Where } from '../checking/verdict.js';
export { readGrid } from '../formats/read-grid.js';
export type { Grid } from '../geometry/grid.js';
export { ScratchRay } from '../geometry/bvh/scratch-ray.js';
export { checkTrace, type PictureKind, type TraceVerdict } from './check/check-trace.js';
export { PlainTracer, type Surface } from './check/plain-tracer.js';
export { GridTracer } from './grid-tracer.js';
export { buildMipmap, type Mipmap } from './mipmap.js';
export type { RenderSettings } from './render/render-settings.js';
export { buildScene, type Scene, type SceneDescription } from './scene/scene.js';
