/** The pixels that a mesh covers, and how far apart two such masks are. */
import { cameraBasis, focalLength, type Camera, type Size } from '../../geometry/camera.js';
import { next } from '../../geometry/mesh/corner-table.js';
import { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../geometry/bvh/triangle-bvh.js';
import { dot, subtract, vectorAt } from '../../geometry/vector.js';
import { finish } from '../../work.js';

export interface Triangles {
  positions: Float32Array | Float64Array;
  triangles: Uint32Array;
}

/** In a mask: a triangle covers the pixel's centre, or only an edge passes through the pixel. */
export const COVERED = 2;
const TOUCHED = 1;

/** A part thinner than a pixel may slip between the centres, so its edges are drawn too. */
function drawEdges(mask: Uint8Array, { positions, triangles }: Triangles, view: Camera & Size): void {
  const { width, height } = view;
  const { right, up, forward } = cameraBasis(view);
  const focal = focalLength(view);
  const [xs, ys] = [0, 1].map(() => new Float64Array(positions.length / 3).fill(NaN));
  for (const vertex of new Set(triangles)) {
    const offset = subtract(vectorAt(positions, vertex), view.eye);
    const depth = dot(offset, forward);
    if (depth <= 0) continue;
    xs[vertex] = width / 2 + (focal * dot(offset, right)) / depth;
    ys[vertex] = height / 2 - (focal * dot(offset, up)) / depth;
  }
  triangles.forEach((from, corner) => {
    const to = triangles[next(corner)];
    const [dx, dy] = [xs[to] - xs[from], ys[to] - ys[from]];
    // An end behind the eye makes this NaN, and the edge is left out.
    const steps = Math.min(Math.ceil(Math.max(Math.abs(dx), Math.abs(dy))), width + height);
    for (let step = 0; step < steps; step++) {
      const x = Math.floor(xs[from] + (dx * step) / steps);
      const y = Math.floor(ys[from] + (dy * step) / steps);
      if (x >= 0 && x < width && y >= 0 && y < height) mask[y * width + x] ||= TOUCHED;
    }
  });
}

/** Row by row, 0 where a mesh does not show. */
export function maskOf(mesh: Triangles, view: Camera & Size): Uint8Array {
  const { width, height, eye } = view;
  const { right, up, forward } = cameraBasis(view);
  const focal = focalLength(view);
  const caster = new RayCaster(finish(buildTriangleBvh(mesh.positions, mesh.triangles)));
  const mask = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const across = (x + 0.5 - width / 2) / focal;
      const above = (height / 2 - y - 0.5) / focal;
      const dx = forward[0] + across * right[0] + above * up[0];
      const dy = forward[1] + across * right[1] + above * up[1];
      const dz = forward[2] + across * right[2] + above * up[2];
      if (caster.isBlocked(eye[0], eye[1], eye[2], dx, dy, dz)) mask[y * width + x] = COVERED;
    }
  }
  drawEdges(mask, mesh, view);
  return mask;
}

export interface Gap {
  /** In pixels. */
  distance: number;
  pixel: [number, number];
}

/** For each pixel, the distance up or down to one that `mask` has, or to the picture's edge. */
function distancesInColumns(mask: Uint8Array, width: number): Uint32Array {
  const distances = new Uint32Array(mask.length);
  for (let at = 0; at < mask.length; at++)
    distances[at] = mask[at] ? 0 : 1 + (at < width ? 0 : distances[at - width]);
  for (let at = mask.length - 1; at >= 0; at--)
    distances[at] = Math.min(distances[at], 1 + (at + width < mask.length ? distances[at + width] : 0));
  return distances;
}

/** The pixel that `from` covers and that is farthest from `to`. What lies beyond the picture may be part of `to`. */
export function widestGap(from: Uint8Array, to: Uint8Array, { width, height }: Size): Gap {
  const inColumn = distancesInColumns(to, width);
  let widest: Gap = { distance: 0, pixel: [0, 0] };
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (from[at] !== COVERED) continue;
      let distance = Math.min(inColumn[at], x + 1, width - x);
      // The columns to either side are tried for as long as one could be nearer, and this pixel the farthest.
      for (let dx = 1; dx < distance && distance > widest.distance; dx++)
        distance = Math.min(distance, Math.hypot(dx, Math.min(inColumn[at - dx], inColumn[at + dx])));
      if (distance > widest.distance) widest = { distance, pixel: [x, y] };
    }
  }
  return widest;
}
