import { inner, minus, norm, outer, plus, times, unit } from './vectors.js';

function hitTriangle(origin, direction, [a, b, c]) {
  const ab = minus(b, a);
  const ac = minus(c, a);
  const offset = minus(origin, a);
  const p = outer(direction, ac);
  const q = outer(offset, ab);
  const u = inner(offset, p) / inner(ab, p);
  const v = inner(direction, q) / inner(ab, p);
  const t = inner(ac, q) / inner(ab, p);
  return u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 ? [{ t, normal: outer(ab, ac) }] : [];
}

function hitPatch(origin, direction, [p00, p10, p01, p11]) {
  const sx = p10[0] - p00[0];
  const sy = p01[1] - p00[1];
  const u0 = (origin[0] - p00[0]) / sx;
  const v0 = (origin[1] - p00[1]) / sy;
  const du = direction[0] / sx;
  const dv = direction[1] / sy;
  const zu = p10[2] - p00[2];
  const zv = p01[2] - p00[2];
  const zuv = p00[2] - p10[2] - p01[2] + p11[2];
  const a = zuv * du * dv;
  const b = zu * du + zv * dv + zuv * (u0 * dv + v0 * du) - direction[2];
  const c = p00[2] + zu * u0 + zv * v0 + zuv * u0 * v0 - origin[2];
  const root = Math.sqrt(b * b - 4 * a * c);
  const hits = [];
  for (const t of Math.abs(a) < 1e-12 ? [-c / b] : [(-b - root) / (2 * a), (-b + root) / (2 * a)]) {
    const u = u0 + du * t;
    const v = v0 + dv * t;
    if (Math.min(u, v, 1 - u, 1 - v) >= -1e-9)
      hits.push({ t, normal: [-(zu + zuv * v) / sx, -(zv + zuv * u) / sy, 1] });
  }
  return hits;
}

