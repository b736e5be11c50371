import { g, inner, minus, norm, outer, plus, times, triples, unit } from './vectors.js';

const angleOf = (a, b) => Math.acos(Math.max(-1, Math.min(1, inner(a, b))));
const meanOf = (points) => times(points.reduce(plus), 1 / points.length);

function widestDirection(points) {
  const mean = meanOf(points);
  let direction = [0.5, 0.7, 0.3];
  for (let round = 0; round < 20; round++) {
    direction = unit(
      points.map((point) => times(minus(point, mean), inner(minus(point, mean), direction))).reduce(plus),
    );
  }
  return direction;
}

export function splatProgram(mesh, options = {}) {
  const {
    split = 'median',
    fit = 'merge',
    bug = '',
    base = 0,
    cones = true,
    degrees = false,
    print = g,
    separator = ' ',
  } = options;
  const vertices = triples(mesh.positions).map((position) => ({ position, normal: [0, 0, 0], radius: 0 }));
  for (const face of triples(mesh.triangles).map((corners) => corners.map((vertex) => vertices[vertex]))) {
    const [a, b, c] = face.map(({ position }) => position);
    const normal = bug === 'clockwise' ? outer(minus(c, a), minus(b, a)) : outer(minus(b, a), minus(c, a));
    for (const vertex of face) {
      vertex.normal = plus(vertex.normal, options.byArea ? normal : unit(normal));
      vertex.radius = Math.max(
        vertex.radius,
        ...[a, b, c].map((other) => norm(minus(other, vertex.position)) / 2),
      );
    }
  }

  function halves(cell, depth) {
    const points = cell.map(({ position }) => position);
    const sides = [0, 1, 2].map(
      (axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis])),
    );
    const axis = bug === 'always x' ? 0 : split === 'cyclic' ? depth % 3 : sides.indexOf(Math.max(...sides));
    const direction = split === 'oriented' ? widestDirection(points) : [0, 1, 2].map((at) => +(at === axis));
    const sorted = cell.toSorted((a, b) => inner(a.position, direction) - inner(b.position, direction));
    const mean = inner(meanOf(points), direction);
    const below = sorted.filter(({ position }) => inner(position, direction) < mean).length;
    const cut =
      ['mean', 'oriented'].includes(split) && below > 0 && below < cell.length ? below : cell.length >> 1;
    if (bug === 'drops median' && cell.length > 8) return [sorted.slice(0, cut), sorted.slice(cut + 1)];
    if (bug === 'shares median' && cell.length > 8) return [sorted.slice(0, cut + 1), sorted.slice(cut)];
    return [sorted.slice(0, cut), sorted.slice(cut)];
  }

  const rows = [];
  function build(cell, parent, depth) {
    const node = {
      parent,
      center: meanOf(cell.map(({ position }) => position)),
      radius: cell[0].radius,
      axis: unit(cell[0].normal),
      angle: 0,
    };
    const number = rows.push(node) - 1;
    if (cell.length <= (bug === 'stops early' ? 3 : 1)) return node;
    const [left, right] = halves(cell, depth).map((half) => build(half, number, depth + 1));
    const apart = norm(minus(left.center, right.center));
    const reach = (child) => norm(minus(child.center, node.center)) + (bug === 'centres' ? 0 : child.radius);
    if (bug === 'midway') node.center = meanOf([left.center, right.center]);
    else if (fit === 'merge' && bug !== 'centres') {
      const share = Math.max(0, Math.min(1, (apart + right.radius - left.radius) / (2 * apart)));
      node.center = plus(left.center, times(minus(right.center, left.center), share));
    }
    node.radius = Math.max(reach(left), reach(right));
    if (fit === 'leaves')
      node.radius = Math.max(
        ...cell.map(({ position, radius }) => norm(minus(position, node.center)) + radius),
      );
    if (bug === 'midway') node.radius = (apart + left.radius + right.radius) / 2;
    if (bug === 'doubles') node.radius *= 2;
    const sum = plus(left.axis, right.axis);
    const axis = norm(sum) > 1e-6 ? unit(sum) : left.axis;
    const spread = (child) => angleOf(axis, child.axis) + (bug === 'axes' ? 0 : child.angle);
    node.angle = Math.min(Math.PI, Math.max(spread(left), spread(right)) * (bug === 'full angle' ? 2 : 1));
    node.axis = bug === 'not unit' ? times(sum, 0.5) : axis;
    return node;
  }
  build(vertices, -1, 0);
  const lines = rows.map(({ parent, center, radius, axis, angle }) => {
    const cone = cones ? [...axis, degrees ? (angle * 180) / Math.PI : angle] : [];
    return [parent + base, ...[...center, bug === 'diameter' ? 2 * radius : radius, ...cone].map(print)].join(
      separator,
    );
  });
  return `${lines.join('\n')}\n`;
}
