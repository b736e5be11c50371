import type { SettingValue } from '../../figure/settings/settings.js';
import type { ModeHost } from '../mode.js';

/** Besides the camera, those that shape what an editor plays and saves. */
const KEPT = ['duration', 'loop', 'motion', 'show', 'up'];

/** The settings that the user has changed, which are kept with their edits. The rest stay the page's to decide. */
export class UserSettings {
  readonly #host: ModeHost;
  readonly #names = new Set<string>();

  constructor(host: ModeHost, changed: () => void) {
    this.#host = host;
    host.element.addEventListener('cg-camera', changed);
    host.element.addEventListener('cg-change', ({ detail: { name } }) => {
      if (!KEPT.includes(name)) return;
      this.#names.add(name);
      changed();
    });
  }

  get values(): Record<string, SettingValue> {
    const { settings, rig } = this.#host;
    const own = Object.fromEntries([...this.#names].map((name) => [name, settings.values[name]]));
    return rig.text === rig.authored ? own : { ...own, camera: rig.text };
  }

  restore({ camera, ...others }: Record<string, SettingValue> = {}): void {
    const { settings, rig } = this.#host;
    if (camera) rig.drive(String(camera));
    for (const [name, value] of Object.entries(others)) {
      this.#names.add(name);
      settings.assign(name, value);
    }
  }
}
