import { openResult } from '../../core/checking/result-file.js';
import type { Where } from '../../core/checking/verdict.js';
import { FigureError } from '../../core/errors.js';
import { boundingBox, boxCenter, sphereAround, type Box, type Sphere } from '../../core/geometry/bounds.js';
import type { UpAxis } from '../../core/geometry/camera/framing.js';
import { vertexCount, type Mesh } from '../../core/geometry/mesh.js';
import { glider, standing } from '../../core/geometry/shapes/primitives.js';
import { distance, scale, subtract, vectorAt, type Vec3 } from '../../core/geometry/vector.js';
import { checkMotion } from '../../core/motion/check/check-motion.js';
import { readSampledPoses } from '../../core/motion/check/sampled-poses.js';
import { toWorldPoint, type Pose } from '../../core/motion/pose.js';
import {
  plainVerdict,
  type CheckInput,
  type Comparer,
  type Inspection,
  type PaneContents,
} from './comparer.js';
import { COLORS, plainMesh, swatches, type Color, type Drawing, type DrawnMesh } from './drawing.js';
import { minBy, distanceFromRay } from './picking.js';

/** The object is drawn at so many of the poses, and at the one that is inspected. */
const INSTANCES = 5;
/** Its length, as a share of the radius of the motion. */
const OBJECT_SIZE = 0.45;
/** In radii of our motion. A pose that is farther out is left out of the first view, to keep the rest large. */
const FRAMED_REACH = 6;
const VECTORS = ['O', 'U', 'V', 'W'] as const;

const sphereOf = (poses: Pose[]): Sphere => sphereAround(boundingBox(poses.flatMap(({ O }) => O)));

/** The box that the first view shows, and the length of the object that moves in it. */
function extentOf(yours: Pose[], ours: Pose[]): { box: Box; size: number } {
  const { center, radius } = sphereOf(ours);
  const framed = [...ours, ...yours.filter(({ O }) => distance(O, center) <= FRAMED_REACH * (radius || 1))];
  const size = OBJECT_SIZE * (sphereOf(framed).radius || 1);
  const corners = framed.flatMap(({ O }) =>
    [-size / 2, size / 2].flatMap((reach) => O.map((value) => value + reach)),
  );
  return { box: boundingBox(corners), size };
}

/** Gives the glider's mesh at any pose. */
function gliderOfLength(size: number, up: UpAxis): (pose: Pose) => Mesh {
  const model = standing(glider(), up);
  const { center, radius } = sphereAround(boundingBox(model.positions));
  const corners = Array.from({ length: vertexCount(model) }, (_, vertex) =>
    scale(subtract(vectorAt(model.positions, vertex), center), size / radius / 2),
  );
  return (pose) => ({
    ...model,
    positions: Float64Array.from(corners.flatMap((corner) => toWorldPoint(pose, corner))),
  });
}

const inspectPose = (yours: Pose[], ours: Pose[], pose: number): Inspection => ({
  title: `Pose ${pose + 1} of ${yours.length}`,
  rows: VECTORS.map((name) => ({ name, yours: yours[pose][name], ours: ours[pose][name] })),
  facts: { 'distance between the origins': distance(yours[pose].O, ours[pose].O) },
});

export async function compareMotion(
  { keys, up }: { keys: Pose[]; up: UpAxis },
  { source }: CheckInput,
): Promise<Comparer> {
  if (keys.length < 2)
    throw new FigureError(
      'unsupported',
      'A motion is checked against its key poses. Open or save at least two first.',
    );
  const file = await openResult(source);
  const sampled = readSampledPoses(file);
  const verdict = checkMotion(keys, sampled);
  const [yours, { ours }] = [sampled.poses, verdict];

  const { box, size } = extentOf(yours, ours);
  const origin = boxCenter(box);
  const object = gliderOfLength(size, up);
  const objectAt = (pose: Pose, color: Color): DrawnMesh[] => plainMesh(object(pose), origin, color);
  const placeOf = ({ O }: Pose): Vec3 => subtract(O, origin);
  const spaced = Array.from({ length: INSTANCES }, (_, at) =>
    Math.round((at * (yours.length - 1)) / (INSTANCES - 1)),
  );

  function show({ pose }: Where = {}): PaneContents {
    const instances = pose === undefined ? [...new Set(spaced)] : [0, pose, yours.length - 1];
    const draw = (poses: Pose[], color: Color): Required<Pick<Drawing, 'meshes' | 'paths'>> => ({
      meshes: instances.flatMap((at) => objectAt(poses[at], (pose ?? at) === at ? color : COLORS.same)),
      paths: [{ points: poses.map(placeOf), color }],
    });
    const [yourDrawing, ourDrawing] = [draw(yours, COLORS.yours), draw(ours, COLORS.ours)];
    const gaps = (pose === undefined ? instances : [pose]).map((at) => ({
      points: [yours[at], ours[at]].map(placeOf),
      color: COLORS.wrong,
    }));
    return {
      drawings: {
        yours: yourDrawing,
        ours: ourDrawing,
        difference: {
          meshes: [...ourDrawing.meshes, ...yourDrawing.meshes],
          paths: [...gaps, ...ourDrawing.paths, ...yourDrawing.paths],
        },
      },
      legends: [swatches({ yours: COLORS.yours, ours: COLORS.ours, 'the gap at one time': COLORS.wrong })],
      inspection: pose === undefined ? undefined : inspectPose(yours, ours, pose),
    };
  }

  return {
    summary: () => ({
      name: file.name,
      verdict: plainVerdict(verdict),
      origin,
      box,
      framing: { azimuth: 10, elevation: 18, fill: 1.05 },
      hint: 'Click along a path for both poses at that time.',
    }),
    show,
    pick(ray, pane) {
      const paths = { yours: [yours], ours: [ours], difference: [yours, ours] }[pane];
      const missOf = (at: number): number =>
        Math.min(...paths.map((poses) => distanceFromRay(ray, origin, poses[at].O)));
      const pose = minBy(yours.keys(), missOf);
      return pose !== undefined && missOf(pose) <= size / 2 ? { pose } : undefined;
    },
  };
}
