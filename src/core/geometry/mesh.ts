import { boundingBox, boxCenter } from './bounds.js';
import type { Material } from './color/material.js';
import type { Vec3 } from './vector.js';

/**
 * An indexed triangle mesh, or a point cloud when it has no triangles: what every reader gives and every figure
 * takes. Corner 3t + k is triangle t's use of the vertex `triangles[3t + k]`. What a file lacks is absent.
 */
export interface Mesh {
  /** Packed xyz, in the file's own coordinates. */
  positions: Float64Array;
  /** Three vertex indices per triangle, counter-clockwise seen from the front. */
  triangles: Uint32Array;
  /** Packed unit xyz per vertex. In a cloud, a point whose normal the file lacks has 0 0 0. */
  normals?: Float32Array;
  /** Packed sRGB bytes per vertex. */
  colors?: Uint8Array;

  /** Packed unit xyz per corner, only if a vertex has several, as on a crease. `normals` then holds their means. */
  cornerNormals?: Float32Array;
  /** Packed sRGB bytes per corner, only if a vertex has several, as on a hard border. `colors` holds their means. */
  cornerColors?: Uint8Array;
  /** Packed finite uv per corner, with any texture transform applied. Present if a material has a texture. */
  cornerUvs?: Float32Array;
  /** Those that some triangle uses. */
  materials?: Material[];
  /** Per triangle, a place in `materials`. The two come together. */
  triangleMaterials?: Uint32Array;

  /** Per vertex: the strength of a scanner's return, in the file's own scale. */
  intensities?: Float32Array;
  /** Per vertex: the class, which in LAS is the ASPRS code. */
  classes?: Uint8Array;
  /** Per vertex, from 0 to 1: the opacity of a Gaussian splat. */
  opacities?: Float32Array;

  /** Present if the format or the coordinates say that z points up, as in survey data. */
  up?: 'z';
  lights?: PunctualLight[];
  cameras?: SceneCamera[];
}

/** A light of glTF's KHR_lights_punctual, in the mesh's coordinates. */
export interface PunctualLight {
  name: string;
  type: 'point' | 'spot' | 'directional';
  /** Linear RGB. */
  color: Vec3;
  /** In candela, or lux if directional. */
  intensity: number;
  position: Vec3;
  /** The unit direction in which a spot or directional light shines. */
  direction: Vec3;
  /** A spot fades between these angles from its axis, in radians. */
  innerConeAngle: number;
  outerConeAngle: number;
  /** The distance at which the light ends, if it does. */
  range?: number;
}

/** A perspective camera that a file places, in the mesh's coordinates. */
export interface SceneCamera {
  name: string;
  eye: Vec3;
  /** Both are unit vectors. */
  direction: Vec3;
  up: Vec3;
  /** Vertical, in degrees. */
  fov: number;
}

export const vertexCount = (mesh: Mesh): number => mesh.positions.length / 3;
export const triangleCount = (mesh: Mesh): number => mesh.triangles.length / 3;

/** Positions relative to `origin`, the centre of their box: survey coordinates then fit single precision. */
export interface CenteredPositions {
  origin: Vec3;
  positions: Float32Array;
}

export function centerPositions(filePositions: Float64Array): CenteredPositions {
  const origin = boxCenter(boundingBox(filePositions));
  const positions = new Float32Array(filePositions.length);
  for (let at = 0; at < positions.length; at += 3) {
    positions[at] = filePositions[at] - origin[0];
    positions[at + 1] = filePositions[at + 1] - origin[1];
    positions[at + 2] = filePositions[at + 2] - origin[2];
  }
  return { origin, positions };
}
