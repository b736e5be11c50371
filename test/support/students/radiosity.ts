import * as vectors from './vectors.js';

// Local names, because the test runner looks an import up at every call.
const { g, inner, minus, norm, outer, plus, times, unit } = vectors;

const MATERIALS = {
  white: { Kd: [0.7, 0.7, 0.7], Ke: [0, 0, 0] },
  red: { Kd: [0.6, 0.1, 0.1], Ke: [0, 0, 0] },
  green: { Kd: [0.1, 0.5, 0.15], Ke: [0, 0, 0] },
  lamp: { Kd: [0, 0, 0], Ke: [12, 10, 7] },
};

/** A rectangle from a corner and two edges, cut into patches. It faces along their cross product. */
export function sheet(corner, u, v, material, across = 1, along = across) {
  const at = (i, j) => plus(corner, plus(times(u, i / across), times(v, j / along)));
  return Array.from({ length: across * along }, (_, index) => {
    const [i, j] = [index % across, Math.floor(index / across)];
    return { corners: [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)], material };
  });
}

/** A box with a lamp under its ceiling and a block on its floor, and perhaps with its front left open. */
export function boxScene({ cuts = 3, isOpen = false, size = 1 } = {}) {
  const [x, y, z] = [
    [2, 0, 0],
    [0, 1.7, 0],
    [0, 0, 2.3],
  ];
  const [o, u, up, w] = [
    [0.5, 0, 0.6],
    [0.6, 0, 0.2],
    [0, 0.8, 0],
    [-0.2, 0, 0.6],
  ];
  const patches = [
    sheet([0, 0, 0], z, x, 'white', cuts + 1),
    sheet(y, x, z, 'white', cuts - 1),
    sheet([0, 0, 0], x, y, 'white', cuts),
    isOpen ? [] : sheet(z, y, x, 'white', cuts - 1),
    sheet([0, 0, 0], y, z, 'red', cuts),
    sheet(x, z, y, 'green', cuts, cuts - 1),
    sheet([0.7, 1.69, 0.9], [0.6, 0, 0], [0, 0, 0.5], 'lamp'),
    ...[
      [plus(o, up), w, u],
      [o, up, u],
      [plus(o, w), u, up],
      [o, w, up],
      [plus(o, u), up, w],
    ].map((side) => sheet(...side, 'white')),
  ];
  return patches
    .flat()
    .map(({ corners, material }) => ({ corners: corners.map((corner) => times(corner, size)), material }));
}

export const mtlText = Object.entries(MATERIALS)
  .map(([name, { Kd, Ke }]) => `newmtl ${name}\nKd ${Kd.join(' ')}\nKe ${Ke.join(' ')}\n`)
  .join('');

export const objText = (patches) =>
  `mtllib room.mtl\n${patches.map(({ corners, material }) => `usemtl ${material}\n${corners.map((corner) => `v ${corner.join(' ')}\n`).join('')}f -4 -3 -2 -1\n`).join('')}`;

function describePatch({ corners: [a, b, , d], material, Kd = MATERIALS[material].Kd }) {
  const [u, v] = [minus(b, a), minus(d, a)];
  const normal = unit(outer(u, v));
  const { Ke } = MATERIALS[material];
  return { a, u, v, normal, offset: inner(a, normal), area: norm(outer(u, v)), Kd, Ke };
}

/** Whether a ray is on a rectangle when it has gone the distance `t`. */
function isOn({ a, u, v }, from, ray, t) {
  const x = from[0] + t * ray[0] - a[0];
  const y = from[1] + t * ray[1] - a[1];
  const z = from[2] + t * ray[2] - a[2];
  const s = (x * u[0] + y * u[1] + z * u[2]) / inner(u, u);
  const r = (x * v[0] + y * v[1] + z * v[2]) / inner(v, v);
  return s >= 0 && s < 1 && r >= 0 && r < 1;
}

