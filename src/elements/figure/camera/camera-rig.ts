import { sphereAround, type Box, type Sphere } from '../../../core/geometry/bounds.js';
import { formatCamera, parseCamera } from '../../../core/geometry/camera/camera-text.js';
import type { Camera, Size, View } from '../../../core/geometry/camera.js';
import {
  frameBox,
  translateCamera,
  UP_VECTORS,
  viewOf,
  type Framing,
} from '../../../core/geometry/camera/framing.js';
import { scale, subtract, type Vec3 } from '../../../core/geometry/vector.js';
import { CameraFlight } from './camera-flight.js';
import { emit } from '../events.js';
import type { FigureHost } from '../host.js';
import { Interned } from '../memo.js';
import type { SettingStore } from '../settings/setting-store.js';
import { attributeName } from '../settings/settings.js';

/** What the camera needs to know of an element's model. All of it is in the file's coordinates. */
export interface World {
  /** What the model's stored positions, and so all `View`s, are relative to. */
  origin: Vec3;
  /** What is framed when there is no `camera`. */
  box: Box;
  framing?: Omit<Framing, 'up'>;
  /** Takes the place of framing, as for a preset with a camera of its own. */
  camera?: Omit<Camera, 'up'>;
  /** All that may be drawn, if that reaches outside the box. */
  content?: Sphere;
}

/** A camera whose only state is one of the element's properties. */
export class CameraRig {
  /** The camera that the page asked for, which Reset returns to. */
  authored = '';
  /** The rig whose framing this one uses, while figures are linked. */
  leader: CameraRig | undefined;

  readonly #host: FigureHost;
  readonly #settings: SettingStore;
  readonly #views = new Interned<View>();
  #isDriving = false;
  #flight: CameraFlight | undefined;

  constructor(
    host: FigureHost,
    settings: SettingStore,
    readonly property: string,
    readonly world: (size: Size) => World | undefined,
  ) {
    this.#host = host;
    this.#settings = settings;
    settings.listen(({ name }) => {
      if (name !== property) return;
      this.#flight?.end();
      if (!this.#isDriving) this.authored = this.text;
    });
  }

  get text(): string {
    return this.#settings.values[this.property] as string;
  }

  /** In the file's coordinates. Undefined until there is a model. */
  camera(size: Size): Camera | undefined {
    const own = this.world(size);
    if (!own) return undefined;
    const { box, framing, camera } = this.leader?.world(size) ?? own;
    const placed = parseCamera(this.text) ?? camera;
    const { up } = this.#host;
    const settled = placed ? { ...placed, up: UP_VECTORS[up] } : frameBox(box, size, { ...framing, up });
    return this.#flight?.camera(settled) ?? settled;
  }

  /** Resolves when the camera is where its setting says. */
  get arrival(): Promise<void> | undefined {
    return this.#flight?.arrival;
  }

  /** Call before a change of settings. The function that it returns then eases the camera across. */
  planFlight(size: Size): () => void {
    const from = this.camera(size);
    return () => {
      this.#flight?.end();
      if (!from || formatCamera(from) === formatCamera(this.camera(size) ?? from)) return;
      this.#flight = new CameraFlight(from, () => this.#host.changed());
    };
  }

  /** Relative to the world's origin. It is the same object for as long as it has the same value. */
  view(size: Size): View | undefined {
    const world = this.world(size);
    if (!world) return undefined;
    const { center, radius } = world.content ?? sphereAround(world.box);
    const camera = translateCamera(this.camera(size)!, scale(world.origin, -1));
    return this.#views.of(viewOf(camera, size, { center: subtract(center, world.origin), radius }));
  }

  /** Sets the property without making it the author's choice. */
  drive(text: string): void {
    this.#isDriving = true;
    this.#settings.assign(this.property, text);
    this.#isDriving = false;
  }

  moveByUser(camera: Camera): void {
    const text = formatCamera(camera);
    if (text === this.text || !parseCamera(text)) return;
    this.drive(text);
    this.#announce(camera);
  }

  resetByUser(size: Size): void {
    this.drive(this.leader?.authored || this.authored);
    const camera = this.camera(size);
    if (camera) this.#announce(camera);
  }

  #announce({ eye, target, fov }: Camera): void {
    const camera = formatCamera({ eye, target, fov });
    emit(this.#host, 'cg-camera', { name: attributeName(this.property), camera, eye, target, fov });
  }
}
