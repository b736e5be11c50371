import type { Mesh } from '../../geometry/mesh.js';
import { sphere } from '../../geometry/shapes/primitives.js';
import { knotMesh } from '../../geometry/shapes/knot.js';
import { clamp, dot, lerp, normalize, scale, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { seededRandom } from '../../random.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Sequence } from '../simplify/sequence.js';

export interface RefinableMesh {
  mesh: Mesh;
  /** Absent until the mesh has been simplified. */
  sequence?: Sequence;
}

/**
 * A cube of side 2. Four corners fold in turn onto a neighbour, which leaves a tetrahedron, and each then lies
 * 2 ÷ √3 from the face that replaces it. Two more contractions leave nothing.
 */
function cube(): RefinableMesh {
  const corners = Array.from({ length: 8 }, (_, bits) => [1, 2, 4].map((bit) => (bits & bit ? 1 : -1)));
  // prettier-ignore
  const triangles = Uint32Array.of(
    1, 0, 3,  1, 3, 5,  1, 5, 0,    2, 3, 0,  2, 6, 3,  2, 0, 6,
    4, 0, 5,  4, 5, 6,  4, 6, 0,    7, 5, 3,  7, 3, 6,  7, 6, 5,
  );
  const pairs = Uint32Array.of(0, 1, 3, 2, 6, 4, 5, 7, 0, 3, 5, 6);
  const count = pairs.length / 2;
  return {
    mesh: { positions: Float64Array.from(corners.flat()), triangles },
    sequence: { count, pairs, offsets: new Float64Array(3 * count) },
  };
}

const SEA: Vec3 = [120, 174, 220];
/** From the shore to the peaks. */
const LAND: Vec3[] = [
  SEA,
  [206, 214, 164],
  [164, 198, 136],
  [196, 190, 140],
  [208, 184, 156],
  [250, 248, 242],
];
/** As a share of the radius. Like the other numbers of the terrain below, it only sets how the planet appears. */
const PEAK_HEIGHT = 0.07;
const VERTICES_PER_STEP = 2048;

/** Seeded waves with frequencies from `lowest` to `highest`, the short ones weaker. Their sum is about ±1. */
function waveField(seed: number, lowest: number, highest: number): (point: Vec3) => number {
  const count = 24;
  const random = seededRandom(seed);
  const waves = Array.from({ length: count }, (_, index) => {
    const octave = (highest / lowest) ** (index / count);
    const direction = normalize([random() - 0.5, random() - 0.5, random() - 0.5]);
    return {
      across: scale(direction, lowest * octave),
      phase: 2 * Math.PI * random(),
      height: 0.28 / octave,
    };
  });
  return (point) =>
    waves.reduce((sum, wave) => sum + wave.height * Math.sin(dot(wave.across, point) + wave.phase), 0);
}

/** A planet of radius 1, with smooth seas and ridged land, so that the detail it needs varies. */
function* globe(): Work<Mesh> {
  const { positions, triangles } = sphere(48);
  const colors = new Uint8Array(positions.length);
  const [continents, ranges] = [waveField(3, 2.5, 24), waveField(2, 10, 44)];
  yield* forEachIndex('generate', positions.length / 3, VERTICES_PER_STEP, (vertex) => {
    const point = normalize(vectorAt(positions, vertex));
    const ridge = Math.max(0, 1 - Math.abs(ranges(point))) ** 2;
    const altitude = Math.tanh(1.4 * Math.max(0, continents(scale(point, -1)))) * (0.3 + 0.7 * ridge);
    const band = clamp(1.1 * altitude ** 0.6, 0, 0.999) * (LAND.length - 1);
    positions.set(scale(point, 1 + PEAK_HEIGHT * altitude), 3 * vertex);
    colors.set(lerp(LAND[Math.floor(band)], LAND[Math.floor(band) + 1], band % 1), 3 * vertex);
  });
  return { positions, triangles, colors };
}

export function* refinePreset(name: string): Work<RefinableMesh> {
  if (name === 'cube') return cube();
  return { mesh: yield* name === 'knot' ? knotMesh(64) : globe() };
}
