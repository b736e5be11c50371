// Meshes that are awkward for simplification and refinement, and plain oracles for both.
import { knotMesh } from '../../src/core/geometry/shapes/knot.js';
import { frameBox } from '../../src/core/geometry/camera/framing.js';
import { sphere } from '../../src/core/geometry/shapes/primitives.js';
import { addScaled, cross, subtract, vectorAt } from '../../src/core/geometry/vector.js';
import { buildVertexHierarchy } from '../../src/core/refine/build-hierarchy.js';
import { TRIANGLE_BYTES, VERTEX_BYTES, VERTEX_LAYOUT } from '../../src/core/refine/draw/triangle-buffer.js';
import { simplify } from '../../src/core/refine/simplify.js';
import { finish } from '../../src/core/work.js';

export const meshOf = (points, faces) => ({
  positions: Float64Array.from(points.flat()),
  triangles: Uint32Array.from(faces.flat()),
});

export const triples = (values) =>
  Array.from({ length: values.length / 3 }, (_, index) => vectorAt(values, index));

/** `place(u, v)` over the unit square. With `wraps`, u = 1 is joined to u = 0, and likewise v. */
export function sheet(columns, rows, place, wraps = '') {
  const across = wraps.includes('u') ? columns : columns + 1;
  const down = wraps.includes('v') ? rows : rows + 1;
  const points = Array.from({ length: across * down }, (_, at) =>
    place((at % across) / columns, Math.floor(at / across) / rows),
  );
  const vertex = (column, row) => (row % down) * across + (column % across);
  const faces = Array.from({ length: columns * rows }, (_, at) => {
    const [x, y] = [at % columns, Math.floor(at / columns)];
    return [
      vertex(x, y),
      vertex(x + 1, y),
      vertex(x + 1, y + 1),
      vertex(x, y),
      vertex(x + 1, y + 1),
      vertex(x, y + 1),
    ];
  });
  return meshOf(points, faces);
}

export function joined(...meshes) {
  let first = 0;
  const faces = meshes.map(({ positions, triangles }) => {
    const shifted = Array.from(triangles, (vertex) => vertex + first);
    first += positions.length / 3;
    return shifted;
  });
  return meshOf(
    meshes.map(({ positions }) => [...positions]),
    faces,
  );
}

export const reversed = (mesh) => ({ ...mesh, triangles: mesh.triangles.toReversed() });

const TURN = 2 * Math.PI;

/** A ring about z whose cross-section is `profile(v)`, as a distance from the axis and a height. */
const ringPlace = (profile) => (u, v) => {
  const [radius, z] = profile(v % 1, u % 1);
  return [radius * Math.cos(TURN * (u % 1)), radius * Math.sin(TURN * (u % 1)), z];
};
const tube = (thickness) =>
  ringPlace((v) => [1 + thickness * Math.cos(TURN * v), thickness * Math.sin(TURN * v)]);
const hills = (u, v) => [
  2 * u - 1,
  2 * v - 1,
  0.15 * Math.sin(7 * u) * Math.cos(5 * v) + 0.02 * Math.sin(40 * u * v),
];

export function lumpyBall(frequency = 12) {
  const { positions, triangles } = sphere(frequency);
  const points = triples(positions).map(([x, y, z]) => {
    const radius = 2 + 0.2 * Math.sin(9 * x) * Math.cos(7 * y + 5 * z);
    return [radius * x, radius * y, radius * z];
  });
  return { ...meshOf(points, []), triangles };
}

/** Three sheets on one spine, with a doubled face, two degenerate ones and a vertex that nothing uses. */
function book() {
  const pages = [0, 1, 2].map((page) =>
    sheet(10, 10, (u, v) => {
      const angle = (TURN * page) / 3 + 0.5 * u * Math.sin(4 * v);
      return [u * Math.cos(angle), 2 * v - 1, u * Math.sin(angle)];
    }),
  );
  const { positions, triangles } = joined(...pages);
  const shared = Array.from(triangles, (vertex) => (vertex % 11 === 0 ? vertex % 121 : vertex));
  return meshOf([...positions], [...shared, ...shared.slice(90, 93), 14, 14, 15, 30, 30, 30]);
}

const toothed = (u) => 1 + 0.3 * Math.sign(Math.sin(TURN * 6 * u + 0.01));

export const SAMPLES = {
  ball: () => lumpyBall(),
  knot: () => finish(knotMesh(14)),
  'thin ring': () => sheet(120, 8, tube(0.04), 'uv'),
  'thin gear': () =>
    sheet(
      96,
      4,
      ringPlace((v, u) => [v < 0.5 ? toothed(u) : 0.3, v === 0 || v === 0.75 ? -0.01 : 0.01]),
      'uv',
    ),
  'inside-out ball': () => reversed(lumpyBall(8)),
  hills: () => sheet(32, 32, hills),
  'flat gear': () => sheet(96, 6, (u, v) => ringPlace(() => [0.3 + v * (toothed(u) - 0.3), 0])(u, 0), 'u'),
  patches: () =>
    joined(
      ...[0, 1, 2, 3].map((part) =>
        sheet(20, 10, (u, v) => tube(0.4)((u + (part & 1)) / 2, (v + (part >> 1)) / 2)),
      ),
    ),
  book,
};

export const CLOSED = ['ball', 'knot', 'thin ring', 'thin gear', 'inside-out ball'];

