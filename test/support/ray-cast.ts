// An unlit picture of a model by plain ray casting. It is the oracle for the figures, so it uses none of their code.
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => a.map((value) => value / Math.hypot(...a));

const LINEAR = Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);
const toByte = (linear) => 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

function wrapped(index, size, wrap) {
  if (wrap === 'clamp') return Math.min(size - 1, Math.max(0, index));
  const tile = Math.floor(index / size);
  const within = index - tile * size;
  return wrap === 'mirror' && tile % 2 !== 0 ? size - 1 - within : within;
}

function textureColor({ image: { width, height, data }, wrap, nearest }, u, v) {
  const x = nearest ? Math.floor(u * width) : u * width - 0.5;
  const y = nearest ? Math.floor(v * height) : v * height - 0.5;
  const color = [0, 0, 0, 0];
  for (let row = Math.floor(y); row < y + 1; row++) {
    for (let column = Math.floor(x); column < x + 1; column++) {
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
      const at = 4 * (wrapped(row, height, wrap[1]) * width + wrapped(column, width, wrap[0]));
      for (let channel = 0; channel < 3; channel++) color[channel] += weight * LINEAR[data[at + channel]];
      color[3] += (weight * data[at + 3]) / 255;
    }
  }
  return color;
}

/** Linear RGB and coverage, as glTF defines them. */
function colorAt(mesh, triangle, weights) {
  const { triangles, cornerUvs, cornerColors, colors } = mesh;
  const material = mesh.materials?.[mesh.triangleMaterials[triangle]];
  const tint = cornerColors || colors ? [0, 0, 0] : [1, 1, 1];
  let [u, v] = [0, 0];
  for (let k = 0, corner = 3 * triangle; k < 3; k++, corner++) {
    if (cornerUvs) u += weights[k] * cornerUvs[2 * corner];
    if (cornerUvs) v += weights[k] * cornerUvs[2 * corner + 1];
    const at = 3 * (cornerColors ? corner : triangles[corner]);
    for (let channel = 0; (cornerColors || colors) && channel < 3; channel++)
      tint[channel] += weights[k] * LINEAR[(cornerColors ?? colors)[at + channel]];
  }
  const color = material?.texture ? textureColor(material.texture, u, v) : [1, 1, 1, 1];
  for (let channel = 0; channel < 3; channel++)
    color[channel] *= (material?.color[channel] ?? 1) * tint[channel];
  const { alphaMode = 'opaque', opacity = 1, alphaCutoff = 0.5 } = material ?? {};
  const alpha = color[3] * opacity;
  color[3] = alphaMode === 'opaque' ? 1 : alphaMode === 'blend' ? alpha : Number(alpha >= alphaCutoff);
  return color;
}

/** For each ray of a grid, all the triangles that it meets from either side. */
function findHits({ positions, triangles }, { eye, target, up = [0, 1, 0], fov = 30 }, width, height) {
  const forward = unit(minus(target, eye));
  const right = unit(cross(forward, up));
  const down = cross(forward, right);
  const focal = height / 2 / Math.tan((fov * Math.PI) / 360);
  const hits = new Array(width * height);
  for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
    const corners = [...triangles.subarray(3 * triangle, 3 * triangle + 3)].map((vertex) => {
      const offset = minus(positions.subarray(3 * vertex, 3 * vertex + 3), eye);
      return [dot(offset, right), dot(offset, down), dot(offset, forward)];
    });
    // Only the rays through the triangle's box on screen can meet it, unless it reaches behind the eye.
    const [[left, beyond], [top, below]] = [width, height].map((size, axis) => {
      if (corners.some(([, , depth]) => depth <= 0)) return [0, size];
      const pixels = corners.map((corner) => size / 2 + (focal * corner[axis]) / corner[2]);
      return [Math.max(0, Math.floor(Math.min(...pixels))), Math.min(size, Math.max(...pixels))];
    });
    // A corner's weight is the volume between the ray and the opposite edge.
    const planes = corners.map((_, k) => cross(corners[(k + 1) % 3], corners[(k + 2) % 3]));
    const volume = dot(planes[0], corners[0]);
    for (let y = top; y < below; y++) {
      for (let x = left; x < beyond; x++) {
        const ray = [x + 0.5 - width / 2, y + 0.5 - height / 2, focal];
        const a = dot(planes[0], ray) / volume;
        const b = dot(planes[1], ray) / volume;
        const c = dot(planes[2], ray) / volume;
        const sum = a + b + c;
        if (!(a >= 0 && b >= 0 && c >= 0 && sum < Infinity)) continue;
        (hits[y * width + x] ??= []).push({
          distance: 1 / sum,
          triangle,
          weights: [a / sum, b / sum, c / sum],
        });
      }
    }
  }
  return hits;
}

/**
 * The picture as `{ width, height, data }`, like an ImageData: sRGB, and transparent where nothing is. `view` is
 * `{ eye, target, up?, fov?, width, height }` in the file's coordinates. A pixel is the mean of `rays`² rays.
 */
export function rayCast(mesh, view, rays = 3) {
  const { width, height } = view;
  const sums = new Float64Array(4 * width * height);
  findHits(mesh, view, rays * width, rays * height).forEach((hits, ray) => {
    const x = Math.floor((ray % (rays * width)) / rays);
    const y = Math.floor(ray / (rays * width) / rays);
    const at = 4 * (y * width + x);
    let clear = 1;
    for (const { triangle, weights } of hits.sort((one, other) => one.distance - other.distance)) {
      const color = colorAt(mesh, triangle, weights);
      const alpha = color[3];
      for (let k = 0; k < 3; k++) sums[at + k] += clear * alpha * Math.min(1, color[k]);
      sums[at + 3] += clear * alpha;
      if ((clear *= 1 - alpha) === 0) break;
    }
  });
  const data = new Uint8ClampedArray(sums.length);
  for (let at = 0; at < sums.length; at += 4) {
    if (sums[at + 3] === 0) continue;
    for (let k = at; k < at + 3; k++) data[k] = toByte(sums[k] / sums[at + 3]);
    data[at + 3] = (255 * sums[at + 3]) / rays ** 2;
  }
  return { width, height, data };
}

/**
 * `overlap` is the intersection of the covered pixels over their union. `colorError` is the mean difference in a
 * channel, out of 255, over the pixels that both pictures cover.
 */
export function comparePictures(first, second) {
  if (first.width !== second.width || first.height !== second.height)
    throw new Error('The pictures differ in size.');
  let [both, either, difference] = [0, 0, 0];
  for (let at = 0; at < first.data.length; at += 4) {
    const covered = Number(first.data[at + 3] > 127) + Number(second.data[at + 3] > 127);
    if (covered > 0) either++;
    if (covered < 2) continue;
    both++;
    for (let k = at; k < at + 3; k++) difference += Math.abs(first.data[k] - second.data[k]);
  }
  return { overlap: both / either, colorError: difference / (3 * both) };
}
