/** What is decided once for a whole model: how it is framed, shaded and coloured. */
import { FigureError } from '../../errors.js';
import type { Box } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Presentation, Shading } from '../../geometry/sphere-tree.js';
import { hasColor } from '../../geometry/color/surface-color.js';
import type { Vec3 } from '../../geometry/vector.js';
import { indicesWhere } from '../leaves/indices.js';
import { boxesOf, framedBox } from './bulk.js';
import { evenSample } from './even-sample.js';

/** The 5th percentile of so many has a standard error of √(0.05 × 0.95 ÷ n), a quarter of a percent of the points. */
const SAMPLE_POINTS = 1 << 13;
/** The core of a model, against which outliers are measured, leaves out this share at each end of each axis. */
const CORE_TRIM = 0.05;
/** A ramp of colours leaves out this share at each end, so that a few extremes do not use it up. */
const RAMP_TRIM = 0.02;

export type Range = [low: number, high: number];

export interface ModelTraits extends Presentation {
  /** What `color-by` is when absent. */
  colorBy: 'model' | 'height' | 'intensity';
  /** Along each axis, the heights that the ends of the ramp stand for. */
  heights: Box;
  intensityRange?: Range;
  /** The classes that occur, in order. */
  classes?: number[];
}

export function traitsOf(mesh: Mesh): ModelTraits {
  const sample = evenSample(mesh, SAMPLE_POINTS);
  if (sample.positions.length === 0) throw new FigureError('geometry', 'The model has no points to splat.');
  const axes = [0, 1, 2].map((axis) => sortedAlong(sample.positions, axis));
  const intensityRange = sample.intensities && trimmed(sample.intensities.toSorted(), RAMP_TRIM);
  const hasIntensity = !!intensityRange && intensityRange[1] > intensityRange[0];
  const colorBy = colorFor(mesh, hasIntensity);
  return {
    ...boxesOf(mesh, trimmedBox(axes, CORE_TRIM)),
    up: mesh.up,
    shading: shadingFor(mesh, colorBy),
    colorBy,
    heights: trimmedBox(axes, RAMP_TRIM),
    intensityRange: hasIntensity ? intensityRange : undefined,
    classes: mesh.classes && valuesIn(mesh.classes),
  };
}

/** For a cloud that is too large to hold, from a sample of it and the `bounds` of all its points. */
export function traitsOfSample(sample: Mesh, bounds: Box): ModelTraits {
  const traits = traitsOf(sample);
  return { ...traits, bounds, bulk: framedBox(bounds, traits.bulk, 'cloud') };
}

function colorFor(mesh: Mesh, hasIntensity: boolean): ModelTraits['colorBy'] {
  if (hasColor(mesh)) return 'model';
  if (hasIntensity) return 'intensity';
  return mesh.up && mesh.triangles.length === 0 ? 'height' : 'model';
}

/** Light on estimated normals speckles whatever is not a smooth surface, and muddles a scanner's own colours. */
function shadingFor(mesh: Mesh, colorBy: ModelTraits['colorBy']): Shading {
  if (mesh.materials?.every(({ unlit }) => unlit)) return 'unlit';
  if (mesh.triangles.length > 0 || mesh.normals) return 'lit';
  return mesh.colors || colorBy !== 'model' ? 'eye-dome' : 'lit';
}

const sortedAlong = (positions: Float64Array, axis: number): Float64Array =>
  new Float64Array(positions.length / 3).map((_, point) => positions[3 * point + axis]).sort();

function trimmed(sorted: Float32Array | Float64Array, share: number): Range {
  const dropped = Math.floor(share * sorted.length);
  return [sorted[dropped], sorted[sorted.length - 1 - dropped]];
}

function trimmedBox(axes: Float64Array[], share: number): Box {
  const [min, max] = [0, 1].map((end) => axes.map((sorted) => trimmed(sorted, share)[end]) as Vec3);
  return { min, max };
}

function valuesIn(bytes: Uint8Array): number[] {
  const occurs = new Uint8Array(256);
  for (let at = 0; at < bytes.length; at++) occurs[bytes[at]] = 1;
  return [...indicesWhere(occurs.length, (value) => occurs[value] > 0)];
}
