import type { PropertyDeclarations } from 'lit';
import { FigureError } from '../../../core/errors.js';
import { attributeName, type Settings, type SettingValue } from './settings.js';

/** Lit only routes attributes to properties; the accessors, and all parsing, are ours. */
export const litProperties = (settings: Settings): PropertyDeclarations =>
  Object.fromEntries(
    Object.entries(settings).map(([name, { control }]) => [
      name,
      { attribute: attributeName(name), type: control.kind === 'flag' ? Boolean : String, noAccessor: true },
    ]),
  );

/** Gives an element's class a property for each setting, whose value is kept in the element's `settings`. */
export function defineAccessors(prototype: object, settings: Settings): void {
  for (const name of Object.keys(settings)) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: { settings: SettingStore }) {
        return this.settings.values[name];
      },
      set(this: { settings: SettingStore }, value: unknown) {
        this.settings.assign(name, value);
      },
    });
  }
}

interface Assignment {
  name: string;
  previous: SettingValue;
  /** False if the setting was cleared, which also leaves the default. */
  isGiven: boolean;
  /** Set if the value was not acceptable. The setting then has its default. */
  error?: FigureError;
}

/** One element's current settings. They are always valid. */
export class SettingStore {
  readonly values: Record<string, SettingValue>;
  readonly #listeners: ((assignment: Assignment) => void)[] = [];

  constructor(readonly declared: Settings) {
    this.values = Object.fromEntries(
      Object.entries(declared).map(([name, setting]) => [name, setting.default]),
    );
  }

  /** Hears every assignment, even of the value that a setting already has. */
  listen(listener: (assignment: Assignment) => void): void {
    this.#listeners.push(listener);
  }

  assign(name: string, given: unknown): void {
    const previous = this.values[name];
    const parsed = this.#parse(name, given);
    this.values[name] = parsed === null ? this.declared[name].default : parsed;
    const error = parsed === null ? this.complaint(name, given) : undefined;
    for (const listener of this.#listeners)
      listener({ name, previous, isGiven: (given ?? '') !== '', error });
  }

  accepts(name: string, given: unknown): boolean {
    return this.#parse(name, given) !== null;
  }

  /** Whether assigning this would leave the setting as it is. */
  alreadyHas(name: string, given: unknown): boolean {
    return Object.is(this.#parse(name, given), this.values[name]);
  }

  complaint(name: string, given: unknown): FigureError {
    // A value may be a whole file, as a data URL.
    const shown = String(given).slice(0, 80);
    const message = `${attributeName(name)}="${shown}" is not valid. It accepts ${this.declared[name].accepts}.`;
    return new FigureError('attribute', message);
  }

  #parse(name: string, given: unknown): SettingValue | null {
    const setting = this.declared[name];
    // Frameworks pass a bare attribute as the empty string.
    if (setting.control.kind === 'flag') return given === '' || Boolean(given);
    const text = (Array.isArray(given) ? given.join(' ') : String(given ?? '')).trim();
    return text ? setting.parse(text) : setting.default;
  }
}
