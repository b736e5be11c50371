import type { UpAxis } from '../../../core/geometry/camera/framing.js';
import type { CameraRig } from './camera-rig.js';
import type { SettingStore } from '../settings/setting-store.js';

/** Sets `up` to what the model asks for, unless the page has set it, or has placed the camera for the usual axis. */
export class AutomaticUp {
  readonly #settings: SettingStore;
  readonly #rig: CameraRig;
  /** The page or the user has set `up`, if only to its default. */
  #isGiven = false;
  #wanted: UpAxis | undefined;
  #isAssigning = false;

  constructor(settings: SettingStore, rig: CameraRig) {
    this.#settings = settings;
    this.#rig = rig;
    settings.listen(({ name, isGiven }) => {
      if (this.#isAssigning) return;
      if (name === 'up') this.#isGiven = isGiven;
      if (name === 'up' || name === 'camera') this.follow(this.#wanted);
    });
  }

  /** `wanted` is undefined for a model that does not say which way is up. */
  follow(wanted: UpAxis | undefined): void {
    this.#wanted = wanted;
    if (this.#isGiven) return;
    this.#isAssigning = true;
    this.#settings.assign('up', this.#rig.authored ? undefined : wanted);
    this.#isAssigning = false;
  }
}
