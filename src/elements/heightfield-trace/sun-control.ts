import { nothing } from 'lit';
import type { Camera } from '../../core/geometry/camera.js';
import { centerOf } from '../../core/geometry/globe-lattice.js';
import {
  DEFAULT_SUN,
  parseSun,
  placeSun,
  type LocalTime,
  type SunPosition,
} from '../../core/heightfield/scene/sun.js';
import type { Drag, Pointer } from '../figure/interaction/input.js';
import { compass, dragSun } from './compass.js';
import type { TraceHost } from './host.js';
import type { TerrainInput } from './terrain-input.js';
import { someTimeAt, timeControls } from './time-controls.js';

/** Where the sun stands, and the ways to move it. */
export class SunControl {
  readonly #host: TraceHost;
  readonly #terrain: TerrainInput;
  readonly #move: (text: string) => void;
  /** The date and the zone outlast a drag of the compass. */
  #lastTime: LocalTime | undefined;

  constructor(host: TraceHost, terrain: TerrainInput, changeByUser: (text: string) => void) {
    this.#host = host;
    this.#terrain = terrain;
    this.#move = (text) => text !== host.values.sun && changeByUser(text);
    // This only reports a time that the terrain has no place for.
    let earlierText: string | undefined;
    host.stage({
      inputs: () => terrain.model && [terrain.model.reading.place, host.values.sun],
      run: ([{ globe }, text]) => {
        // A time that was set for an earlier terrain is no fault of the file that the user has now opened.
        const isLeftOver = host.source.byUser && text === earlierText;
        earlierText = text;
        if (!isLeftOver) placeSun(parseSun(text)!, globe);
      },
    });
  }

  /** The setting as it is in use: a time that the terrain has no place for gives the default sun. */
  get text(): string {
    const [{ sun }, globe] = [this.#host.values, this.#terrain.model?.reading.place.globe];
    return globe && !('directions' in globe) && 'date' in parseSun(sun)! ? DEFAULT_SUN.join(' ') : sun;
  }

  /** Undefined until there is a terrain. */
  get position(): SunPosition | undefined {
    const { model } = this.#terrain;
    return model && placeSun(parseSun(this.text)!, model.reading.place.globe, model.grid?.cellSize);
  }

  compass(camera: Camera): unknown {
    return compass(camera, this.position!.onGrid, this.#move);
  }

  drag(start: Pointer): Drag | undefined {
    const [{ position }, { sun }] = [this, this.#host.values];
    return (
      position && {
        move: dragSun(start, position.onGrid, this.#move),
        end: ({ cancelled }) => cancelled && this.#move(sun),
      }
    );
  }

  /** Only a terrain with a place on Earth has a time of day. */
  timeControls(): unknown {
    const globe = this.#terrain.model?.reading.place.globe;
    if (!globe || !('directions' in globe)) return nothing;
    const sun = parseSun(this.#host.values.sun)!;
    if ('date' in sun) this.#lastTime = sun;
    return timeControls(this.#lastTime ?? someTimeAt(centerOf(globe)[0]), 'date' in sun, this.#move);
  }
}
