import { FigureError } from '../../../core/errors.js';
import { sphereAround } from '../../../core/geometry/bounds.js';
import { projectPoint, type Size, type View } from '../../../core/geometry/camera.js';
import { distance, lerp, subtract, type Vec3 } from '../../../core/geometry/vector.js';
import type { PinnedLabel } from '../../ui/labels.js';
import type { Point } from '../screen-space.js';
import type { World } from '../camera/camera-rig.js';
import type { OcclusionTest } from './occlusion-test.js';
import { Interned } from '../memo.js';
import type { Pane } from '../camera/pane.js';
import type { Stage, StageSpec, TaskContext } from '../stages/stage.js';
import type { Frame } from './renderer.js';

/** Text at a point, in the file's coordinates. */
export interface Label {
  text: string;
  at: Vec3;
}

/** What a `<cg-label>` asks for: a point, or a latitude and longitude. */
export interface LabelRequest {
  text: string;
  at: Vec3 | [lat: number, lon: number];
  tag?: HTMLElement;
}

export interface LabelParts {
  stage<const Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value>;
  size(): Size;
  labels(): LabelRequest[];
  /** Another object whenever there is another model. */
  model(): unknown;
  world(size: Size): World | undefined;
  pane(size: Size): Pane | undefined;
  scenePoint(point: Vec3): Vec3;
  /** Undefined if the model is no map. */
  groundPoint(): ((lat: number, lon: number, context: TaskContext) => Promise<Vec3>) | undefined;
  /** Undefined if the depth buffer can tell. */
  hiddenPoints(): ((points: Vec3[], view: View, context: TaskContext) => Promise<boolean[]>) | undefined;
}

/** A point this share of the model's radius under its surface still shows, since people type round numbers. */
const DEPTH_BIAS = 0.02;

/** A label whose point lies within the pane, hidden or not. */
interface Candidate extends PinnedLabel {
  key: string;
  /** In the view's coordinates, and biased towards the eye. */
  tested: Vec3;
}

const keyOf = ({ at }: LabelRequest): string => at.join();

/** Works out where a figure's labels land, and which of them the model hides. */
export class LabelLayer {
  readonly #parts: LabelParts;
  readonly #places = new Interned<number[][]>();
  readonly #testedPoints = new Interned<[string, Vec3][]>();
  /** The points of the labels that have a latitude and longitude. */
  readonly #ground: Stage<{ model: unknown; points: Map<string, Vec3> }>;
  /** The keys of the labels that the element's `hiddenPoints` did not hide. */
  readonly #inSightByRays: Stage<Set<string>>;
  /** The keys of the labels that the last depth buffer did not hide. */
  #inSightByDepth = new Set<string>();

  constructor(parts: LabelParts) {
    this.#parts = parts;
    this.#ground = parts.stage({
      inputs: () => {
        const places = parts.labels().flatMap(({ at }) => (at.length === 2 ? [at] : []));
        return places.length > 0 && parts.world(parts.size())
          ? [this.#places.of(places), parts.model()]
          : undefined;
      },
      run: async ([places, model], context) => {
        const groundPoint = parts.groundPoint();
        if (!groundPoint)
          throw new FigureError('attribute', 'Only a terrain takes labels by lat and lon. Use at="x y z".');
        const points = await Promise.all(places.map(([lat, lon]) => groundPoint(lat, lon, context)));
        return { model, points: new Map(places.map((place, index) => [place.join(), points[index]])) };
      },
    });
    this.#inSightByRays = parts.stage({
      inputs: () => {
        const candidates = parts.hiddenPoints() ? this.#candidates(parts.size()) : [];
        if (candidates.length === 0) return undefined;
        const points = this.#testedPoints.of(candidates.map(({ key, tested }) => [key, tested]));
        return [points, parts.pane(parts.size())!.view, parts.model()];
      },
      run: ([points, view], context) => this.#askElement(points, view, context),
    });
  }

  /** What to show on screen. */
  get pinned(): PinnedLabel[] {
    const inSight = this.#parts.hiddenPoints() ? this.#inSightByRays.value : this.#inSightByDepth;
    return this.#candidates(this.#parts.size()).filter(({ key }) => inSight?.has(key));
  }

  project(point: Vec3, size: Size): Point | null {
    const pane = this.#parts.pane(size);
    if (!pane) return null;
    const [x, y, depth] = projectPoint(pane.view, this.#toViewCoordinates(point, this.#parts.world(size)!));
    return depth > 0 ? { x: pane.x + x, y: pane.y + y } : null;
  }

  /** Call after each drawing on screen. True if other labels are in sight than before. */
  findVisible(occlusion: OcclusionTest, frame: Frame): boolean {
    if (this.#parts.hiddenPoints()) return false;
    const before = this.#inSightByDepth;
    this.#inSightByDepth = new Set(this.#unhidden(occlusion, frame).map(({ key }) => key));
    return [...before].join(' ') !== [...this.#inSightByDepth].join(' ');
  }

  /** For a saved picture. Call the result straight after drawing that. */
  async prepareFor(frame: Frame): Promise<(occlusion: OcclusionTest) => PinnedLabel[]> {
    const candidates = this.#candidates(frame);
    if (!this.#parts.hiddenPoints() || candidates.length === 0)
      return (occlusion) => this.#unhidden(occlusion, frame);
    const inSight = await this.#askElement(
      candidates.map(({ key, tested }) => [key, tested]),
      this.#parts.pane(frame)!.view,
      { signal: new AbortController().signal, progress: () => undefined },
    );
    return () => candidates.filter(({ key }) => inSight.has(key));
  }

  #unhidden(occlusion: OcclusionTest, frame: Frame): Candidate[] {
    return this.#candidates(frame).filter(
      ({ tested }) => !occlusion.hides(tested, this.#parts.pane(frame)!, frame.pixelRatio),
    );
  }

  async #askElement(points: [string, Vec3][], view: View, context: TaskContext): Promise<Set<string>> {
    const hidden = await this.#parts.hiddenPoints()!(
      points.map(([, point]) => point),
      view,
      context,
    );
    return new Set(points.flatMap(([key], index) => (hidden[index] ? [] : key)));
  }

  #toViewCoordinates(point: Vec3, { origin }: World): Vec3 {
    return subtract(this.#parts.scenePoint(point), origin);
  }

  #candidates(size: Size): Candidate[] {
    const labels = this.#parts.labels();
    const pane = labels.length > 0 && this.#parts.pane(size);
    if (!pane) return [];
    const world = this.#parts.world(size)!;
    const { radius } = sphereAround(world.box);
    const ground = this.#ground.value?.model === this.#parts.model() ? this.#ground.value?.points : undefined;
    return labels.flatMap((label) => {
      const at = label.at.length === 3 ? label.at : ground?.get(keyOf(label));
      if (!at) return [];
      const point = this.#toViewCoordinates(at, world);
      const [x, y, depth] = projectPoint(pane.view, point);
      if (!(depth > 0 && x >= 0 && x <= pane.width && y >= 0 && y <= pane.height)) return [];
      // From close by, the same bias would reach through walls.
      const bias = DEPTH_BIAS * Math.min(1, radius / distance(point, pane.view.eye));
      const { text, tag } = label;
      return {
        text,
        tag,
        key: keyOf(label),
        x: pane.x + x,
        y: pane.y + y,
        tested: lerp(point, pane.view.eye, bias),
      };
    });
  }
}
