/**
 * A setting is declared once. Its attribute, property, parsing, panel control, story control,
 * reference entry and copied HTML all derive from that declaration.
 */
import { parseNumbers } from '../../../core/geometry/camera/camera-text.js';
import type { InputKind } from '../../../core/input-kind.js';

export type SettingValue = string | number | boolean | undefined;

export interface NumberControl {
  kind: 'number';
  min: number;
  max: number;
  integer: boolean;
  /** The part of the range that the slider covers. */
  slider: readonly [number, number];
  logarithmic: boolean;
}

export type Control =
  | NumberControl
  | { kind: 'choice' | 'words'; options: readonly string[] }
  | { kind: 'url'; holds: InputKind; builtIns: readonly string[] }
  | { kind: 'flag' | 'text' | 'color' };

export interface About {
  label: string;
  /** A sentence or two, for the tooltip and the reference. */
  description: string;
  /** Whether the settings panel offers it, perhaps depending on other settings. It does by default. */
  panel?: boolean | ((values: Record<string, SettingValue>) => boolean);
  /** A toolbar button sets it, so `controls` takes its name although the panel does not offer it. */
  hasTool?: boolean;
  /** Whether one of its options means anything beside the other settings. The controls leave out those that do not. */
  offers?(option: string, values: Record<string, SettingValue>): boolean;
}

export interface Setting<Value extends SettingValue = SettingValue> extends About {
  default: Value;
  control: Control;
  /** Completes the sentence "It accepts …". */
  accepts: string;
  /** Null if the text is not acceptable. */
  parse(text: string): Value | null;
}

export type Settings = Record<string, Setting>;

export type ValuesOf<S extends Settings> = { -readonly [Name in keyof S]: S[Name]['default'] };

/** A setting whose default is `undefined` is automatic when absent. */
type OrAutomatic<Value, Default> = undefined extends Default ? Value | undefined : Value;

export const attributeName = (property: string): string =>
  property.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export const splitWords = (list: string): string[] => list.split(/[\s,]+/).filter(Boolean);

/** Whether a word list such as `show` holds a word. */
export const hasWord = (list: string, word: string): boolean => splitWords(list).includes(word);

const listed = (options: readonly string[]): string => options.join(', ');

interface NumberOptions<Default> extends About, Partial<Omit<NumberControl, 'kind'>> {
  default: Default;
  min: number;
  max: number;
}

export function numberSetting<Default extends number | undefined>(
  options: NumberOptions<Default>,
): Setting<OrAutomatic<number, Default>> {
  const { min, max, integer = false, slider = [min, max], logarithmic = false } = options;
  return {
    ...options,
    default: options.default as OrAutomatic<number, Default>,
    control: { kind: 'number', min, max, integer, slider, logarithmic },
    accepts: `a ${integer ? 'whole ' : ''}number from ${min} to ${max}`,
    parse(text) {
      const value = Number(text);
      const isAccepted = value >= min && value <= max && (!integer || Number.isInteger(value));
      return isAccepted ? (value as OrAutomatic<number, Default>) : null;
    },
  };
}

/** A number setting with another range for its slider, if one is given. */
export const withSlider = (setting: Setting, slider?: [number, number]): Setting =>
  slider && setting.control.kind === 'number'
    ? { ...setting, control: { ...setting.control, slider } }
    : setting;

export function choiceSetting<const Option extends string, const Default extends string | undefined>(
  options: About & { options: readonly Option[]; default: Default & (NoInfer<Option> | undefined) },
): Setting<OrAutomatic<Option, Default>> {
  type Value = OrAutomatic<Option, Default>;
  return {
    ...options,
    default: options.default as Value,
    control: { kind: 'choice', options: options.options },
    accepts: `one of: ${listed(options.options)}`,
    parse: (text) => (options.options.find((option) => option === text.toLowerCase()) as Value) ?? null,
  };
}

/** Any of the options, separated by spaces, or `none`. Ask with `hasWord`. */
export function wordsSetting(
  options: About & { options: readonly string[]; default: string },
): Setting<string> {
  return {
    ...options,
    control: { kind: 'words', options: options.options },
    accepts: `none, or any of: ${listed(options.options)}`,
    parse(text) {
      const words = splitWords(text.toLowerCase());
      const isAccepted = words.join() === 'none' || words.every((word) => options.options.includes(word));
      return isAccepted ? words.join(' ') : null;
    },
  };
}

/** As in HTML, the attribute's presence means true. */
export function flagSetting(about: About): Setting<boolean> {
  return {
    ...about,
    default: false,
    control: { kind: 'flag' },
    accepts: 'present or absent',
    parse: () => true,
  };
}

export function textSetting(
  options: About & { default?: string; accepts?: string; isValid?: (text: string) => boolean },
): Setting<string> {
  return {
    default: '',
    accepts: 'any text',
    ...options,
    control: { kind: 'text' },
    parse: (text) => (options.isValid?.(text) === false ? null : text),
  };
}

/** A fixed handful of numbers, such as `sun="315 45"`. Read it with `parseNumbers`. */
export function numbersSetting(
  options: About & { default?: string; accepts: string; areValid: (numbers: number[]) => boolean },
): Setting<string> {
  return textSetting({
    ...options,
    isValid(text) {
      const numbers = parseNumbers(text);
      return numbers !== undefined && options.areValid(numbers);
    },
  });
}

/** A CSS colour. Read it with `parseColor`. */
export function colorSetting(options: About & { default?: string }): Setting<string> {
  const isValid = (text: string): boolean => CSS.supports('color', text);
  return { ...textSetting({ ...options, accepts: 'a CSS colour', isValid }), control: { kind: 'color' } };
}

/** A URL or the name of an inline child, unless it is one of `builtIns`. */
export function urlSetting(
  options: About & { holds: InputKind; default?: string; builtIns?: readonly string[] },
): Setting<string> {
  const { holds, builtIns = [] } = options;
  const accepts = builtIns.length > 0 ? `a URL, or one of: ${listed(builtIns)}` : 'a URL';
  return { panel: false, ...textSetting({ ...options, accepts }), control: { kind: 'url', holds, builtIns } };
}
