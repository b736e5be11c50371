// The default scene of a glTF: where its meshes, lights and cameras stand.
import type { GLTF } from '@gltf-transform/core';
import { compose, fromTrs, IDENTITY, type Affine } from '../../../geometry/affine.js';
import type { PunctualLight, SceneCamera } from '../../../geometry/mesh.js';
import { normalize, scale, toDegrees, type Vec3 } from '../../../geometry/vector.js';
import { countOf, type Attribute } from './accessors.js';
import { gltfExtension } from './gltf-file.js';
import type { AccessorReader } from './primitive.js';

export interface PlacedNode {
  node: GLTF.INode;
  world: Affine;
  visible: boolean;
}

/** By index, parents first. A node that is reached twice, which no valid file allows, keeps its first place. */
export function placeNodes({
  nodes = [],
  scenes = [],
  scene = 0,
  meshes = [],
}: GLTF.IGLTF): Map<number, PlacedNode> {
  if (nodes.length === 0)
    return new Map(meshes.map((_, mesh) => [mesh, { node: { mesh }, world: IDENTITY, visible: true }]));
  const placed = new Map<number, PlacedNode>();
  function place(index: number, parent?: PlacedNode): void {
    if (placed.has(index)) return;
    const node = nodes[index];
    const local = node.matrix ?? fromTrs(node.translation, node.rotation, node.scale);
    const hides = gltfExtension<{ visible?: boolean }>(node, 'KHR_node_visibility')?.visible === false;
    placed.set(index, {
      node,
      world: parent ? compose(parent.world, local) : local,
      visible: !hides && (parent?.visible ?? true),
    });
  }
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  const tops =
    (scenes[scene] ?? scenes[0])?.nodes ?? [...nodes.keys()].filter((index) => !children.has(index));
  for (const index of tops) place(index);
  for (const parent of placed.values()) for (const child of parent.node.children ?? []) place(child, parent);
  return placed;
}

const element = ({ values, size }: Attribute, index: number): number[] =>
  Array.from(values.subarray(size * index, size * (index + 1)));

/** Where EXT_mesh_gpu_instancing puts the copies of a node's mesh, or its one place without that. */
export async function instancesOf(
  { node, world }: PlacedNode,
  accessor: AccessorReader,
): Promise<{ count: number; at(index: number): Affine }> {
  const given = gltfExtension<{ attributes: Record<string, number> }>(
    node,
    'EXT_mesh_gpu_instancing',
  )?.attributes;
  const parts = await Promise.all(
    ['TRANSLATION', 'ROTATION', 'SCALE'].map(async (key) =>
      given?.[key] === undefined ? undefined : accessor(given[key]),
    ),
  );
  const first = parts.find(Boolean);
  if (!first) return { count: 1, at: () => world };
  const at = (index: number): Affine =>
    compose(world, fromTrs(...parts.map((part) => part && element(part, index))));
  return { count: countOf(first), at };
}

/** Where each joint of a skin takes its vertices. */
export async function jointsOf(
  { joints, inverseBindMatrices }: GLTF.ISkin,
  placed: Map<number, PlacedNode>,
  accessor: AccessorReader,
): Promise<Affine[]> {
  const binds = inverseBindMatrices === undefined ? undefined : await accessor(inverseBindMatrices);
  return joints.map((joint, index) =>
    compose(placed.get(joint)?.world ?? IDENTITY, binds ? element(binds, index) : IDENTITY),
  );
}

const column = (world: Affine, index: number): Vec3 => world.slice(4 * index, 4 * index + 3) as Vec3;

/** Lights shine, and cameras look, along their node's −z. */
const forwardOf = (world: Affine): Vec3 => normalize(scale(column(world, 2), -1));

const allFinite = (...values: (number | number[])[]): boolean => values.flat().every(Number.isFinite);

interface LightDefinition extends Partial<Pick<PunctualLight, 'name' | 'color' | 'intensity' | 'range'>> {
  type: PunctualLight['type'];
  spot?: Partial<Pick<PunctualLight, 'innerConeAngle' | 'outerConeAngle'>>;
}

export function listLights(json: GLTF.IGLTF, placed: PlacedNode[]): PunctualLight[] {
  const definitions = gltfExtension<{ lights: LightDefinition[] }>(json, 'KHR_lights_punctual')?.lights ?? [];
  return placed.flatMap(({ node, world, visible }) => {
    const definition =
      definitions[gltfExtension<{ light: number }>(node, 'KHR_lights_punctual')?.light ?? -1];
    if (!visible || !['point', 'spot', 'directional'].includes(definition?.type)) return [];
    const { type, name = node.name ?? '', color = [1, 1, 1], intensity = 1, range, spot = {} } = definition;
    const { innerConeAngle = 0, outerConeAngle = Math.PI / 4 } = spot;
    const [position, direction] = [column(world, 3), forwardOf(world)];
    if (!allFinite(color, intensity, position, direction, innerConeAngle, outerConeAngle)) return [];
    return { name, type, color, intensity, position, direction, innerConeAngle, outerConeAngle, range };
  });
}

export function listCameras({ cameras = [] }: GLTF.IGLTF, placed: PlacedNode[]): SceneCamera[] {
  return placed.flatMap(({ node, world }) => {
    const { name = node.name ?? '', perspective } = cameras[node.camera ?? -1] ?? {};
    if (!perspective || !allFinite(perspective.yfov, [...world])) return [];
    const up = normalize(column(world, 1));
    return { name, eye: column(world, 3), direction: forwardOf(world), up, fov: toDegrees(perspective.yfov) };
  });
}