/** A terrain whose first row is the northernmost, under a sun or point lights. Returns colours or depths, top row first. */
export function traceProgram({ columns, rows, heights, cellSize }, view, options = {}) {
  const {
    surface = 'patch',
    normals = 'flat',
    gamma = 1,
    ambient = 0.2,
    diffuse = 0.75,
    sky = [0.1, 0.3, 0.9],
  } = options;
  const { samples = [[0.5, 0.5]], depth = '', bug = '', sunWidth = 0, isTinted = false } = options;
  const { eye, target, fov, width, height, sun, lights, spheres = [] } = view;
  const [sx, sy] =
    bug === 'n cells'
      ? [(cellSize[0] * (columns - 1)) / columns, (cellSize[1] * (rows - 1)) / rows]
      : cellSize;
  const [x0, y0] = [columns, rows].map(
    (count, axis) => (-(bug === 'half cell' ? count : count - 1) * cellSize[axis]) / 2,
  );
  const indexOf =
    {
      'columns flipped': (i, j) => (rows - j) * columns - 1 - i,
      'rows flipped': (i, j) => j * columns + i,
      transposed: (i, j) => i * rows + rows - 1 - j,
    }[bug] ?? ((i, j) => (rows - 1 - j) * columns + i);
  const z = (i, j) => heights[indexOf(i, j)] * (bug === 'too tall' ? 1.3 : 1);
  const cornersOf = (i, j) => [
    [i, j],
    [i + 1, j],
    [i, j + 1],
    [i + 1, j + 1],
  ];
  const trianglesOf = ([a, b, c, d]) =>
    surface === 'rising'
      ? [
          [a, b, d],
          [a, d, c],
        ]
      : [
          [a, b, c],
          [b, d, c],
        ];
  const pointOf = ([i, j]) => [x0 + i * sx, y0 + j * sy, z(i, j)];
  const cells = Array.from({ length: (columns - 1) * (rows - 1) }, (_, at) =>
    cornersOf(at % (columns - 1), Math.floor(at / (columns - 1))),
  );
  const points = cells.map((corners) => corners.map(pointOf));
  const tops = points.map((corners) => Math.max(...corners.map((point) => point[2])));
  const sums = Array.from({ length: columns * rows }, () => [0, 0, 0]);
  for (const triangle of cells.flatMap(trianglesOf)) {
    const [a, b, c] = triangle.map(pointOf);
    for (const [i, j] of triangle)
      sums[j * columns + i] = plus(sums[j * columns + i], outer(minus(b, a), minus(c, a)));
  }
  function vertexNormal([i, j]) {
    if (normals === 'mean') return unit(sums[j * columns + i]);
    const [west, east, south, north] = [
      Math.max(0, i - 1),
      Math.min(columns - 1, i + 1),
      Math.max(0, j - 1),
      Math.min(rows - 1, j + 1),
    ];
    return unit([
      (z(west, j) - z(east, j)) / ((east - west) * sx),
      (z(i, south) - z(i, north)) / ((north - south) * sy),
      1,
    ]);
  }

  // Each row of cells is searched between the columns where the ray enters and leaves it.
  function cast(origin, direction, near) {
    let best = { t: Infinity };
    for (let j = 0; j < rows - 1; j++) {
      const t0 = Math.max(0, (y0 + j * sy - origin[1]) / direction[1]);
      const t1 = Math.max(0, (y0 + (j + 1) * sy - origin[1]) / direction[1]);
      if (t0 === t1) continue;
      const i0 = Math.floor((origin[0] + t0 * direction[0] - x0) / sx);
      const i1 = Math.floor((origin[0] + t1 * direction[0] - x0) / sx);
      const low = origin[2] + Math.min(t0 * direction[2], t1 * direction[2]);
      for (let i = Math.max(0, Math.min(i0, i1)); i <= Math.min(columns - 2, Math.max(i0, i1)); i++) {
        const cell = j * (columns - 1) + i;
        if (low > tops[cell] || (bug === 'skips cells' && cell % 11 === 0)) continue;
        const hits =
          surface === 'patch'
            ? hitPatch(origin, direction, points[cell])
            : trianglesOf(points[cell]).flatMap((triangle) => hitTriangle(origin, direction, triangle));
        for (const hit of hits)
          if (hit.t > near && hit.t < best.t) best = { t: hit.t, normal: hit.normal, cell };
      }
    }
    for (const { center, radius } of spheres) {
      const along = inner(minus(center, origin), direction);
      const t = along - Math.sqrt(radius ** 2 - norm(minus(center, origin)) ** 2 + along ** 2);
      if (t > near && t < best.t) best = { t };
    }
    return best;
  }

  function shade(point, { normal, cell }) {
    let n = unit(normal);
    if (normals !== 'flat') {
      const [u, v] = [(point[0] - points[cell][0][0]) / sx, (point[1] - points[cell][0][1]) / sy];
      const weights = [(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v];
      n = unit(cells[cell].map((corner, at) => times(vertexNormal(corner), weights[at])).reduce(plus));
    }
    n =
      {
        'slope sign': [n[0], -n[1], n[2]],
        'x for y': [n[1], n[0], n[2]],
        'no cell size': unit([n[0] * sx, n[1] * sy, n[2]]),
        'not unit': times(n, 1 / n[2]),
      }[bug] ?? n;
    const [azimuth, altitude] = (bug === 'from east' ? [90 - sun[0], sun[1]] : sun).map(
      (degrees) => (degrees * Math.PI) / (bug === 'sun degrees' ? Math.PI : 180),
    );
    const toSun = [
      Math.sin(azimuth) * Math.cos(altitude),
      Math.cos(azimuth) * Math.cos(altitude),
      Math.sin(altitude),
    ];
    let sum = [ambient, ambient, ambient];
    for (const { position, color } of lights ?? [{ color: [1, 1, 1] }]) {
      const toLight = position ? unit(minus(position, point)) : toSun;
      const cosine = inner(n, toLight);
      const start =
        bug === 'acne'
          ? point.map(Math.fround)
          : plus(point, [0, 0, (bug === 'high start' ? 0.4 : 1e-3) * sx]);
      const spread = sunWidth ? [-0.5, -0.17, 0.17, 0.5] : [0];
      const aims = spread.map((share) =>
        unit(plus(times(toLight, bug === 'away' ? -1 : 1), [0, 0, share * sunWidth])),
      );
      const isClear = (aim) => bug === 'no shadows' || cast(start, aim, 0).t === Infinity;
      const share = cosine > 0 ? aims.filter(isClear).length / aims.length : +(bug === 'no clamp');
      sum = plus(sum, times(color, diffuse * cosine * share));
    }
    const albedo = isTinted
      ? [0, 2, 4].map((phase) => 0.65 + 0.3 * Math.sin(point[2] / sx + phase))
      : [0.7, 1, 0.5];
    return sum.map((value, channel) => value * albedo[channel]);
  }

  const forward = unit(minus(target, eye));
  const right = bug === 'raw right' ? outer(forward, [0, 0, 1]) : unit(outer(forward, [0, 0, 1]));
  const up = outer(right, forward);
  const half =
    Math.tan((fov * Math.PI) / (bug === 'full angle' ? 180 : 360)) *
    (bug === 'fov across' ? height / width : bug === 'too narrow' ? 0.9 : 1);
  function sample(x, y) {
    const across =
      ((2 * x) / width - 1) *
      half *
      (bug === 'no aspect' ? 1 : width / height) *
      (bug === 'mirrored' ? -1 : 1);
    const above = (1 - (2 * y) / height) * half * (bug === 'upside down' ? -1 : 1);
    const direction = unit(plus(forward, plus(times(right, across), times(up, above))));
    const hit = cast(eye, direction, 0);
    if (depth)
      return [hit.t * (depth === 'axis' ? inner(direction, forward) : 1) * (bug === 'long rays' ? 0.01 : 1)];
    if (hit.t === Infinity) return sky;
    return hit.normal ? shade(plus(eye, times(direction, hit.t)), hit) : [1, 0, 0];
  }
  const values = Array.from({ length: width * height }, (_, at) => {
    const sum = samples
      .map(([dx, dy]) => sample((at % width) + dx, Math.floor(at / width) + dy))
      .reduce(plus);
    return depth ? sum : sum.map((value) => Math.max(0, value / samples.length) ** (1 / gamma));
  });
  return { width, height, values };
}

const whole = (values, top) => values.flat().map((value) => Math.floor(top * Math.min(1, value)));
const withHeader = (header, body) => Buffer.concat([Buffer.from(header), Buffer.from(body)]);

export const asPpm = ({ width, height, values }) =>
  withHeader(`P6\n# mine\n${width} ${height}\n255\n`, whole(values, 255));
export const asTextPpm = ({ width, height, values }) =>
  Buffer.from(`P3\r\n${width} ${height}\r\n1000\r\n${whole(values, 1000).join(' ')}\r\n`);

export function asPfm({ width, height, values }) {
  const rows = Array.from({ length: height }, (_, row) => values.slice(row * width, (row + 1) * width));
  const header = `${values[0].length === 1 ? 'Pf' : 'PF'}\n${width} ${height}\n-1.0\n`;
  return withHeader(header, Float32Array.from(rows.reverse().flat(2)).buffer);
}
