import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Mesh } from '../mesh.js';
import { addScaled, cross, lerp, normalize, subtract, type Vec3 } from '../vector.js';

const TURN = 2 * Math.PI;
/** Rings along the knot for each vertex round it, which makes the cells about square. */
const RINGS_PER_SEGMENT = 9;
const STRANDS = 5;
/** Whole numbers, so that the surface meets itself. */
const STRAND_CROSSINGS = 24;
const RIBS = 96;
const VERTICES_PER_STEP = 4000;
const GROOVE_COLOR: Vec3 = [168, 98, 56];
const CREST_COLOR: Vec3 = [240, 208, 152];

const trefoil = (angle: number): Vec3 => [
  Math.sin(angle) + 2 * Math.sin(2 * angle),
  Math.cos(angle) - 2 * Math.cos(2 * angle),
  -1.15 * Math.sin(3 * angle),
];

/**
 * A trefoil knot tied in ribbed rope: a closed surface with detail at three scales, those of the knot, the
 * strands and the ribs. It has 9 × `segments`² vertices, twice as many triangles, and a radius of about 3.7.
 */
export function* knotMesh(segments = 100): Work<Mesh> {
  const rings = RINGS_PER_SEGMENT * segments;
  const positions = new Float64Array(3 * rings * segments);
  const colors = new Uint8Array(positions.length);
  const triangles = new Uint32Array(2 * positions.length);

  function addRing(ring: number): void {
    const along = (TURN * ring) / rings;
    const center = trefoil(along);
    const tangent = normalize(subtract(trefoil(along + 1e-4), trefoil(along - 1e-4)));
    // The knot never runs along z, so these two axes turn smoothly and close.
    const side = normalize(cross(tangent, [0, 0, 1]));
    const top = cross(tangent, side);
    for (let segment = 0; segment < segments; segment++) {
      const around = (TURN * segment) / segments;
      const strand = Math.abs(Math.cos((STRANDS * around - STRAND_CROSSINGS * along) / 2));
      const rib = Math.cos(RIBS * along + 2 * STRANDS * around);
      const radius = 0.5 + 0.17 * strand + 0.016 * strand * rib;
      const vertex = ring * segments + segment;
      const point = addScaled(
        addScaled(center, side, radius * Math.cos(around)),
        top,
        radius * Math.sin(around),
      );
      positions.set(point, 3 * vertex);
      colors.set(lerp(GROOVE_COLOR, CREST_COLOR, strand), 3 * vertex);
      const beside = ring * segments + ((segment + 1) % segments);
      const [ahead, across] = [vertex, beside].map((index) => (index + segments) % (rings * segments));
      triangles.set([vertex, beside, across, vertex, across, ahead], 6 * vertex);
    }
  }

  yield* forEachIndex('generate', rings, Math.ceil(VERTICES_PER_STEP / segments), addRing);
  return { positions, triangles, colors };
}
