/** Says what is wrong with a checked morph, from the faces that it lacks and those that it has too many of. */
import { shown, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import type { Mesh } from '../../geometry/mesh.js';
import { dot, scale, vectorAt } from '../../geometry/vector.js';
import { FAMILIES, familyOf, sourceFeaturesOf, type Family } from '../tables.js';
import { weighted } from './landmarks.js';
import type { Landmark } from './registration.js';
import type { RightMorphs } from './right-morphs.js';
import { facesOf, type Face, type Sample, type SurfaceCover } from './surface-cover.js';

/** A sample at which the two surfaces differ, and the face that it is on. */
export interface Fault extends Sample {
  face: number;
}

export interface Comparison {
  solids: Mesh[];
  t: number;
  tolerance: number;
  ours: RightMorphs;
  yours: SurfaceCover;
  /** On our faces, and on those of the checked mesh. In both lists the largest face comes first. */
  missing: Fault[];
  extra: Fault[];
}

const NAMES: Record<Family, string> = {
  a: 'triangles of A matched with a vertex of B',
  b: 'triangles of B matched with a vertex of A',
  edges: 'parallelograms of an edge of A and an edge of B',
};
/** With this share of some faces missing, they were all left out. Other faces may cover the rest by chance. */
const NEARLY_ALL = 0.9;
/** The largest faults of a kind are enough to tell its cause. */
const EXAMINED = 200;
/** The cosine of 3.6°, a little more than a program may turn B. */
const SAME_NORMAL = 0.998;
/** As a share. A larger one takes more halves of parallelograms for copies, and a smaller one misses thin copies. */
const SAME_SIZE = 0.01;

const reversed = ({ point, normal }: Sample): Sample => ({ point, normal: scale(normal, -1) });

/** Our faces that are wide enough to be judged. */
const judgedFaces = ({ cover }: RightMorphs): number[] =>
  [...cover.faces.keys()].filter((face) => cover.samplesOf(face).length > 0);

/** For a mesh that our landmarks do not fit: mistakes that move every vertex, after which no face could be right. */
export function wrongVertices(
  { t, ours, missing }: Comparison,
  landmarks: Landmark[],
  fits: (landmarks: Landmark[]) => unknown,
): Finding | undefined {
  if (missing.length === 0) return undefined;
  const fitsWith = (ofA: number, ofB: number): unknown => fits(weighted(landmarks, ofA, ofB));
  if (fitsWith(t, 1 - t)) {
    const message = 'This is the morph at 1 − t. A vertex is (1 − t)·a + t·b, so that t = 0 gives A.';
    return { code: 'reversed-time', message, where: {} };
  }
  if (fitsWith(1, 1) || fitsWith(1, t) || fitsWith(1 - t, 1)) {
    const message = 'The pairs of vertices are right, but a weight is missing. A vertex is (1 − t)·a + t·b.';
    return { code: 'missing-weight', message, where: {} };
  }
  if (missing.length < NEARLY_ALL * judgedFaces(ours).length) return undefined;
  const message = `Hardly any face lies where ours do. See that this is the morph of these two shapes at t = ${shown(t)}, at their own size.`;
  const [{ face, point }] = missing;
  return { code: 'other-shape', message, where: { face, point } };
}

/** By how much the farthest of a shape's other vertices, along a face's normal, beats the one that the face matches. */
function shortfall({ solids, ours }: Comparison, { face, normal }: Fault): number {
  const origin = sourceFeaturesOf(ours.tables, face);
  const [{ positions }, vertex] = origin.family === 'a' ? [solids[1], origin.b[0]] : [solids[0], origin.a[0]];
  let farthest = -Infinity;
  for (let other = 0; 3 * other < positions.length; other++) {
    if (other !== vertex) farthest = Math.max(farthest, dot(vectorAt(positions, other), normal));
  }
  return farthest - dot(vectorAt(positions, vertex), normal);
}

/** Whether the missing faces are all matched with vertices that are only local maxima, or that tie for the farthest. */
function lacksLesserMaxima(comparison: Comparison, missing: Fault[]): boolean {
  const shortfalls = missing.slice(0, EXAMINED).map((fault) => shortfall(comparison, fault));
  return Math.min(...shortfalls) >= -comparison.tolerance && Math.max(...shortfalls) > comparison.tolerance;
}

/** One finding for each family, the emptiest first. The checked mesh has faces of the `misplaced` ones elsewhere. */
function describeMissing(comparison: Comparison, missing: Fault[], misplaced: Family[]): Finding[] {
  const { tables } = comparison.ours;
  const findings = FAMILIES.flatMap((family): Finding[] => {
    const own = missing.filter(({ face }) => familyOf(tables, face) === family);
    if (own.length === 0) return [];
    const due = judgedFaces(comparison.ours).filter((face) => familyOf(tables, face) === family).length;
    const [{ face, point }] = own;
    const finding = (code: string, cause: string): Finding[] => [
      {
        code,
        message: `Of the ${NAMES[family]}, ${own.length} of ${counted(due, 'triangle')} are not covered. ${cause}`,
        where: { face, point },
        values: { name: `triangles of family ${family}`, yours: [due - own.length], ours: [due] },
      },
    ];
    const isAbsent = own.length >= NEARLY_ALL * due;
    if (isAbsent && family !== 'edges' && misplaced.includes(family)) {
      const cause =
        'They are matched with other vertices. The right one is farther along the face’s outward normal than its neighbours.';
      return finding('wrong-vertex', cause);
    }
    if (isAbsent) return finding('missing-family', 'This family is missing.');
    if (family !== 'edges' && lacksLesserMaxima(comparison, own)) {
      const cause =
        'Only the farthest vertex of the whole shape is matched. Match every vertex that is farther than its neighbours.';
      return finding('global-maximum', cause);
    }
    return finding('missing-faces', `The largest is at ${shown(point)}.`);
  });
  const shareFound = ({ values }: Finding): number => values!.yours[0] / values!.ours[0];
  return findings.sort((p, q) => shareFound(p) - shareFound(q));
}

const isScaledCopy = (face: Face, original: Face, size: number): boolean =>
  Math.abs(dot(original.normal, face.normal)) > SAME_NORMAL &&
  Math.abs(face.area / (original.area * size ** 2) - 1) < SAME_SIZE &&
  Math.abs(face.inradius / (original.inradius * size) - 1) < SAME_SIZE;

/** A face of the checked mesh is told by its shape: it is a scaled copy of one of A's or B's, or else of neither. */
function familiesByShape({ solids, t, yours }: Comparison, faults: Fault[]): Family[] {
  if (faults.length === 0) return [];
  const [ofA, ofB] = solids.map(facesOf);
  const found = faults.slice(0, EXAMINED).map(({ face }): Family => {
    if (ofA.some((original) => isScaledCopy(yours.faces[face], original, 1 - t))) return 'a';
    return ofB.some((original) => isScaledCopy(yours.faces[face], original, t)) ? 'b' : 'edges';
  });
  return FAMILIES.filter((family) => found.includes(family));
}

/** Where faces are missing, and not merely turned over. */
function gapsIn({ yours, missing }: Comparison): Fault[] {
  const gaps = missing.filter((fault) => yours.layersAt(reversed(fault)).most === 0);
  // Where one of two layers is missing, nothing tells which, so places with none name the families if there are any.
  const uncovered = gaps.filter((fault) => yours.layersAt(fault).most === 0);
  return uncovered.length > 0 ? uncovered : gaps;
}

/** For a mesh whose vertices are in their places. */
export function wrongFaces(comparison: Comparison): (Finding | undefined)[] {
  const { ours, extra } = comparison;
  const describe = (code: string, faults: Fault[], what: string, cause: string): Finding | undefined => {
    if (faults.length === 0) return undefined;
    const [{ face, point }] = faults;
    const among = familiesByShape(comparison, faults).map((family) => NAMES[family]);
    const message = `${what}: ${counted(faults.length, 'triangle')}, among the ${among.join(', and ')}. ${cause}`;
    return { code, message, where: { face, point } };
  };
  const isOurs = (sample: Sample): boolean => ours.cover.layersAt(sample).most > 0;
  const doubled = extra.filter(isOurs);
  const flipped = extra.filter((fault) => !isOurs(fault) && isOurs(reversed(fault)));
  const foreign = extra.filter((fault) => !isOurs(fault) && !isOurs(reversed(fault)));
  const gaps = gapsIn(comparison);
  return [
    ...describeMissing(comparison, gaps, familiesByShape(comparison, foreign)),
    describe(
      'extra-faces',
      foreign,
      'Some faces are in no right morph',
      'Check the test that decides a match.',
    ),
    describe(
      'duplicate-faces',
      doubled,
      'Some faces lie on others',
      gaps.length > 0 && familiesByShape(comparison, doubled).join() === 'edges'
        ? 'Others leave gaps, so see that the two triangles of a parallelogram share its diagonal.'
        : 'An edge has two corners, so take each edge once, and let only one vertex win a tie.',
    ),
    describe(
      'flipped-faces',
      flipped,
      'Some faces are wound clockwise',
      'Order the corners counter-clockwise about the normal that made the match.',
    ),
  ];
}
