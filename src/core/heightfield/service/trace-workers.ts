/** Shares the strips of a picture among workers, each of which holds its own copy of all that is to be traced. */
import type { Handle } from '../../threads/handle.js';
import type { Workers } from '../../threads/pool.js';
import { BACKGROUND_SLICES } from '../../threads/slice-scheduler.js';
import type { Drape } from '../map/drape.js';
import type { OverlayIndex } from '../map/overlay-index.js';
import type { Overlay } from '../map/place-overlay.js';
import type { PreparedTerrain } from '../prepared-terrain.js';
import type { Film } from '../render/film.js';
import type { RenderSettings } from '../render/render-settings.js';
import type { PreparedScene, Scene } from '../scene/scene.js';
import type { Terrain } from '../terrain.js';
import type { TraceService } from './trace-service.js';

/** One thing as each of the workers holds it, in their order. A copy is made when it is first needed. */
export type Copies<Value> = Handle<Value>[];

/** All that one picture depends on. */
export interface RenderInput {
  terrain: Copies<PreparedTerrain>;
  scene: Copies<PreparedScene>;
  drape?: Copies<Drape>;
  overlay?: Copies<OverlayIndex>;
  settings: RenderSettings;
}

export interface RenderOptions {
  signal?: AbortSignal;
  /** Otherwise each pass waits for the earlier passes of all the pictures in its worker. */
  isUrgent?: boolean;
  /** Asked before each strip. */
  goesOn?(): boolean;
  onStrip?(fraction: number): void;
}

/** The workers' copies of a grid take no more than about half a gigabyte together. */
const MOST_SAMPLES = 2 ** 27;

export const workersFor = (terrain: Terrain): number =>
  'grid' in terrain ? Math.max(1, Math.floor(MOST_SAMPLES / terrain.grid.heights.length)) : Infinity;

export class TraceWorkers {
  readonly #services: Handle<TraceService>[];

  constructor(workers: Workers<TraceService>) {
    this.#services = workers.several();
  }

  get first(): Handle<TraceService> {
    return this.#services[0];
  }

  /** As many workers share a picture as there are copies of its terrain. */
  holdTerrain(lifetime: AbortSignal, terrain: Terrain, count = workersFor(terrain)): Copies<PreparedTerrain> {
    return this.#services.slice(0, count).map((service) => service.hold(lifetime, 'prepareTerrain', terrain));
  }

  holdScene(lifetime: AbortSignal, scene: Scene): Copies<PreparedScene> {
    return this.#services.map((service) => service.hold(lifetime, 'prepareScene', scene));
  }

  holdDrape(lifetime: AbortSignal, drape: Drape): Copies<Drape> {
    return this.#services.map((service) => service.hold(lifetime, 'prepareDrape', drape));
  }

  holdOverlay(
    lifetime: AbortSignal,
    overlay: Overlay,
    terrain: Copies<PreparedTerrain>,
  ): Copies<OverlayIndex> {
    return terrain.map((copy, index) =>
      this.#services[index].hold(lifetime, 'prepareOverlay', overlay, copy),
    );
  }

  /** Adds to the film the strips that it lacks for `passes` passes. */
  async render(
    input: RenderInput,
    film: Film,
    passes: number,
    { signal, isUrgent, goesOn, onStrip }: RenderOptions = {},
  ): Promise<void> {
    const { terrain, scene, drape, overlay, settings } = input;
    const lifetime = new AbortController();
    const shaders = terrain.map((copy, index) =>
      this.#services[index].hold(
        lifetime.signal,
        'shader',
        copy,
        scene[index],
        settings,
        drape?.[index],
        overlay?.[index],
      ),
    );
    const requests = film.missing(passes);
    let [started, done, hasFailed] = [0, 0, false];
    // A lane is a loop that asks for one strip after another. Each worker serves several, so it never waits for its next.
    const lanes = Array.from({ length: BACKGROUND_SLICES * shaders.length }, async (_, lane) => {
      while (started < requests.length && !hasFailed && goesOn?.() !== false) {
        const request = requests[started++];
        const strip = shaders[lane % shaders.length].run(
          { signal, priority: isUrgent ? 0 : 1 + request.pass },
          'renderStrip',
          request,
        );
        strip.catch(() => (hasFailed = true));
        film.add(request, await strip);
        onStrip?.(++done / requests.length);
      }
    });
    // All must have ended before a failure is passed on, or a late strip could be added twice.
    await Promise.allSettled(lanes);
    lifetime.abort();
    await Promise.all(lanes);
  }
}