/** From any side, from inside the box to far away, and not always aimed at the middle. */
export function randomView(box, random, size) {
  const framing = {
    azimuth: 360 * random(),
    elevation: 170 * random() - 85,
    fov: 20 + 50 * random(),
    fill: 2 ** (2 - 6 * random()),
  };
  const camera = frameBox(box, size, framing);
  const aside = [0, 1, 2].map(() => (random() - 0.5) ** 3);
  const reach = Math.hypot(...subtract(box.max, box.min));
  return { ...camera, target: addScaled(camera.target, aside, 3 * reach), ...size };
}

/** Applies contractions by searching every face, and calls `visit` after each. */
export function replayPlainly(mesh, { count, pairs, offsets }, visit = () => {}) {
  const points = triples(mesh.positions);
  const faces = new Map(triples(mesh.triangles).entries());
  const normalOf = ([a, b, c]) => cross(subtract(points[b], points[a]), subtract(points[c], points[a]));
  for (let index = 0; index < count; index++) {
    const [kept, merged] = pairs.subarray(2 * index);
    const touched = [];
    faces.forEach(
      (corners, face) =>
        (corners.includes(kept) || corners.includes(merged)) && touched.push([face, corners]),
    );
    const killed = touched.filter(([, corners]) => corners.includes(kept) && corners.includes(merged));
    const changed = [kept, merged].flatMap((end) =>
      touched.filter((entry) => !killed.includes(entry) && entry[1].includes(end)),
    );
    const before = changed.map(([, corners]) => normalOf(corners));
    points[kept] = addScaled(points[kept], vectorAt(offsets, index), 1);
    for (const [face] of killed) faces.delete(face);
    for (const [face, corners] of changed)
      faces.set(
        face,
        corners.map((vertex) => (vertex === merged ? kept : vertex)),
      );
    const turns = changed.map(([face], at) => [before[at], normalOf(faces.get(face))]);
    visit({
      index,
      points,
      faces,
      killed: killed.map(([face]) => face),
      changed: changed.map(([face]) => face),
      turns,
    });
  }
  return { points, faces };
}

/** How many directed edges lack a partner that runs the other way. */
export function unmatchedEdges(triangles) {
  const balance = new Map();
  for (const face of triples(triangles)) {
    face.forEach((from, side) => {
      const to = face[(side + 1) % 3];
      const key = Math.min(from, to) * 2 ** 26 + Math.max(from, to);
      balance.set(key, (balance.get(key) ?? 0) + Math.sign(to - from));
    });
  }
  return [...balance.values()].reduce((sum, excess) => sum + Math.abs(excess), 0);
}

export const hierarchyOf = (mesh, sequence = finish(simplify(mesh))) =>
  finish(buildVertexHierarchy(mesh, sequence));

/** The loose triangles in the GPU's buffers, as a mesh whose materials are the batches. */
export function drawnMesh(buffers, batches) {
  const count = 3 * buffers.reduce((sum, { slotCount }) => sum + slotCount, 0);
  const [positions, normals] = [new Float64Array(3 * count), new Float32Array(3 * count)];
  const [colors, cornerUvs] = [new Uint8Array(3 * count), new Float32Array(2 * count)];
  const triangleMaterials = new Uint32Array(count / 3);
  let corner = 0;
  buffers.forEach(({ data, slotCount, batch }, index) => {
    const floats = new Float32Array(data.buffer);
    triangleMaterials.fill(batch ?? index, corner / 3);
    for (let at = 0; at < slotCount * TRIANGLE_BYTES; at += VERTEX_BYTES, corner++) {
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * corner + axis] = floats[(at + VERTEX_LAYOUT.position) / 4 + axis];
        normals[3 * corner + axis] = data[at + VERTEX_LAYOUT.normal + axis] / 127 - 1;
        colors[3 * corner + axis] = data[at + VERTEX_LAYOUT.color + axis];
        if (axis < 2) cornerUvs[2 * corner + axis] = floats[(at + VERTEX_LAYOUT.uv) / 4 + axis];
      }
    }
  });
  return {
    positions,
    triangles: new Uint32Array(count).map((_, at) => at),
    normals,
    colors,
    cornerUvs,
    materials: batches?.list.map((batch) => ({ ...batch, color: [1, 1, 1] })),
    triangleMaterials,
  };
}

/** Contracts edges in a random order, to anywhere near them, with no care for flips or topology. */
export function recklessSequence(mesh, random) {
  const points = triples(mesh.positions);
  let faces = triples(mesh.triangles);
  const [pairs, offsets] = [[], []];
  while (
    (faces = faces.filter((face) => face[0] !== face[1] && face[1] !== face[2] && face[2] !== face[0]))
      .length > 0
  ) {
    const corners = faces[Math.floor(random() * faces.length)];
    const side = Math.floor(3 * random());
    const [kept, merged] = [corners[side], corners[(side + 1) % 3]];
    const offset = subtract(points[merged], points[kept]).map((value) => value * (1.4 * random() - 0.2));
    points[kept] = addScaled(points[kept], offset, 1);
    for (const face of faces) for (let at = 0; at < 3; at++) if (face[at] === merged) face[at] = kept;
    pairs.push(kept, merged);
    offsets.push(...offset);
  }
  return { count: pairs.length / 2, pairs: Uint32Array.from(pairs), offsets: Float64Array.from(offsets) };
}
