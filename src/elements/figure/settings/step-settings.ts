import type { CameraRig } from '../camera/camera-rig.js';
import type { FigureHost } from '../host.js';
import type { SettingStore } from './setting-store.js';
import { attributeName, type SettingValue } from './settings.js';
import type { SourceController } from '../input-files/source.js';

export interface StepParts {
  settings: SettingStore;
  source: SourceController;
  rigs(): CameraRig[];
  /** Runs a change of settings, and eases the cameras to where it leaves them. */
  easeThrough(change: () => void): void;
}

/** Gives a figure the settings of one of its steps, laid over its own. */
export class StepSettings {
  readonly #host: FigureHost;
  readonly #parts: StepParts;
  /** The page's settings that came as properties, which is how frameworks pass many. */
  #properties: Record<string, SettingValue> | undefined;
  /** Those that a step has set, even if it has been changed or removed since. */
  readonly #stepped = new Set<string>();

  constructor(host: FigureHost, parts: StepParts) {
    this.#host = host;
    this.#parts = parts;
    host.addController({ hostUpdate: () => void this.#ownProperties() });
  }

  /** The figure's settings before any step or user changed them, by property name. */
  own(name: string): SettingValue {
    return this.#stated(this.#host, name) ?? this.#ownProperties()[name];
  }

  /** With no step, the figure's own. Settings that none of `steps` holds stay as the user left them. */
  show(step: Element | undefined, steps: Element[]): void {
    const { settings, source, rigs, easeThrough } = this.#parts;
    const names = Object.keys(settings.declared);
    for (const name of names)
      if (steps.some((each) => this.#stated(each, name) !== undefined)) this.#stepped.add(name);
    const wanted = Object.fromEntries(
      names
        .filter((name) => this.#stepped.has(name))
        .map((name) => [name, this.#stated(step, name) ?? this.own(name)]),
    );
    if ('src' in wanted || 'preset' in wanted) Object.assign(wanted, this.#sourceOf(step));

    easeThrough(() => {
      for (const name of names.filter((each) => each in wanted)) {
        const rig = rigs().find(({ property }) => property === name);
        const isInput = name === 'preset' || settings.declared[name].control.kind === 'url';
        // The page's cameras are not meant for the user's model.
        if ((rig && source.byUser) || (isInput && source.hasUserFiles)) continue;
        if (rig || !settings.alreadyHas(name, wanted[name])) settings.assign(name, wanted[name]);
      }
    });
  }

  /** Only one of the two is set, since whichever changed last would otherwise win. */
  #sourceOf(step: Element | undefined): { src: SettingValue; preset: SettingValue } {
    const [src, preset] = ['src', 'preset'].map((name) => this.#stated(step, name));
    if (src || preset) return { src, preset: src ? undefined : preset };
    return { src: this.own('src'), preset: this.own('src') ? undefined : this.own('preset') };
  }

  #stated(element: Element | undefined, name: string): string | undefined {
    return element?.getAttribute(attributeName(name)) ?? undefined;
  }

  #ownProperties(): Record<string, SettingValue> {
    const { values } = this.#parts.settings;
    return (this.#properties ??= Object.fromEntries(
      Object.entries(values).filter(([name]) => this.#stated(this.#host, name) === undefined),
    ));
  }
}