/** `points` × `points` hemicubes stand on each patch, each turned by `turn` about its normal. */
export function formFactors(
  scene,
  { n = 16, bug = '', turn = 0, points = 1, normalize = false, culls = false } = {},
) {
  const patches = scene.map(describePatch);
  const cells = [];
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      const [p, q] = [(2 * i + 1) / n - 1, (2 * j + 1) / n - 1];
      const top =
        (2 / n) ** 2 /
        ((bug === 'no pi' ? 1 : Math.PI) * (p * p + q * q + 1) ** (bug === 'not squared' ? 1 : 2));
      cells.push([[p, q, 1], top]);
      if (q < 0 || bug === 'top only') continue;
      const sides = [
        [1, p, q],
        [-1, p, q],
        [p, 1, q],
        [p, -1, q],
      ].slice(bug === 'three sides' ? 1 : 0);
      for (const cell of sides) cells.push([cell, bug === 'no z' ? top : top * q]);
    }
  }
  const skipsBacks = culls || bug === 'no depth';
  const matrix = patches.map((patch) => {
    const row = patches.map(() => 0);
    const x = plus(times(unit(patch.u), Math.cos(turn)), times(unit(patch.v), Math.sin(turn)));
    const y = outer(patch.normal, x);
    const up = times(patch.normal, bug === 'long normal' ? 4 : 1);
    for (let point = 0; point < points ** 2; point++) {
      const from = plus(
        patch.a,
        plus(
          times(patch.u, ((point % points) + 0.5) / points),
          times(patch.v, (Math.floor(point / points) + 0.5) / points),
        ),
      );
      const depths = patches.map(({ normal, offset }) => offset - inner(from, normal));
      for (const [[a, b, c], weight] of cells) {
        const ray = [0, 1, 2].map((axis) => a * x[axis] + b * y[axis] + c * up[axis]);
        let nearest = -1;
        let least = Infinity;
        for (let index = 0; index < patches.length; index++) {
          const rise = inner(ray, patches[index].normal);
          const t = depths[index] / rise;
          if (!(t > 1e-7 && t < least) || (rise >= 0 && skipsBacks) || !isOn(patches[index], from, ray, t))
            continue;
          if (bug === 'no depth') row[index] += weight / points ** 2;
          else [nearest, least] = [rise < 0 ? index : -1, t];
        }
        if (nearest >= 0) row[nearest] += (bug === 'counts cells' ? 1 / cells.length : weight) / points ** 2;
      }
    }
    const sum = row.reduce((a, b) => a + b);
    return normalize && sum > 0 ? row.map((value) => value / sum) : row;
  });
  if (bug === 'not cleared') matrix.forEach((row, i) => (matrix[i] = i > 0 ? plus(row, matrix[i - 1]) : row));
  if (bug === 'shifted') return matrix.map((row) => [...row.slice(7), ...row.slice(0, 7)]);
  return bug === 'transposed' ? matrix.map((row, i) => row.map((_, j) => matrix[j][i])) : matrix;
}

/** Progressive refinement, with a lamp's Ke taken as its radiosity. */
export function radiosities(
  scene,
  matrix,
  { bug = '', shots = bug === 'few shots' ? 6 : 40 * scene.length } = {},
) {
  const patches = scene.map(describePatch);
  const unshot = patches.map(({ Ke }) => [...Ke]);
  const total = patches.map(({ Ke }) => (bug === 'dark lamps' ? [0, 0, 0] : [...Ke]));
  for (let shot = 0; shot < shots; shot++) {
    const powers = unshot.map((light, at) => inner(light, [1, 1, 1]) * patches[at].area);
    const i = powers.indexOf(Math.max(...powers));
    const light = unshot[i];
    unshot[i] = [0, 0, 0];
    patches.forEach(({ Kd, area }, j) => {
      const share = matrix[i][j] * (bug === 'no areas' ? 1 : patches[i].area / area);
      const color =
        bug === 'sender’s colour' ? patches[i].Kd : bug === 'over pi' ? times(Kd, 1 / Math.PI) : Kd;
      for (let channel = 0; channel < 3; channel++) {
        const gain = light[channel] * share * color[bug === 'red for all' ? 0 : channel];
        total[j][channel] += gain;
        if (bug !== 'one bounce') unshot[j][channel] += gain;
      }
    });
  }
  if (bug === 'ambient') return total.map((light, at) => plus(light, times(patches[at].Kd, 0.2)));
  return bug === 'clamped' ? total.map((light) => light.map((value) => Math.min(1, value))) : total;
}

export const rowsText = (rows, print = g, separator = ' ') =>
  `${rows.map((row) => row.map(print).join(separator)).join('\n')}\n`;

export function plyText(scene, colors, shade) {
  const bytes = (color) => color.map((value) => Math.floor(255 * Math.min(1, shade(value)))).join(' ');
  const header = `ply\nformat ascii 1.0\nelement vertex ${4 * scene.length}\n${['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue'].map((name) => `property ${name}\n`).join('')}`;
  const vertices = scene.flatMap(({ corners }, at) =>
    corners.map((corner) => `${corner.map(g).join(' ')} ${bytes(colors[at])}\n`),
  );
  const faces = scene.map((_, at) => `4 ${[0, 1, 2, 3].map((corner) => 4 * at + corner).join(' ')}\n`);
  return `${header}element face ${scene.length}\nproperty list uchar int vertex_indices\nend_header\n${vertices.join('')}${faces.join('')}`;
}
