import type { PoseDocument } from '../../../core/animation/pose-document.js';
import { boundingBox, boxCenter, sphereAround } from '../../../core/geometry/bounds.js';
import type { View } from '../../../core/geometry/camera.js';
import { UP_VECTORS, type UpAxis } from '../../../core/geometry/camera/framing.js';
import { addScaled, distance, dot, subtract, type Vec3 } from '../../../core/geometry/vector.js';
import type { Geometry } from '../../../core/morph/display/geometry.js';
import { Path, type PathOptions } from '../../../core/motion/path.js';
import { filledSlots } from '../../../core/motion/files/pose-file.js';
import { matrixOf, poseAt, type Pose } from '../../../core/motion/pose.js';
import { axisPoint, type Screw } from '../../../core/motion/screw.js';
import { faded, INK, type Rgba } from '../../figure/drawing/color.js';
import { Lines } from '../../figure/drawing/lines.js';
import { hasWord } from '../../figure/settings/settings.js';
import type { MotionWorld } from '../editing/motion-framing.js';
import { blend, INSTANTS, stillItem, type Floor, type Item, type Layer, type Picture } from '../scene.js';

/** A screw turns by half a turn at most, so its trail bends by less than 6° at each point. */
const POINTS_PER_SCREW = 32;
/** In sizes of the object. It is under a half, since the view backs away if that crops anything. */
const MARGIN = 0.35;

/** All that follows from the saved poses. */
export interface PosePath {
  keys: Pose[];
  path: Path | undefined;
  /** Points along the path. */
  trail: Vec3[];
}

export function posePathOf(
  slots: PoseDocument['slots'],
  motion: PathOptions['motion'],
  loop: boolean,
): PosePath {
  const keys = filledSlots(slots);
  const path = keys.length > 0 ? new Path(keys, { motion, loop }) : undefined;
  const steps = POINTS_PER_SCREW * (path?.screws.length ?? 0);
  return {
    keys,
    path,
    trail: path ? Array.from({ length: steps + 1 }, (_, step) => path.at(step / steps).O) : [],
  };
}

/** At zero where that is near enough to hold the shadows, and otherwise just under the lowest pose. */
export function floorOf({ min, size }: PoseDocument['stage'], up: UpAxis): Floor {
  const lowest = dot(min, UP_VECTORS[up]);
  const height = lowest > 0.2 * size && lowest < 2 * size ? 0 : lowest - 0.6 * size;
  return { up: UP_VECTORS[up], height, cell: 10 ** Math.round(Math.log10(size)) };
}

export function worldOf({ stage, current }: PoseDocument, { trail }: PosePath, up: UpAxis): MotionWorld {
  const floor = floorOf(stage, up);
  const [min, max] = [
    addScaled(stage.min, [1, 1, 1], -MARGIN * stage.size),
    addScaled(stage.max, [1, 1, 1], MARGIN * stage.size),
  ];
  const box = boundingBox([...min, ...max, ...addScaled(min, floor.up, floor.height - dot(min, floor.up))]);
  const { center, radius } = sphereAround(
    boundingBox([box.min, box.max, current?.O ?? min, ...trail].flat()),
  );
  return {
    origin: [0, 0, 0],
    box,
    framing: { azimuth: 10, elevation: 18, fill: 0.98 },
    content: { center, radius: radius + stage.size },
  };
}

export const keyColor = (index: number, count: number): Rgba =>
  blend(INK.green, INK.blue, count > 1 ? index / (count - 1) : 0);

export interface PoseScene {
  geometry: Geometry;
  stage: PoseDocument['stage'];
  posePath: PosePath;
  floor: Floor;
  view: View;
  show: string;
  /** The trail, relative to the middle of the stage. */
  trailLines: Lines;
}

export const trailLinesOf = ({ trail }: PosePath, stage: PoseDocument['stage']): Lines =>
  new Lines().path(
    trail.map((point) => subtract(point, boxCenter(stage))),
    INK.orange,
  );

/** The axis, and the line from each origin to its nearest point on it. */
function axisMarks(screw: Screw, center: Vec3, size: number): Pick<Layer, 'strokes' | 'dots'> {
  const { start, end, direction, slide } = screw;
  const foot = subtract(axisPoint(screw), center);
  const feet = [foot, addScaled(foot, direction, slide)];
  const overhang = Math.max(size, 0.35 * distance(start.O, end.O)) * (Math.sign(slide) || 1);
  const axis = new Lines().segment(
    addScaled(feet[0], direction, -overhang),
    addScaled(feet[1], direction, overhang),
    INK.purple,
  );
  const spokes = new Lines()
    .segment(subtract(start.O, center), feet[0], INK.green)
    .segment(subtract(end.O, center), feet[1], INK.blue);
  const dots = feet.map((point, at) => ({
    points: Float32Array.from(point),
    color: at ? INK.blue : INK.green,
    size: 8,
    onTop: true,
  }));
  return {
    strokes: [
      { lines: axis, width: 3 },
      { lines: spokes, width: 2 },
    ],
    dots,
  };
}

export const objectItem = (
  { geometry, stage }: PoseScene,
  pose: Pose,
  color: Rgba,
  role?: Item['role'],
): Item => stillItem(geometry, matrixOf(pose, stage.size), role ? faded(color, 0.3) : color, role);

/** While editing, the keys and the path are always there, if only faintly. */
export function posePicture(
  scene: PoseScene,
  t: number,
  object: Pose | undefined,
  isEditing: boolean,
): Picture {
  const { posePath, stage, show, view, floor } = scene;
  const { keys, path } = posePath;
  const screw = keys.length > 1 ? path!.locate(t).screw : undefined;
  const shows = (word: string): boolean => hasWord(show, word);
  const instants = !screw ? [] : shows('instances') ? INSTANTS : shows('axis') ? [0, 1] : [];
  const instances = instants.map((at) =>
    objectItem(scene, path!.along(screw!, at), at === 0 ? INK.green : at === 1 ? INK.blue : INK.red),
  );
  const others = keys.flatMap((key, index) => {
    const isInstance = instants.length > 0 && (key === screw!.start || key === screw!.end);
    if (isInstance || !(shows('keys') || isEditing)) return [];
    return objectItem(scene, key, keyColor(index, keys.length), shows('keys') ? undefined : 'ghost');
  });
  const marks = screw && shows('axis') ? axisMarks(screw, boxCenter(stage), stage.size) : {};
  const trail = shows('path') || isEditing ? [{ lines: scene.trailLines, width: shows('path') ? 2 : 1 }] : [];
  const layer = {
    // The object comes last, so that it is the one seen where it stands on a key.
    items: [...others, ...instances, ...(object ? [objectItem(scene, object, INK.orange)] : [])],
    strokes: [...trail, ...(marks.strokes ?? [])],
    dots: marks.dots,
    matrix: matrixOf(poseAt(boxCenter(stage))),
  };
  return { view, floor, layers: [layer] };
}
