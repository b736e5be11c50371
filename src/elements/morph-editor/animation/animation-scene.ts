import {
  lengthOf,
  momentOf,
  momentsAt,
  type Animation,
  type Moment,
  type MorphEnd,
  type MovingMorph,
  type Shape,
} from '../../../core/animation/animation.js';
import { shapeAt, poseOf, standsAtB, type PoseId } from '../../../core/animation/edits/keys.js';
import { animationBounds, trailOf } from '../../../core/animation/view/bounds.js';
import { sphereAround } from '../../../core/geometry/bounds.js';
import { parseCamera } from '../../../core/geometry/camera/camera-text.js';
import type { View } from '../../../core/geometry/camera.js';
import type { Geometry } from '../../../core/morph/display/geometry.js';
import { matrixOf } from '../../../core/motion/pose.js';
import { faded, type Rgba } from '../../figure/drawing/color.js';
import { Lines } from '../../figure/drawing/lines.js';
import { hasWord } from '../../figure/settings/settings.js';
import type { MotionWorld } from '../editing/motion-framing.js';
import { blend, INSTANTS, stillItem, type Floor, type Item, type Picture } from '../scene.js';
import type { MorphCache } from './morph-cache.js';

export const FLOOR: Floor = { up: [0, 1, 0], height: 0, cell: 1 };

export const worldOf = (animation: Animation): MotionWorld => ({
  origin: [0, 0, 0],
  box: animation.frame!,
  framing: { azimuth: 0, elevation: 16, fill: 0.98 },
  camera: parseCamera(animation.camera ?? ''),
  keepInView: animation.keepInView,
  content: sphereAround(animationBounds(animation, 1, 1)),
});

/** What a document needs for drawing, taken at one moment so that a video is safe from later edits. */
export interface DrawAssets {
  solids: Map<Shape, Geometry | undefined>;
  morphs: Map<MovingMorph, Geometry | undefined>;
}

export const assetsOf = ({ morphs }: Animation, cache: MorphCache): DrawAssets => ({
  solids: new Map(
    morphs
      .flatMap(({ from, to }) => [from.shape, to.shape])
      .map((shape) => [shape, cache.solid(shape)?.geometry]),
  ),
  morphs: new Map(morphs.map((morph) => [morph, cache.geometry(morph)])),
});

export interface AnimationScene {
  animation: Animation;
  assets: DrawAssets;
  view: View;
  show: string;
}

/** Of a key's ghost. One that stands at B would otherwise cloud B. */
const OPACITY = { selected: 0.55, atB: 0.1, other: 0.3 };

const colorOf = ({ color }: MorphEnd): Rgba =>
  [...[1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) / 255), 1] as Rgba;

const colorAt = ({ from, to }: MovingMorph, t: number): Rgba => blend(colorOf(from), colorOf(to), t);

/** At its ends, and until it is matched, a morph is drawn as the plain shape that it is nearest to. */
export function momentItem({ solids, morphs }: DrawAssets, { morph, t, from, to }: Moment): Item[] {
  const matrices = { from: matrixOf(from, morph.from.size), to: matrixOf(to, morph.to.size) };
  const geometry = t > 0 && t < 1 ? morphs.get(morph) : undefined;
  if (geometry) return [{ geometry, t, ...matrices, colors: [colorAt(morph, t)] }];
  const side = t < 0.5 ? 'from' : 'to';
  const still = solids.get(morph[side].shape);
  return still ? [stillItem(still, matrices[side], colorAt(morph, t))] : [];
}

export const poseIdsOf = ({ keys }: MovingMorph): PoseId[] => [...keys.keys(), 'to'];

/** A key is shown as A in that pose, since the keys are A's motion. */
export function ghostItem(
  { solids }: DrawAssets,
  morph: MovingMorph,
  poseId: PoseId,
  isSelected = false,
): Item[] {
  const end = shapeAt(morph, poseId);
  const geometry = solids.get(end.shape);
  const color = faded(
    colorOf(end),
    OPACITY[isSelected ? 'selected' : standsAtB(morph, poseId) ? 'atB' : 'other'],
  );
  return geometry ? [stillItem(geometry, matrixOf(poseOf(morph, poseId), end.size), color, 'ghost')] : [];
}

const trailLines = new WeakMap<MovingMorph, Lines>();

function linesOf(morph: MovingMorph): Lines {
  if (trailLines.has(morph)) return trailLines.get(morph)!;
  const [lines, trail] = [new Lines(), trailOf(morph)];
  trail.slice(1).forEach((point, at) => lines.segment(trail[at], point, colorAt(morph, at / trail.length)));
  trailLines.set(morph, lines);
  return lines;
}

export interface Selection {
  morph: MovingMorph;
  poseId: PoseId;
}

/** `selection` adds that morph's keys and trail, as aids to editing. */
export function animationPicture(
  { animation, assets, view, show }: AnimationScene,
  t: number,
  selection?: Selection,
): Picture {
  const { morphs } = animation;
  const instances = hasWord(show, 'instances')
    ? morphs.flatMap((morph) => INSTANTS.map((at) => momentOf(morph, at)))
    : [];
  const solids = [...instances, ...momentsAt(animation, t * lengthOf(animation))].flatMap((moment) =>
    momentItem(assets, moment),
  );
  const showing = (word: string): MovingMorph[] =>
    morphs.filter((morph) => morph === selection?.morph || hasWord(show, word));
  const ghosts = showing('keys').flatMap((morph) =>
    poseIdsOf(morph).flatMap((poseId) =>
      ghostItem(assets, morph, poseId, morph === selection?.morph && poseId === selection.poseId),
    ),
  );
  const strokes = showing('path').map((morph) => ({ lines: linesOf(morph), width: 2 }));
  const held = [...assets.solids.values(), ...assets.morphs.values()].filter(
    (geometry) => geometry !== undefined,
  );
  return { view, floor: FLOOR, layers: [{ items: [...solids, ...ghosts], strokes }], held };
}
