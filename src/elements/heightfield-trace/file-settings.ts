import type { SettingStore } from '../figure/settings/setting-store.js';
import type { SettingValue } from '../figure/settings/settings.js';

/** Remembers what the page asked for, so that a setting that was made for one file can end with that file. */
export class FileSettings {
  readonly #settings: SettingStore;
  readonly #authored = new Map<string, SettingValue>();
  /** The setting whose next assignment is not the page's. */
  #notAuthored: string | undefined;

  constructor(settings: SettingStore) {
    this.#settings = settings;
    settings.listen(({ name, isGiven }) => {
      if (name === this.#notAuthored) this.#notAuthored = undefined;
      else this.#authored.set(name, isGiven ? settings.values[name] : undefined);
    });
  }

  /** `change` assigns a setting on the user's behalf. */
  forUser(name: string, change: () => void): void {
    this.#notAuthored = name;
    change();
  }

  clear(name: string): void {
    this.forUser(name, () => this.#settings.assign(name, undefined));
  }

  /** Back to what the page asked for, or else to `otherwise`. */
  restore(name: string, otherwise?: SettingValue): void {
    const value = this.#authored.get(name) ?? otherwise ?? this.#settings.declared[name].default;
    if (value !== this.#settings.values[name]) this.forUser(name, () => this.#settings.assign(name, value));
  }
}
