import { css, type LitElement } from 'lit';
import { Footprints } from 'lucide';
import { pictureBox } from '../figure/host.js';
import type { Pipeline } from '../figure/stages/pipeline.js';
import type { Tool } from '../ui/toolbar.js';
import type { RoomLoader } from './room-loader.js';
import type { ShownRoom } from './room-view.js';
import { motionOf } from './walk-keys.js';
import type { Walker, WalkerParts } from './walker.js';

export const walkerStyles = css`
  .pad {
    position: absolute;
    right: 8px;
    bottom: 8px;
    display: grid;
    grid-template-columns: repeat(3, 34px);
    gap: 3px;
  }
  .pad .tool {
    grid-row: 2;
    width: 34px;
    height: 34px;
    background: color-mix(in srgb, var(--paper) 85%, transparent);
    touch-action: none;
    user-select: none;
  }
  .pad .tool:first-child {
    grid-area: 1 / 2;
  }
`;

interface NavigationParts extends Omit<WalkerParts, 'mesh'> {
  pipeline: Pipeline;
  loader: RoomLoader;
  shown(): ShownRoom | undefined;
  changeByUser(name: string, value: string): void;
}

type NavigationHost = LitElement & { navigation: string };

/** The choice between orbiting and walking. */
export class Navigation {
  readonly #host: NavigationHost;
  readonly #parts: NavigationParts;
  #walker: Walker | undefined;
  /** What the user did while the walker was being loaded, or the room surveyed. */
  readonly #waiting: (() => void)[] = [];

  constructor(host: NavigationHost, parts: NavigationParts) {
    this.#host = host;
    this.#parts = parts;
    parts.pipeline.add({
      inputs: () => {
        const loaded = parts.shown()?.loaded;
        return loaded && host.navigation === 'walk' ? [loaded] : undefined;
      },
      run: async ([loaded], context) => {
        const [{ Walker }] = await Promise.all([
          import('./walker.js'),
          parts.loader.surveyOf(loaded, context),
        ]);
        this.#walker ??= new Walker(host, { ...parts, mesh: () => parts.shown()!.room.solution.mesh });
        for (const action of this.#waiting.splice(0)) if (this.walker) action();
      },
    });
  }

  /** Undefined while orbiting, and until a walk can start. */
  get walker(): Walker | undefined {
    return this.#host.navigation === 'walk' && this.#parts.shown()?.loaded.survey ? this.#walker : undefined;
  }

  get tool(): Tool {
    const pressed = this.#host.navigation === 'walk';
    const run = (): void => {
      this.#parts.changeByUser('navigation', pressed ? 'orbit' : 'walk');
      // The keys that walk are the picture's.
      if (!pressed) pictureBox(this.#host)?.focus({ preventScroll: true });
    };
    return { name: 'walk', label: 'Walk inside the room', icon: Footprints, pressed, run };
  }

  /** After a switch between orbit and walk: a camera that suited the one does not suit the other. */
  startAfresh(): void {
    const { rig, size } = this.#parts;
    rig.authored = '';
    this.#waiting.length = 0;
    this.#whenReady(() => rig.resetByUser(size()));
  }

  handleKey(event: KeyboardEvent): boolean {
    const motion = this.#host.navigation === 'walk' && this.#parts.shown() && motionOf(event);
    if (motion) this.#whenReady(() => this.#walker!.take(motion));
    return !!motion;
  }

  #whenReady(action: () => void): void {
    if (this.#host.navigation !== 'walk' || this.walker) action();
    else this.#waiting.push(action);
  }
}
