import type { SettingStore } from '../figure/settings/setting-store.js';
import { attributeName, type SettingValue } from '../figure/settings/settings.js';

export type Values = Record<string, SettingValue>;

/** These name materials and places, or were chosen for one room's windows. */
const OF_ONE_SCENE = ['materials', 'inspect', 'lamps', 'sun', 'sky'];
/** These hold for scenes of one unit and one scale of light, as the presets are. */
const OF_ONE_SCALE = ['patchSize', 'elementSize', 'exposure'];

/** Who chose a source: the page, or the user among the presets or their own files. */
export type Chooser = 'page' | 'preset' | 'files';

/** A file brings settings, and what was set for one file ends with it. The page's own settings win for its own files. */
export class FileSettings {
  readonly #host: HTMLElement;
  readonly #settings: SettingStore;
  /** What each setting goes back to when the file on screen is replaced. */
  readonly #afterwards = new Map<string, SettingValue>();
  /** Those whose value came from the user or from a file. */
  readonly #notThePages = new Set<string>();

  constructor(host: HTMLElement, settings: SettingStore) {
    this.#host = host;
    this.#settings = settings;
    settings.listen(({ name }) => {
      this.#afterwards.delete(name);
      this.#notThePages.delete(name);
    });
  }

  /** Call after the assignment. */
  changedByUser(name: string): void {
    this.#notThePages.add(name);
    if (OF_ONE_SCENE.includes(name)) this.#afterwards.set(name, undefined);
  }

  /** The value that a setting will have once a file with these settings is shown. Undefined is its default. */
  valueWith(name: string, given: Values, chooser: Chooser): SettingValue {
    return this.#takes(name, given, chooser) ? given[name] : this.#valueWithoutFile(name, chooser);
  }

  adopt(given: Values, chooser: Chooser): void {
    for (const name of Object.keys(this.#settings.declared)) {
      const [isTaken, without] = [this.#takes(name, given, chooser), this.#valueWithoutFile(name, chooser)];
      if (!isTaken && without === this.#settings.values[name]) continue;
      this.#settings.assign(name, isTaken ? given[name] : without);
      if (!isTaken) continue;
      this.#afterwards.set(name, OF_ONE_SCENE.includes(name) ? undefined : without);
      this.#notThePages.add(name);
    }
  }

  /** The settings that are at their defaults, though the file would set them otherwise. A copied tag must state them. */
  overridden(given: Values): string[] {
    const { declared, values } = this.#settings;
    return Object.keys(declared).filter(
      (name) => values[name] === declared[name].default && (given[name] ?? values[name]) !== values[name],
    );
  }

  #takes(name: string, given: Values, chooser: Chooser): boolean {
    const { declared, values } = this.#settings;
    const isThePages =
      this.#host.hasAttribute(attributeName(name)) ||
      (values[name] !== declared[name].default && !this.#notThePages.has(name));
    return Object.hasOwn(given, name) && (chooser !== 'page' || !isThePages);
  }

  #valueWithoutFile(name: string, chooser: Chooser): SettingValue {
    const ends =
      (chooser !== 'page' && OF_ONE_SCENE.includes(name)) ||
      (chooser === 'files' && OF_ONE_SCALE.includes(name));
    if (ends) return undefined;
    return this.#afterwards.has(name) ? this.#afterwards.get(name) : this.#settings.values[name];
  }
}
