// The files of the site's "Why is mine wrong?": inputs, and what the student programs make of them.
import { encode } from 'fast-png';
import { screwPoses } from '../../src/core/animation/presets/poses.js';
import { PRIMITIVES } from '../../src/core/geometry/shapes/primitives.js';
import { mmfText } from './mmf-text.js';
import { lumpyBall, meshOf, sheet, triples } from './refine-samples.js';
import { morphProgram } from './students/morph.js';
import { motionProgram } from './students/motion.js';
import { boxScene, formFactors, mtlText, objText, radiosities, rowsText } from './students/radiosity.js';
import { refineProgram } from './students/refine.js';
import { splatProgram } from './students/splat.js';
import { traceProgram } from './students/trace.js';

export const STONE_VIEW = {
  eye: [0, 0, 5],
  target: [0, 0, 0],
  up: [0, 1, 0],
  fov: 28,
  width: 400,
  height: 400,
};
export const HILLS_VIEW = {
  eye: [250, -1500, 1150],
  target: [0, -90, 40],
  up: [0, 0, 1],
  fov: 34,
  sun: [250, 24],
};

const rounded = (mesh) =>
  meshOf(
    [...mesh.positions].map((value) => Number(value.toFixed(4))),
    [...mesh.triangles],
  );

const meshText = ({ positions, triangles }) =>
  [
    ...triples(positions).map((point) => `v ${point.join(' ')}\n`),
    ...triples(triangles).map((face) => `f ${face.map((vertex) => vertex + 1).join(' ')}\n`),
  ].join('');

function room() {
  const scene = boxScene({ cuts: 5, isOpen: true });
  const [wrong, right] = ['no z', ''].map((bug) => formFactors(scene, { n: 32, bug }));
  return {
    'room.obj': objText(scene),
    'room.mtl': mtlText,
    'form-factors.txt': rowsText(wrong),
    'form-factors-fixed.txt': rowsText(right),
    'radiosity.txt': rowsText(radiosities(scene, wrong)),
    'radiosity-fixed.txt': rowsText(radiosities(scene, right)),
  };
}

function sphereTree() {
  const ring = rounded(
    sheet(
      32,
      12,
      (u, v) => {
        const [along, around] = [2 * Math.PI * u, 2 * Math.PI * v];
        const reach = 1 + 0.36 * Math.cos(around);
        return [reach * Math.cos(along), 0.8 * reach * Math.sin(along), 0.36 * Math.sin(around)];
      },
      'uv',
    ),
  );
  return {
    'ring.obj': meshText(ring),
    'tree.txt': splatProgram(ring, { bug: 'centres', cones: false }),
    'tree-fixed.txt': splatProgram(ring, { fit: 'leaves', cones: false }),
  };
}

function refinement() {
  const mmf = mmfText(rounded(lumpyBall(10)));
  return {
    'stone.mmf': mmf,
    'refined.obj': refineProgram(mmf, STONE_VIEW, 1, { bug: 'reversed' }),
    'refined-fixed.obj': refineProgram(mmf, STONE_VIEW, 1),
  };
}

function terrain() {
  const [side, cell] = [25, 40];
  const heights = Array.from({ length: side ** 2 }, (_, at) => {
    const [x, y] = [(at % side) / 12 - 1, Math.floor(at / side) / 12 - 1];
    const hill = (a, b, width, top) => top * Math.exp(-((x - a) ** 2 + (y - b) ** 2) / width ** 2);
    return Math.round(
      30 +
        hill(-0.35, -0.25, 0.33, 290) +
        hill(0.45, -0.4, 0.25, 190) +
        hill(0.2, 0.4, 0.3, 130) +
        14 * Math.sin(7 * x) * Math.cos(6 * y),
    );
  });
  const grid = { columns: side, rows: side, heights, cellSize: [cell, cell] };
  function png(bug) {
    const { width, height, values } = traceProgram(
      grid,
      { ...HILLS_VIEW, width: 280, height: 210 },
      {
        bug,
        normals: 'smooth',
        gamma: 2.2,
        ambient: 0.08,
        diffuse: 0.9,
        sky: [0.5, 0.66, 0.9],
      },
    );
    const data = Uint8Array.from(values.flat(), (value) => Math.floor(255 * Math.min(1, value)));
    return encode({ width, height, data, channels: 3 });
  }
  const rows = Array.from({ length: side }, (_, row) =>
    heights.slice(row * side, (row + 1) * side).join(' '),
  );
  return {
    'hills.asc': `ncols ${side}\nnrows ${side}\nxllcorner 0\nyllcorner 0\ncellsize ${cell}\n${rows.join('\n')}\n`,
    'hills.png': png('half cell'),
    'hills-fixed.png': png(''),
  };
}

function morph() {
  const shapes = [PRIMITIVES.block(), PRIMITIVES.cone()];
  return {
    'morph.obj': morphProgram(...shapes, 0.5, { bug: 'no edges' }),
    'morph-fixed.obj': morphProgram(...shapes, 0.5),
  };
}

const motion = () => ({
  'poses.txt': motionProgram(screwPoses(), { bug: 'long way' }),
  'poses-fixed.txt': motionProgram(screwPoses()),
});

/** Text or bytes, by name. */
export const studentFiles = () => ({
  ...room(),
  ...sphereTree(),
  ...refinement(),
  ...terrain(),
  ...morph(),
  ...motion(),
});
