// Substructuring, after Cohen, Greenberg, Immel and Brock (1986). Light is shot from few large patches, and received
// by their many small elements, which are smaller still where the direct light changes quickly.
import { addScaled } from '../../geometry/vector.js';
import type { Work } from '../../work.js';
import { DEFAULT_SUBDIVISIONS, type SolverOptions } from '../options.js';
import { FacePoint } from '../scene/face-point.js';
import { emits, type Material } from '../scene/scene.js';
import { Tints } from '../scene/tints.js';
import type { Illumination } from '../solver.js';
import { LightSampler } from './lights.js';
import type { Facet } from './mesh/facets.js';
import { refine } from './mesh/refinement.js';
import type { Room } from './mesh/room.js';
import { eyeOn, layOutMesh, leavesUnder, type ElementNode, type MeshSizes } from './mesh/subdivision.js';
import { subdividing } from './progress.js';
import type { HemicubeFrame } from './rendering/item-buffer.js';

export interface Patch {
  face: number;
  material: number;
  area: number;
  /** Where its hemicube stands: at its centre, with edges parallel to its own. A face without area has none. */
  hemicubeFrame: HemicubeFrame | undefined;
}

export interface Substructure {
  room: Room;
  /** A binary tree for each facet, which is a flat convex part of a face. The elements are the leaves, in order. */
  roots: ElementNode[];
  elements: ElementNode[];
  patches: Patch[];
  /** For each element. */
  patchOf: Uint32Array;
  /** Packed RGB for each patch: what textures and vertex colours make of its material's colours, on average. */
  tints: Record<'reflectance' | 'emission', Float64Array>;
}

/** Unless sizes are given: about so many patches, each with this many elements along a side. */
const PATCHES = 250;
const ELEMENTS_PER_SIDE = 2;
/** A lamp that is one patch shoots from one point, and casts hard shadows. So it has this many along a side. */
const LAMP_PATCHES_PER_SIDE = 3;
/** But their sides are at least this share of the usual. */
const SMALLEST_LAMP_PATCH = 1 / 4;

function sizesFor(room: Room, materials: Material[], options: SolverOptions): MeshSizes {
  const usual = Math.sqrt(room.area / PATCHES);
  const automatic = ({ material, area }: Facet): number =>
    emits(materials[material])
      ? Math.min(usual, Math.max(SMALLEST_LAMP_PATCH * usual, Math.sqrt(area) / LAMP_PATCHES_PER_SIDE))
      : usual;
  const usesFaces = options.patches === 'faces';
  const patch = usesFaces ? Infinity : options.patchSize && options.patchSize / room.size;
  const element = options.elementSize
    ? options.elementSize / room.size
    : (patch ?? usual) / ELEMENTS_PER_SIDE;
  return { patch: (facet) => patch ?? automatic(facet), element, cutsAtContacts: !usesFaces };
}

const hemicubeFrameOn = (facet: Facet, outline = facet.outline): HemicubeFrame => ({
  eye: eyeOn(facet, outline),
  uAxis: facet.uAxis,
  vAxis: facet.vAxis,
  normal: facet.normal,
});

function patchesOfNodes(nodes: ElementNode[]): Pick<Substructure, 'patches' | 'patchOf'> {
  return {
    patches: nodes.map(({ facet, outline, area }) => ({
      face: facet.face,
      material: facet.material,
      area,
      hemicubeFrame: hemicubeFrameOn(facet, outline),
    })),
    patchOf: Uint32Array.from(nodes.flatMap((node, patch) => leavesUnder([node]).map(() => patch))),
  };
}

/** Patch i is face i, so that the form factors can be laid beside another program's. */
function patchesOfFaces(
  { scene, faceAreas, largestFacets }: Room,
  elements: ElementNode[],
): Pick<Substructure, 'patches' | 'patchOf'> {
  return {
    patches: Array.from(faceAreas, (area, face) => {
      const facet = largestFacets.get(face);
      return {
        face,
        material: scene.faceMaterials[face],
        area,
        hemicubeFrame: facet && hemicubeFrameOn(facet),
      };
    }),
    patchOf: Uint32Array.from(elements, ({ facet }) => facet.face),
  };
}

/** A part of a patch that another face covers has no elements, and so emits nothing. */
function meanTints({ room, elements, patches, patchOf }: Omit<Substructure, 'tints'>): Substructure['tints'] {
  const [point, tints, tint] = [new FacePoint(room.scene), new Tints(room.scene), new Float64Array(3)];
  const means = {
    reflectance: new Float64Array(3 * patches.length),
    emission: new Float64Array(3 * patches.length),
  };
  const openAreas = new Float64Array(patches.length);
  elements.forEach(({ area }, element) => (openAreas[patchOf[element]] += area));
  elements.forEach(({ facet: { face, material }, area, eye }, element) => {
    const patch = patchOf[element];
    if (tints.varies(material)) point.moveTo(face, ...addScaled(room.origin, eye, room.size));
    for (const [color, whole] of [
      ['reflectance', openAreas[patch]],
      ['emission', patches[patch].area],
    ] as const) {
      if (tints.varies(material)) tints.at(point, color, tint);
      else tint.fill(1);
      for (let channel = 0; channel < 3; channel++)
        means[color][3 * patch + channel] += (tint[channel] * area) / whole;
    }
  });
  return means;
}

export function* buildSubstructure(
  room: Room,
  options: SolverOptions,
  illumination: Illumination,
): Work<{ mesh: Substructure; sampler: LightSampler }> {
  const { roots, patches } = yield* layOutMesh(room, sizesFor(room, illumination.materials, options));
  const sampler = yield* LightSampler.of(room.scene, illumination);
  yield* subdividing(
    'refine',
    refine(leavesUnder(roots), options.subdivisions ?? DEFAULT_SUBDIVISIONS, sampler),
  );
  const elements = leavesUnder(roots);
  const mesh = {
    room,
    roots,
    elements,
    ...(options.patches === 'faces' ? patchesOfFaces(room, elements) : patchesOfNodes(patches)),
  };
  return { mesh: { ...mesh, tints: meanTints(mesh) }, sampler };
}
