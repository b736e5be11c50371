import { g, inner, minus, norm, outer, plus, times, unit } from './vectors.js';

const angleOf = (a, b) => Math.acos(Math.max(-1, Math.min(1, inner(a, b))));

const MISPLACED = {
  'no offset': ({ kept }) => kept,
  'minus offset': ({ kept, offset }) => minus(kept, offset),
  'offset from j': ({ merged, offset }) => plus(merged, offset),
  'offset from original': ({ original, offset }) => plus(original, offset),
  midpoint: ({ kept, merged }) => times(plus(kept, merged), 0.5),
};

/** Reads an MMF into trees of vertices. Each face notes the contraction that kills it. */
function readForest(text, bug) {
  const [leaves, faces, nodes] = [[], [], []];
  const lines = text.split('\n').map((line) => line.trim().split(/\s+/));
  for (const [word, ...rest] of lines) {
    const numbers = rest.map(Number);
    if (word === 'v') leaves.push({ position: numbers, faces: [], radius: 0, deviation: 0, sum: [0, 0, 0] });
    if (word === 'f') faces.push({ leaves: numbers.map((id) => leaves[id - 1]) });
  }
  for (const face of faces) {
    const [a, b, c] = face.leaves.map(({ position }) => position);
    face.normal = outer(minus(b, a), minus(c, a));
    face.now = [...face.leaves];
    for (const leaf of face.leaves) {
      leaf.faces.push(face);
      leaf.sum = plus(leaf.sum, unit(face.normal));
      leaf.radius = Math.max(leaf.radius, ...[a, b, c].map((other) => norm(minus(other, leaf.position))));
    }
  }
  for (const leaf of leaves) {
    leaf.axis = unit(leaf.sum);
    leaf.angle = Math.max(...leaf.faces.map(({ normal }) => angleOf(leaf.axis, unit(normal))));
  }
  const current = [...leaves];
  for (const [, ...rest] of lines.filter(([word]) => word === 'v%')) {
    const [i, j, ...offset] = rest.slice(0, 5).map(Number);
    const children = [current[i - 1], current[j - 1]];
    const [kept, merged] = children.map(({ position }) => position);
    const original = leaves[i - 1].position;
    const position = MISPLACED[bug]?.({ kept, merged, offset, original }) ?? plus(kept, offset);
    const sum = plus(children[0].sum, children[1].sum);
    const node = {
      position,
      children,
      isSplit: false,
      sum,
      axis: unit(sum),
      edge: norm(minus(kept, merged)),
    };
    const most = (measure) => Math.max(...children.map(measure));
    node.radius = most((child) => norm(minus(child.position, position)) + child.radius);
    node.angle = most((child) => angleOf(child.axis, node.axis) + child.angle);
    node.deviation = most((child) => norm(minus(child.position, position)) + child.deviation);
    const around = [...new Set(children.flatMap((child) => child.faces.filter((face) => !face.killer)))];
    const killed = around.filter((face) => children.every((child) => face.now.includes(child)));
    const tips = killed.flatMap((face) => face.now).filter((corner) => !children.includes(corner));
    for (const face of killed) face.killer = node;
    node.faces = around.filter((face) => !face.killer);
    node.beside = node.faces.filter((face) => face.now.some((corner) => tips.includes(corner)));
    node.firstKilled = killed[0];
    for (const face of node.faces)
      face.now = face.now.map((corner) => (children.includes(corner) ? node : corner));
    for (const child of children) child.parent = node;
    nodes.push((current[i - 1] = node));
  }
  return { leaves, faces, nodes };
}

const forests = new Map();

/** The trees of a file with nothing split. Tests run many views of one file, which is read once. */
function forestOf(text, bug) {
  if (MISPLACED[bug]) return readForest(text, bug);
  if (!forests.has(text)) forests.set(text, readForest(text));
  for (const node of forests.get(text).nodes) node.isSplit = false;
  return forests.get(text);
}

/** The mesh for one view, as OBJ. */
export function refineProgram(text, { eye, target, up, fov, width, height }, tolerance, options = {}) {
  const {
    measure = 'deviation',
    needs = 'beside',
    frustum = true,
    bug = '',
    print = g,
    listsAll = false,
  } = options;
  const { leaves, faces, nodes } = forestOf(text, bug);
  const forward = unit(minus(target, eye));
  const right = unit(outer(forward, up));
  const focal = height / 2 / Math.tan((fov * Math.PI) / 360);
  const sides = [1, -1].flatMap((sign) => [
    unit(plus(times(forward, width / 2), times(right, sign * focal))),
    unit(plus(times(forward, height / 2), times(outer(right, forward), sign * focal))),
  ]);

  function wants(node) {
    const offset = minus(node.position, eye);
    const radius = bug === 'no radius' && node.parent ? 0 : node.radius;
    if (frustum && sides.some((side) => inner(side, offset) < -radius)) return false;
    const turn = angleOf(node.axis, times(unit(offset), bug === 'reversed' ? 1 : -1));
    const spread = node.angle + Math.asin(Math.min(1, node.radius / norm(offset)));
    if (bug !== 'no orientation' && turn - (bug === 'no cone' ? 0 : spread) > Math.PI / 2) return false;
    const size = { edge: node.edge, deviation: node.deviation, sphere: 2 * node.radius }[measure];
    const pixels =
      (size * (bug === 'no focal length' ? 1 : focal)) / Math.max(1e-9, norm(offset) - node.radius);
    return bug === 'no error' || pixels > tolerance;
  }
  function split(node) {
    if (!node || node.isSplit) return;
    node.isSplit = true;
    split(node.parent);
    for (const face of bug === 'no dependencies' ? [] : node[needs]) split(face.killer);
  }
  // The last contractions leave no surface, so they are undone for good.
  nodes.slice(-20).forEach(split);
  const isDue = (node) => !node.isSplit && node.parent?.isSplit !== false && (options.wants ?? wants)(node);
  for (let due = nodes.filter(isDue); due.length > 0; due = nodes.filter(isDue)) due.forEach(split);

  const activeOf = (node) => (node.parent && !node.parent.isSplit ? activeOf(node.parent) : node);
  const topOf = (node) => (node.parent?.children[0] === node ? topOf(node.parent) : node);
  const triangles = faces.flatMap((face, at) => {
    const corners = face.leaves.map(activeOf);
    if (new Set(corners).size < 3) return bug === 'keeps dead' ? [corners] : [];
    const [a, b, c] = corners.map(({ position }) => position);
    if (bug === 'culls' && inner(outer(minus(b, a), minus(c, a)), minus(a, eye)) > 0) return [];
    const isSecond =
      face.killer && face.killer.firstKilled !== face && face.killer.children.includes(corners[0]);
    if (bug === 'stale corner' && at % 7 === 0 && corners[0].parent) corners[0] = corners[0].parent;
    if (!isSecond) return [corners];
    return (
      { 'one face': [], 'second flipped': [corners.toReversed()], twice: [corners, corners] }[bug] ?? [
        corners,
      ]
    );
  });
  const listed = listsAll ? [...leaves, ...nodes] : [...new Set(triangles.flat())].reverse();
  const numbers = new Map(listed.map((node, at) => [node, bug === 'one off' ? at || listed.length : at + 1]));
  return [
    ...listed.map(
      (node) => `v ${(bug === 'not restored' ? topOf(node) : node).position.map(print).join(' ')}`,
    ),
    ...triangles.reverse().map(([a, b, c]) => `f ${[b, c, a].map((node) => numbers.get(node)).join(' ')}`),
    '',
  ].join('\n');
}
