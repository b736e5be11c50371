import type { Side } from '../../../core/animation/animation.js';
import { FigureError } from '../../../core/errors.js';
import { parseNumbers } from '../../../core/geometry/camera/camera-text.js';
import { pixelRay, type Size } from '../../../core/geometry/camera.js';
import { triangleCount } from '../../../core/geometry/mesh.js';
import type { Vec3 } from '../../../core/geometry/vector.js';
import { castRay } from '../../../core/morph/display/picking.js';
import { familyOf } from '../../../core/morph/tables.js';
import { arcballTurn } from '../../../core/motion/manipulate/arcball.js';
import { anglesOf, poseFromAngles, rotationOf, turned, type Pose } from '../../../core/motion/pose.js';
import { fromSrgb } from '../../../core/srgb.js';
import type { DrawnGaussMap, FittedSolid } from '../../../workers/morph-service.js';
import type { Subject } from '../../comparison/subject.js';
import type { World } from '../../figure/camera/camera-rig.js';
import { parseColor, type Rgba } from '../../figure/drawing/color.js';
import { emit, type Stats } from '../../figure/events.js';
import type { Drag, Pointer } from '../../figure/interaction/input.js';
import type { Markup } from '../../figure/output/markup.js';
import { memoize, sameItems } from '../../figure/memo.js';
import type { Exporter } from '../../figure/output/output.js';
import { hasWord, splitWords } from '../../figure/settings/settings.js';
import type { Stage } from '../../figure/stages/stage.js';
import type { Point } from '../../figure/screen-space.js';
import type { Extras } from '../../ui/chrome.js';
import type { Mode, ModeHost } from '../mode.js';
import type { PictureAt, Picture } from '../scene.js';
import { morphName } from '../shapes.js';
import { isDocumentName, ShapeInput } from './inputs.js';
import { layOut, onScreen, type Layout } from './layout.js';
import { captions, featureKind, morphFooter, sourceCard } from './morph-controls.js';
import {
  gaussMarks,
  itemOf,
  morphPicture,
  pickedAt,
  type Appearance,
  type Matched,
  type MorphScene,
  type Picked,
  type ScaledPose,
} from './morph-scene.js';

/** Past this many arcs or crossings, the sphere is solid ink. */
const MAX_GAUSS_MARKS = 100_000;

const poseOfTurn = (turn: string, O: Vec3 = [0, 0, 0]): Pose => poseFromAngles(O, parseNumbers(turn) as Vec3);

/** Two shapes and the morph between them. */
export class MorphMode implements Mode {
  readonly seconds = 3;

  readonly #host: ModeHost;
  readonly #inputs: Record<Side, ShapeInput>;
  readonly #matched: Stage<Matched>;
  readonly #gaussMap: Stage<DrawnGaussMap & { of: Matched }>;
  readonly #colors = memoize((...names: string[]) => names.map(parseColor) as [Rgba, Rgba]);
  readonly #marks = memoize(gaussMarks);
  #announced: FittedSolid[] = [];
  #picked: Picked | undefined;
  #isOverB = false;

