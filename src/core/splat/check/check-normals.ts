import { Faults, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { angleBetween, length, scale, type Vec3 } from '../../geometry/vector.js';
import { ListedTree } from './listed-tree.js';

/** In radians: the arc cosine of a rounded dot product near 1 is this uncertain. */
export const ANGLE_TOLERANCE = 3e-3;
/** Programs pad their normal cones a little against rounding. */
export const PADDING = { factor: 1.1, radians: 0.02 };
/** Where this share of the wrong normals would be right if reversed, that is named as the cause. */
const FLIPPED_SHARE = 0.9;

/** For each leaf, the normals of the triangles round its vertex, and any that the mesh's file gives the vertex. */
export type LeafNormals = Map<number, { ofFaces: Vec3[]; inFile: Vec3[] }>;

/** However its triangles are weighted, a vertex's normal is no farther from any of them than they are from each other. */
function isBlendOf(normal: Vec3, faces: Vec3[]): boolean {
  return faces.every((face) => {
    const angle = angleBetween(normal, face);
    return faces.some((other) => angle <= ANGLE_TOLERANCE + PADDING.radians + angleBetween(face, other));
  });
}

/** Each leaf's normal is the file's, or some blend of its triangles'. */
export function checkNormals(tree: ListedTree, normals: LeafNormals): Finding | undefined {
  const wrong = new Faults<number>();
  let flipped = 0;
  for (const [leaf, { ofFaces, inFile }] of normals) {
    const axis = tree.nodes[leaf].cone?.axis;
    if (!axis || length(axis) === 0 || isBlendOf(axis, ofFaces)) continue;
    if (inFile.some((given) => angleBetween(given, axis) < PADDING.radians)) continue;
    wrong.note(1, () => leaf);
    if (isBlendOf(scale(axis, -1), ofFaces)) flipped++;
  }
  return wrong.report((leaf, count) => {
    const isFlipped = flipped > FLIPPED_SHARE * count;
    const lead = `The normals of ${counted(count, 'leaf node')}, such as ${tree.name(leaf)},`;
    const message = isFlipped
      ? `${lead} point into the surface. For a counter-clockwise triangle the normal is (b − a) × (c − a).`
      : `${lead} are no blend of the normals of the triangles round the vertex.`;
    const values = {
      name: 'normal',
      yours: tree.nodes[leaf].cone!.axis,
      ours: normals.get(leaf)!.ofFaces[0],
    };
    return tree.finding(isFlipped ? 'flipped-normals' : 'wrong-normal', leaf, message, values);
  });
}
