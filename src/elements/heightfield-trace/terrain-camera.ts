import { formatCamera } from '../../core/geometry/camera/camera-text.js';
import type { Camera, Size, View } from '../../core/geometry/camera.js';
import type { UpAxis } from '../../core/geometry/camera/framing.js';
import { add, subtract } from '../../core/geometry/vector.js';
import { Navigator } from '../../core/heightfield/view/navigation.js';
import { autoExaggeration } from '../../core/heightfield/options.js';
import { stretchCamera, stretchPoint } from '../../core/heightfield/render/exaggeration.js';
import { openingCamera } from '../../core/heightfield/view/opening-camera.js';
import type { Scene } from '../../core/heightfield/scene/scene.js';
import { turnPerPixel, type CameraControls } from '../figure/camera/camera-controls.js';
import type { CameraRig, World } from '../figure/camera/camera-rig.js';
import { memoize } from '../figure/memo.js';
import type { TraceHost } from './host.js';
import type { Layers } from './layers.js';
import type { Model, TerrainInput } from './terrain-input.js';

interface CameraParts {
  rig: CameraRig;
  terrain: TerrainInput;
  layers: Layers;
  size(): Size;
}

/** The camera's opening view, its gestures, and what a change of terrain, scene or exaggeration does to it. */
export class TerrainCamera {
  readonly #host: TraceHost;
  readonly #parts: CameraParts;
  readonly #navigatorOf = memoize(
    ({ terrain, bounds }: Model, factor: number) => new Navigator(terrain, bounds, factor),
  );
  readonly #opening = memoize(
    (model: Model, scene: Scene, width: number, height: number, exaggeration: number, up: UpAxis) =>
      openingCamera(model.bounds, scene, { width, height }, { exaggeration, up }),
  );
  readonly #stretched = memoize(stretchCamera<View>);
  /** The page's camera is left as it is on the terrain that it was first shown with. */
  #authored: { text: string; model: Model } | undefined;

  constructor(host: TraceHost, parts: CameraParts) {
    const { rig, terrain, layers } = parts;
    this.#host = host;
    this.#parts = parts;
    host.stage({
      inputs: () => [layers.shown.scene],
      run: ([scene]) => {
        // A linked figure keeps the camera that it shares, unless the user brings the scene.
        if (scene?.content.value.camera && 'files' in scene.location) rig.drive('');
        else if (scene?.content.value.camera && !rig.leader) rig.drive(rig.authored);
      },
    });
    host.stage({
      inputs: () => terrain.model && [terrain.model, rig.text === rig.authored && rig.text],
      run: ([model]) => {
        if (this.#authored?.text !== rig.authored) this.#authored = { text: rig.authored, model };
        if (!rig.text || (rig.text === rig.authored && model === this.#authored.model)) return;
        const camera = rig.camera(parts.size())!;
        const settled = this.navigator!.settle(camera, parts.size());
        if (settled !== camera) rig.drive(formatCamera(settled));
      },
    });
  }

  /** The factor in use, with `auto` worked out. */
  get exaggeration(): number {
    const { exaggeration } = this.#host.values;
    const { model } = this.#parts.terrain;
    return exaggeration !== 'auto' ? exaggeration : model ? autoExaggeration(model.bounds.box) : 1;
  }

  get navigator(): Navigator | undefined {
    const { model } = this.#parts.terrain;
    return model && this.#navigatorOf(model, this.exaggeration);
  }

  get scene(): Scene | undefined {
    return this.#parts.layers.shown.scene?.content.value ?? this.#parts.terrain.model?.reading.scene;
  }

  world({ width, height }: Size): World | undefined {
    const { model } = this.#parts.terrain;
    if (!model) return undefined;
    const camera = this.#opening(model, this.scene!, width, height, this.exaggeration, this.#host.values.up);
    return { origin: [0, 0, 0], box: model.bounds.box, camera };
  }

  /** Where the exaggerated picture is seen from. */
  view(size: Size): View | undefined {
    const view = this.#parts.rig.view(size);
    return view && this.#stretched(view, this.exaggeration);
  }

  controls(): CameraControls {
    const { rig } = this.#parts;
    const size = this.#parts.size();
    const move = (change: (navigator: Navigator, camera: Camera) => Camera): void => {
      const { navigator } = this;
      if (navigator) rig.moveByUser(change(navigator, rig.camera(size)!));
    };
    const turn = turnPerPixel(size);
    return {
      turn: (dx, dy) => move((navigator, camera) => navigator.turn(camera, size, -dx * turn, dy * turn)),
      pan: (dx, dy) => move((navigator, camera) => navigator.pan(camera, size, dx, dy)),
      zoom: (factor, { x, y } = { x: size.width / 2, y: size.height / 2 }) =>
        move((navigator, camera) => navigator.zoom(camera, size, factor, x, y)),
    };
  }

  /** An eye rises with all other heights. When the user exaggerates it does not, so the hills grow under one view. */
  keepViewDuring(change: () => void): void {
    const { rig } = this.#parts;
    const size = this.#parts.size();
    const camera = rig.text || this.scene?.camera ? rig.camera(size) : undefined;
    const before = this.exaggeration;
    change();
    if (!camera) return;
    const eye = add(
      camera.target,
      stretchPoint(subtract(camera.eye, camera.target), before / this.exaggeration),
    );
    rig.moveByUser(this.navigator!.settle({ ...camera, eye }, size));
  }
}