  constructor(host: ModeHost) {
    this.#host = host;
    const { element, workers } = host;
    const { from, to } = (this.#inputs = {
      from: new ShapeInput(host, 'from'),
      to: new ShapeInput(host, 'to'),
    });
    this.#matched = host.stage({
      inputs: () =>
        from.solid && to.solid && !from.busy && !to.busy ? [from.solid, to.solid, element.turn] : undefined,
      run: async ([a, b, turn], context) => {
        const { morph, simplified, warnings } = await workers.first.run(
          context,
          'match',
          a,
          b,
          rotationOf(poseOfTurn(turn)),
        );
        context.signal.throwIfAborted();
        const matched = { a: simplified[0] ?? a, b: simplified[1] ?? b, morph };
        // A turn of B is no new input, though it can be what makes the morph too large.
        if (!sameItems(this.#announced, [a, b])) this.#announce(matched, warnings);
        else if (warnings.length > 0) host.status.notify(...warnings);
        this.#announced = [a, b];
        return matched;
      },
    });
    this.#gaussMap = host.stage({
      inputs: () =>
        hasWord(element.show, 'gauss-map') && this.#matched.value ? [this.#matched.value] : undefined,
      run: async ([matched], context) => {
        const { a, b, morph } = matched;
        if (Math.max(triangleCount(a), triangleCount(b), morph.counts.edges / 2) > MAX_GAUSS_MARKS) {
          throw new FigureError(
            'limit',
            'The Gauss map is drawn for up to 100,000 faces or crossings. Use simpler shapes, or hide it.',
          );
        }
        return { ...(await host.workers.first.run(context, 'gaussMap', a, b, morph)), of: matched };
      },
    });
  }

  get stats(): Stats {
    if (!this.#matched.value) return { ms: {} };
    const { a, b, morph } = this.#matched.value;
    return {
      trianglesA: triangleCount(a),
      trianglesB: triangleCount(b),
      trianglesMorph: morph.triangles.length / 3,
      fromFacesOfA: morph.counts.a,
      fromFacesOfB: morph.counts.b,
      fromEdges: morph.counts.edges,
      ms: { match: morph.ms },
    };
  }

  get fileName(): string | undefined {
    const matched = this.#matched.value;
    return matched && morphName(matched.a.name, matched.b.name);
  }

  world(size: Size): World | undefined {
    return this.#matched.value && this.#layout(this.#matched.value, size, this.#host.element.layout).world;
  }

  pictures(size: Size, purpose: 'picture' | 'video'): PictureAt | undefined {
    const scene = this.#scene(size);
    if (!scene) return undefined;
    // A strip would stand still in a video, so there one morph runs in its middle.
    const cells = scene.layout.cells
      .filter(({ t = 0.5 }) => t === 0.5)
      .map((cell) => ({ ...cell, t: undefined }));
    const layout = purpose === 'video' ? { ...scene.layout, cells } : scene.layout;
    return (t) => morphPicture({ ...scene, layout }, t);
  }

  picture(size: Size): Picture | undefined {
    const scene = this.#scene(size);
    return scene && morphPicture({ ...scene, picked: this.#currentPick }, this.#host.element.t);
  }

  extras(): Extras {
    const scene = this.#scene(this.#host.size());
    const picked = this.#currentPick;
    return {
      overlay: scene && captions(scene, this.#host.element.t, this.#isOverB),
      cards:
        picked &&
        sourceCard({ a: picked.from.vertices, b: picked.to.vertices }, () => this.#select(undefined)),
      footer: morphFooter(this.#host, this.#inputs),
    };
  }

  exporters(): Record<string, Exporter> {
    const { element, playback, workers } = this.#host;
    const { a, b, morph } = this.#matched.value!;
    const { placements, colors } = this.#appearance({ a, b, morph }, 'single');
    const tables = { pairs: morph.pairs, triangles: morph.triangles, counts: morph.counts };
    const ends = [a, b].map(({ positions, center, extent }, side) => {
      const { pose, size } = placements[side];
      return { positions, center, extent, rotation: rotationOf(pose), size, at: pose.O };
    });
    const text = (format: 'obj' | 'off'): Exporter => ({
      label: 'The shape at this t',
      extension: format,
      run: (_, context) => workers.first.run(context, 'meshFile', format, tables, ends, element.t),
    });
    const glb: Exporter['run'] = (_, context) =>
      workers.first.run(context, 'glbFile', tables, ends, {
        name: `${a.name} to ${b.name}`,
        color: colors[0].slice(0, 3).map(fromSrgb) as Vec3,
        seconds: playback.seconds,
      });
    return {
      obj: text('obj'),
      off: text('off'),
      glb: { label: 'The morph, animated', extension: 'glb', run: glb },
    };
  }

  async completeMarkup(markup: Markup): Promise<Markup> {
    const { children } = this.#host.source;
    const plain = { values: { ...markup.values, src: '', preset: undefined }, files: children };
    const { values, files } = await this.#inputs.to.addTo(await this.#inputs.from.addTo(plain));
    // A child that no attribute names would be taken for shape A.
    const isStale = files.length > 0 && ![values.from, values.to].includes(files[0].name);
    return { values: { ...values, preset: isStale ? 'pair' : undefined }, files };
  }

  comparedSubject(): Subject | undefined {
    const { from, to } = this.#inputs;
    const [a, b] = [from.solid, to.solid];
    if (!a || !b || from.busy || to.busy) return undefined;
    // A result is for one t, so playing stops.
    return { kind: 'morph', identity: [a, b], model: () => (this.#host.playback.halt(), [a, b]) };
  }

  /** The left half of the picture is A's and the right half B's. Two meshes at once are A and B. */
  openFiles(files: File[], at?: Point): void {
    const meshes = files.filter(({ name }) => !/\.(mtl|bin|png|jpe?g)$/i.test(name));
    const companions = files.filter((file) => !meshes.includes(file));
    if (meshes.length === 2) {
      this.#inputs.from.open([meshes[0], ...companions]);
      this.#inputs.to.open([meshes[1], ...companions]);
    } else {
      const isForB = at && at.x > this.#host.size().width / 2 && !isDocumentName(files[0].name);
      this.#inputs[isForB ? 'to' : 'from'].open(files);
    }
  }

  hover(at: Point | undefined): string | undefined {
    const isOverB = !!at && !!this.#cellOfB(at);
    if (isOverB !== this.#isOverB) this.#host.element.requestUpdate();
    this.#isOverB = isOverB;
    return isOverB ? 'all-scroll' : undefined;
  }

  grab(pointer: Pointer): Drag | undefined {
    const spot = pointer.event.shiftKey ? undefined : this.#cellOfB(pointer);
    if (!spot) return undefined;
    const { element, rig, changeByUser, size } = this.#host;
    const [before, camera] = [element.turn, rig.camera(size())!];
    const onBall = ({ x, y }: Point): [number, number] => [
      (x - spot.x) / (2 * spot.radius),
      (y - spot.y) / (2 * spot.radius),
    ];
    return {
      move(now) {
        const { axis, radians } = arcballTurn(camera, onBall(pointer), onBall(now));
        const angles = anglesOf(turned(poseOfTurn(before), axis, radians));
        changeByUser('turn', angles.map((angle) => Number(angle.toFixed(1))).join(' '));
      },
      end: ({ cancelled }) => cancelled && element.turn !== before && changeByUser('turn', before),
    };
  }

  pick({ x, y }: Pointer): void {
    const scene = this.#scene(this.#host.size());
    if (!scene) return;
    const { matched, appearance, layout, view } = scene;
    const isShown = (triangle: number): boolean =>
      appearance.families.includes(familyOf(matched.morph, triangle));
    const [hit] = layout.cells
      .filter(({ role }) => role === 'morph')
      .flatMap((cell) => {
        const [right, down] = onScreen(cell, layout, view).shift;
        return (
          castRay(
            itemOf(cell, matched, appearance, this.#host.element.t),
            pixelRay(view, x - right, y - down),
            isShown,
          ) ?? []
        );
      });
    const picked = hit && pickedAt(matched, hit.triangle);
    this.#select(picked);
    const feature = ({ vertices }: Picked['from']): object => ({ kind: featureKind(vertices), vertices });
    const detail = picked && {
      triangle: hit.triangle,
      family: familyOf(matched.morph, hit.triangle),
      a: feature(picked.from),
      b: feature(picked.to),
      normal: picked.normal,
    };
    emit(this.#host.element, 'cg-pick', detail ?? null);
  }

  get #currentPick(): Picked | undefined {
    return this.#picked?.morph === this.#matched.value?.morph ? this.#picked : undefined;
  }

  #select(picked: Picked | undefined): void {
    this.#picked = picked;
    this.#host.changed();
  }

  #announce({ a, b }: Matched, warnings: string[]): void {
    const name = `${a.name} to ${b.name}`;
    const counts = { trianglesA: triangleCount(a), trianglesB: triangleCount(b) };
    this.#host.loaded({
      name,
      ...counts,
      bounds: a.box,
      boundsB: b.box,
      warnings: [...new Set([...a.warnings, ...b.warnings, ...warnings])],
    });
  }

  #appearance({ a, b }: Matched, layout: string): Appearance {
    const { fit, turn, fromColor, toColor, colorBy, families } = this.#host.element;
    const placements = [a, b].map(({ center, extent }, side): ScaledPose => ({
      pose: poseOfTurn(
        side === 1 ? turn : '0 0 0',
        fit === 'none' && layout === 'single' ? center : undefined,
      ),
      size: fit === 'none' ? extent : 1,
    })) as Appearance['placements'];
    return {
      placements,
      colors: this.#colors(fromColor, toColor),
      blends: colorBy === 'blend',
      families: splitWords(families),
    };
  }

  #layout(matched: Matched, size: Size, layout: 'triple' | 'strip' | 'single'): Layout {
    const { show, up } = this.#host.element;
    const [from, to] = this.#appearance(matched, layout).placements;
    const radii: [number, number] = [from.size * matched.a.radius, to.size * matched.b.radius];
    return layOut(
      { layout, centers: [from.pose.O, to.pose.O], radii, hasGaussMap: hasWord(show, 'gauss-map'), up },
      size,
    );
  }

  #scene(size: Size): MorphScene | undefined {
    const matched = this.#matched.value;
    if (!matched) return undefined;
    const { element, rig } = this.#host;
    const appearance = this.#appearance(matched, element.layout);
    const map = this.#gaussMap.value;
    const isMapCurrent = map?.of.a === matched.a && map.of.b === matched.b;
    const gauss = isMapCurrent ? { globe: map.globe, marks: this.#marks(map, appearance.colors) } : undefined;
    return {
      matched,
      appearance,
      layout: this.#layout(matched, size, element.layout),
      view: rig.view(size)!,
      gauss,
    };
  }

  /** B's place on screen, if the point is on it and B may be turned. */
  #cellOfB({ x, y }: Point): ReturnType<typeof onScreen> | undefined {
    const scene = this.#host.element.readonly ? undefined : this.#scene(this.#host.size());
    const cell = scene?.layout.cells.find(({ role }) => role === 'to');
    const spot = cell && onScreen(cell, scene!.layout, scene!.view);
    return spot && Math.hypot(x - spot.x, y - spot.y) <= spot.radius ? spot : undefined;
  }
}
