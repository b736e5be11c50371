/** A morph as a file: its shape at one t, or the whole of it as a glTF animation. */
import { writeGlb } from '../../formats/mesh/write/glb-writer.js';
import { writeObj, writeOff } from '../../formats/mesh/write/mesh-writers.js';
import { applyMap, IDENTITY, type Matrix3 } from '../../geometry/linear-map.js';
import { add, scale, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { morphAt, type MorphTables } from '../tables.js';
import { gatherEnds, type Fitted } from './geometry.js';

/** One end of a morph where it stands: turned about its centre, scaled so that its extent is `size`, and moved. */
export interface PlacedEnd extends Pick<Fitted, 'center' | 'extent'> {
  positions: Float64Array;
  rotation: Matrix3;
  size: number;
  at: Vec3;
}

/** Relative to `origin`. A shape that stands as it did in its file keeps exactly the coordinates that it had there. */
function placedPositions(
  { positions, center, extent, rotation, size, at }: PlacedEnd,
  origin: Vec3,
): Float64Array {
  const isAsInFile = size === extent && String([at, rotation]) === String([center, IDENTITY]);
  const placed = new Float64Array(positions.length);
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const point = vectorAt(positions, vertex);
    const moved = isAsInFile
      ? point
      : add(at, applyMap(rotation, scale(subtract(point, center), size / extent)));
    placed.set(subtract(moved, origin), 3 * vertex);
  }
  return placed;
}

export function writeMorphAt(
  format: 'obj' | 'off',
  morph: MorphTables,
  ends: PlacedEnd[],
  t: number,
): Iterable<string> {
  const [start, end] = ends.map((placed) => placedPositions(placed, [0, 0, 0]));
  return (format === 'obj' ? writeObj : writeOff)(morphAt(morph, start, end, t));
}

export interface MorphGlbOptions {
  name: string;
  /** Linear. */
  color: Vec3;
  seconds: number;
}

/** A as the mesh and B as its morph target. With no normals, a viewer shades it flat at every weight. */
export function writeMorphGlb(
  { pairs, triangles }: MorphTables,
  ends: PlacedEnd[],
  { name, color, seconds }: MorphGlbOptions,
): Uint8Array<ArrayBuffer> {
  const translation = ends[0].at;
  const [start, end] = ends.map((placed, side) =>
    gatherEnds(pairs, side, placedPositions(placed, translation)),
  );
  return writeGlb({
    name,
    positions: start,
    triangles,
    translation,
    material: { color },
    morph: { positions: end, animation: { times: [0, seconds], weights: [0, 1] } },
  });
}
