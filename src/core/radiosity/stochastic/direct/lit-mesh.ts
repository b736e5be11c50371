// The mesh that is drawn, with the direct light at its vertices, and its means over elements and patches.
import { vectorAt, type Vec3 } from '../../../geometry/vector.js';
import { NumberList } from '../../../formats/number-list.js';
import { forEachInSlices, stepsOf } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { withTriangles } from '../../display/element-triangles.js';
import { channelSum, type Material } from '../../scene/scene.js';
import type { RoomMesh } from '../../solution.js';
import {
  findLightSources,
  skyRadiance,
  type Illumination,
  type LightSources,
} from '../../visibility/light-sources.js';
import { locatorOf, type Locator } from '../mesh/locator.js';
import type { Room } from '../room.js';
import { antialias } from './antialiasing.js';
import { LightSamples } from './light-samples.js';
import { meansOver, NO_SAMPLE, type ElementList } from './means.js';
import { Subdivision } from './subdivision.js';
import { Vertices } from './vertices.js';

export interface LitMesh {
  sources: LightSources;
  mesh: RoomMesh;
  /** The packed channels of the direct light. */
  channels: Record<'vertices' | 'elements' | 'patches', Float32Array>;
  /** In the room's coordinates. */
  vertices: { patches: Int32Array; normals: Float32Array; positions: Float32Array };
  elements: { nodes: Uint32Array; triangles: Uint32Array; centers: Float32Array; areas: Float32Array };
  locator: Locator;
}

/** Enough for a first look. */
const PREVIEW_RAYS = 2;
/** Of its element's area. A fan has triangles without area wherever a neighbour has put a corner on an edge. */
const LEAST_PART = 1e-3;

const step = stepsOf('subdivide', { refine: 12, list: 2, triangles: 1, sample: 4, means: 1, edges: 1 });

/** A lamp emits only where nothing covers it, and one with a texture emits by elements, each with its own strength. */
function emittingParts(
  { mesh, surface, coveringFaces }: Room,
  materials: Material[],
  triangle: number,
): Vec3[][] {
  const isWhole =
    !coveringFaces.has(surface.faces[triangle]) &&
    materials[surface.materialOf(triangle)].emissionTexture === undefined;
  if (isWhole) return [surface.cornersOf(triangle)];
  return mesh.collectLeaves(triangle).flatMap((element) => {
    const ring = mesh.ring.slice(0, mesh.readRing(element));
    return ring
      .slice(2)
      .map((point, index) => [ring[0], ring[index + 1], point])
      .filter(([a, b, c]) => surface.points.areaOf(a, b, c) > LEAST_PART * mesh.areas[element])
      .map((points) => points.map((point) => vectorAt(surface.points.xyz, point)));
  });
}

/** The elements patch by patch, with their rings of vertices. The hidden come last, to borrow the others' vertices. */
function* listElements({ mesh, patches, isHidden }: Room, vertices: Vertices): Work<ElementList> {
  const [nodes, owners, corners, ends] = [0, 1, 2, 3].map(() => new NumberList(Uint32Array));
  const all = [...isHidden.keys()];
  const order = [...all.filter((patch) => !isHidden[patch]), ...all.filter((patch) => isHidden[patch])];
  yield* forEachInSlices('subdivide', order, 256, (patch) => {
    const leaves: number[] = [];
    for (let at = patches.elementStarts[patch]; at < patches.elementStarts[patch + 1]; at++)
      mesh.collectLeaves(patches.elements[at], leaves);
    for (const leaf of leaves) {
      const size = vertices.readRing(leaf, patch);
      for (let corner = 0; corner < size; corner++) corners.push(vertices.ring[corner]);
      ends.push(corners.length);
      nodes.push(leaf);
      owners.push(patch);
    }
  });
  return {
    nodes: nodes.toArray(),
    patches: owners.toArray(),
    corners: corners.toArray(),
    ends: ends.toArray(),
  };
}

/** Packed: `size` numbers for each of `indices`. */
function pick(
  values: Float32Array | Float64Array,
  indices: Int32Array | Uint32Array,
  size: number,
): Float32Array {
  const picked = new Float32Array(size * indices.length);
  for (let index = 0; index < indices.length; index++)
    for (let at = 0; at < size; at++) picked[size * index + at] = values[size * indices[index] + at];
  return picked;
}

/** A `preview` divides no element, and casts few rays. */
export function* lightMesh(room: Room, illumination: Illumination, isPreview: boolean): Work<LitMesh> {
  const { mesh, surface, sharing, isHidden } = room;
  room.resetMesh();
  const sources = findLightSources(surface, illumination, (triangle) =>
    emittingParts(room, illumination.materials, triangle),
  );
  sharing.tellAll('setLights', sources);
  const light = new LightSamples(sources.weights, sharing);
  const vertices = new Vertices(room, light, isPreview ? PREVIEW_RAYS : room.budget.shadowRays);
  const subdivision = new Subdivision(room, light, vertices);
  const channelCount = sources.weights.length;
  if (!isPreview && channelCount > 0)
    yield* step(
      'refine',
      subdivision.refine(Math.PI * channelSum(skyRadiance(illumination.lights)), sources.punctual.length > 0),
    );

  const list = yield* step('list', listElements(room, vertices));
  const centers = new Int32Array(mesh.count).fill(NO_SAMPLE);
  for (const { element, center } of subdivision.candidates) centers[element] = center;
  list.nodes.forEach((node, element) => {
    if (isHidden[list.patches[element]]) centers[node] = vertices.sampleCenter(node, list.patches[element]);
  });
  // Other workers take the samples meanwhile.
  const locator = locatorOf(mesh);
  list.nodes.forEach((node, element) => (locator.links[node] = ~list.patches[element]));
  const triangles = list.nodes.map((node) => mesh.triangles[node]);
  const positions = pick(surface.points.xyz, vertices.points.subarray(0, vertices.count), 3);
  const drawn = yield* step(
    'triangles',
    withTriangles({
      origin: surface.origin,
      positions: positions.map((value) => value * surface.size),
      elements: { corners: list.corners, ends: list.ends },
      faces: triangles.map((triangle) => surface.faces[triangle]),
      patches: list.patches,
    }),
  );
  yield* step('sample', light.take());

  const atVertices = pick(light.channels, vertices.samples.subarray(0, vertices.count), channelCount);
  const means = yield* step('means', meansOver(room, list, { light, atVertices, centers }, vertices.count));
  const { sharp } = sources;
  const edges = subdivision.candidates.filter(({ hasEdge }) => hasEdge && sharp.length > 0);
  yield* step('edges', antialias(room, { light, vertices, edges, sharp }, atVertices, means.vertexAreas));

  return {
    sources,
    channels: { vertices: atVertices, elements: means.elements, patches: means.patches },
    vertices: { patches: vertices.patches.subarray(0, vertices.count), normals: vertices.normals, positions },
    locator,
    elements: {
      nodes: list.nodes,
      triangles,
      centers: pick(mesh.centers, list.nodes, 3),
      areas: pick(mesh.areas, list.nodes, 1),
    },
    mesh: drawn,
  };
}
