// A plain rasteriser of outlines, as an oracle for the refinement's error bound.
import { cameraBasis, focalLength, projectPoint } from '../../src/core/geometry/camera.js';
import { clamp, cross, distance, dot, lerp, subtract, vectorAt } from '../../src/core/geometry/vector.js';
import { weld } from '../../src/core/geometry/mesh/weld.js';

function fillTriangle(mask, { width, height }, [ax, ay], [bx, by], [cx, cy]) {
  const side = Math.sign((bx - ax) * (cy - ay) - (by - ay) * (cx - ax));
  if (!side) return;
  const left = Math.max(0, Math.ceil(Math.min(ax, bx, cx) - 0.5));
  const right = Math.min(width, Math.max(ax, bx, cx));
  const bottom = Math.min(height, Math.max(ay, by, cy));
  for (let y = Math.max(0, Math.ceil(Math.min(ay, by, cy) - 0.5)) + 0.5; y <= bottom; y++) {
    for (let x = left + 0.5; x <= right; x++) {
      // Each edge's value is exactly negated in the triangle across it, so no pixel falls between the two.
      if (side * ((ax - x) * (by - y) - (ay - y) * (bx - x)) < 0) continue;
      if (side * ((bx - x) * (cy - y) - (by - y) * (cx - x)) < 0) continue;
      if (side * ((cx - x) * (ay - y) - (cy - y) * (ax - x)) < 0) continue;
      mask[(y - 0.5) * width + x - 0.5] = 1;
    }
  }
}

/** 1 for each pixel whose centre is covered by either side of a triangle. */
export function coverage(positions, triangles, view) {
  const { right, up, forward } = cameraBasis(view);
  const focal = focalLength(view);
  const near = 1e-4 * Math.hypot(...subtract(view.target, view.eye));
  const seen = [];
  const inEyeSpace = (vertex) => {
    if (seen[vertex]) return seen[vertex];
    const offset = subtract(vectorAt(positions, vertex), view.eye);
    return (seen[vertex] = [dot(offset, right), dot(offset, up), dot(offset, forward)]);
  };
  seen.length = positions.length / 3;
  const mask = new Uint8Array(view.width * view.height);
  for (let at = 0; at < triangles.length; at += 3) {
    const corners = [inEyeSpace(triangles[at]), inEyeSpace(triangles[at + 1]), inEyeSpace(triangles[at + 2])];
    const polygon = [];
    corners.forEach((point, index) => {
      const next = corners[(index + 1) % 3];
      if (point[2] >= near) polygon.push(point);
      if (point[2] >= near !== next[2] >= near)
        polygon.push(lerp(point, next, (near - point[2]) / (next[2] - point[2])));
    });
    const pixels = polygon.map(([x, y, z]) => [
      view.width / 2 + (focal * x) / z,
      view.height / 2 - (focal * y) / z,
    ]);
    for (let last = 2; last < pixels.length; last++)
      fillTriangle(mask, view, pixels[0], pixels[last - 1], pixels[last]);
  }
  return mask;
}

/** From pixel `at` to the nearest one that `mask` covers. What lies beyond the picture may be covered. */
function distanceToCover(mask, { width, height }, at) {
  const [x, y] = [at % width, Math.floor(at / width)];
  let least = Math.min(x + 1, y + 1, width - x, height - y);
  for (let ring = 1; ring < least; ring++) {
    for (let dy = -ring; dy <= ring; dy++) {
      for (let dx = -ring; dx <= ring; dx += Math.abs(dy) === ring ? 1 : 2 * ring)
        if (mask[(y + dy) * width + x + dx]) least = Math.min(least, Math.hypot(dx, dy));
    }
  }
  return least;
}

/** The Hausdorff distance between two sets of covered pixels. */
export function outlineError(first, second, size) {
  let worst = 0;
  for (let at = 0; at < first.length; at++)
    if (first[at] !== second[at])
      worst = Math.max(worst, distanceToCover(first[at] ? second : first, size, at));
  return worst;
}

/** The edges at which the welded surface ends or turns away from the eye, hidden ones too, in pixels. */
function contours(mesh, view) {
  const { positions, triangles } = weld(mesh);
  const sides = new Map();
  for (let at = 0; at < triangles.length; at += 3) {
    const face = vectorAt(triangles, at / 3);
    const [a, b, c] = face.map((vertex) => subtract(vectorAt(positions, vertex), view.eye));
    const facing = Math.sign(dot(a, cross(b, c)));
    face.forEach((from, side) => {
      const to = face[(side + 1) % 3];
      const key = Math.min(from, to) * 2 ** 26 + Math.max(from, to);
      sides.set(key, (sides.get(key) ?? 0) + facing * Math.sign(to - from));
    });
  }
  const pixelOf = (vertex) => projectPoint(view, vectorAt(positions, vertex)).with(2, 0);
  return [...sides].flatMap(([key, excess]) =>
    excess ? [[Math.floor(key / 2 ** 26), key % 2 ** 26].map(pixelOf)] : [],
  );
}

/**
 * For a mesh in front of the eye, a function that tells how far from any of its contours a pixel is missing.
 * Where two contours nearly touch a gap may open, but never in the middle of a surface.
 */
export function pinholeFinder(mesh, view) {
  const [full, edges] = [coverage(mesh.positions, mesh.triangles, view), contours(mesh, view)];
  return (refined) => {
    let worst = 0;
    full.forEach((isCovered, at) => {
      if (!isCovered || refined[at]) return;
      const pixel = [(at % view.width) + 0.5, Math.floor(at / view.width) + 0.5, 0];
      let least = Infinity;
      for (let edge = 0; edge < edges.length && least > worst; edge++) {
        const [from, to] = edges[edge];
        const along = subtract(to, from);
        const share = clamp(dot(subtract(pixel, from), along) / dot(along, along) || 0, 0, 1);
        least = Math.min(least, distance(pixel, lerp(from, to, share)));
      }
      worst = Math.max(worst, least);
    });
    return worst;
  };
}
