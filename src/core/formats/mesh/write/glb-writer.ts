// Binary glTF 2.0 with one mesh.
import { makeMaterial, type Material } from '../../../geometry/color/material.js';
import type { Vec3 } from '../../../geometry/vector.js';
import { encodeTexture } from '../../image/encode-image.js';
import { GlbData } from './glb-data.js';
import { describeMaterials } from './glb-materials.js';

export interface GlbMorph {
  /** Packed xyz: where each vertex is at weight 1. */
  positions: Float32Array;
  /** Packed unit xyz at weight 1. Used only if the mesh has normals. */
  normals?: Float32Array;
  /** Keyframes of the weight, joined by straight lines. Times are in seconds, and rise. */
  animation?: { times: ArrayLike<number>; weights: ArrayLike<number> };
}

/** The triangles of one material. Everything is given per vertex. */
export interface GlbPart {
  /** Packed xyz, relative to the node's `translation`. At least one triangle's worth. */
  positions: Float32Array;
  /** When absent, every three positions are a triangle. */
  triangles?: Uint32Array;
  /** Packed unit xyz. */
  normals?: Float32Array;
  /** Packed linear RGB, from 0 to 1. */
  colors?: Float32Array;
  /** Packed uv. Needed if the material has a texture. */
  uvs?: Float32Array;
  material?: Partial<Material>;
  /** Only in a mesh of one part. */
  morph?: GlbMorph;
}

export interface GlbNode {
  name?: string;
  translation?: Vec3;
  /** With `z`, the node turns the mesh, translation and all, so that it stands up in glTF's world, where y is up. */
  up?: 'y' | 'z';
}

/** A morph target holds displacements. */
const difference = (to?: Float32Array, from?: Float32Array): Float32Array | undefined =>
  from && to?.map((value, at) => value - from[at]);

function describeAnimation(keys: NonNullable<GlbMorph['animation']>, data: GlbData): object {
  const times = Float32Array.from(keys.times);
  const input = data.scalars(times, { min: [times[0]], max: [times.at(-1)] });
  const output = data.scalars(Float32Array.from(keys.weights));
  return {
    name: 'morph',
    samplers: [{ input, output, interpolation: 'LINEAR' }],
    channels: [{ sampler: 0, target: { node: 0, path: 'weights' } }],
  };
}

function describePart({ positions, normals, colors, uvs, triangles, morph }: GlbPart, data: GlbData): object {
  return {
    attributes: {
      POSITION: data.vectors(positions, 3, { bounded: true }),
      NORMAL: data.vectors(normals, 3),
      COLOR_0: data.vectors(colors, 3),
      TEXCOORD_0: data.vectors(uvs, 2),
    },
    indices: data.indices(triangles),
    targets: morph && [
      {
        POSITION: data.vectors(difference(morph.positions, positions), 3, { bounded: true }),
        NORMAL: data.vectors(difference(morph.normals, normals), 3),
      },
    ],
  };
}

function describeNode({ name, translation, up }: GlbNode): object {
  if (up !== 'z') return { name, mesh: 0, translation };
  const turned = translation && [translation[0], translation[2], -translation[1]];
  return { name, mesh: 0, translation: turned, rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] };
}

function assemble(node: GlbNode, parts: GlbPart[], encode?: typeof encodeTexture): Uint8Array<ArrayBuffer> {
  const data = new GlbData();
  const [{ morph }] = parts;
  const primitives = parts.map((part, material) => ({ ...describePart(part, data), material }));
  return data.toGlb({
    asset: { version: '2.0', generator: 'cgfigs' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [describeNode(node)],
    meshes: [{ name: node.name, primitives, weights: morph && [0] }],
    animations: morph?.animation && [describeAnimation(morph.animation, data)],
    ...describeMaterials(
      parts.map(({ material }) => makeMaterial(material)),
      data,
      encode,
    ),
  });
}

export const writeGlbParts = (node: GlbNode, parts: GlbPart[]): Uint8Array<ArrayBuffer> =>
  assemble(node, parts, encodeTexture);

/** A mesh of one plain material. A worker that writes only these needs no picture encoder. */
export const writeGlb = (mesh: GlbNode & Omit<GlbPart, 'uvs'>): Uint8Array<ArrayBuffer> =>
  assemble(mesh, [mesh]);
