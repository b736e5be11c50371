import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { Undo2 } from 'lucide';
import { clamp } from '../../core/geometry/vector.js';
import { parseColor, toHexColor } from '../figure/drawing/color.js';
import {
  splitWords,
  type NumberControl,
  type Setting,
  type SettingValue,
} from '../figure/settings/settings.js';
import { textBox } from './text-box.js';
import { toolButton } from './toolbar.js';

type Change = (value: SettingValue) => void;

/** More are finer under the pointer, and slower to cross with the arrow keys. */
const SLIDER_STEPS = 200;

const inputOf = (event: Event): HTMLInputElement => event.target as HTMLInputElement;

export interface ControlOptions {
  /** The attribute's name, where the value is one. */
  name?: string;
  /** Whether one of a choice's or a word list's options means anything now. */
  isOffered?(option: string): boolean;
  /** The figure decides the value when it is absent, and the user can hand it back. */
  canBeAutomatic?: boolean;
}

/** A labelled control for any setting. An element may also use it for values that are not attributes. */
export function settingControl(
  setting: Setting,
  value: SettingValue,
  change: Change,
  options: ControlOptions = {},
): TemplateResult {
  const hasButton = options.canBeAutomatic && setting.control.kind !== 'choice';
  const toAutomatic = {
    name: 'automatic',
    label: `Make ${setting.label} automatic`,
    icon: Undo2,
    run: () => change(undefined),
    disabled: value === setting.default,
  };
  return html`<div class="field" data-setting=${options.name ?? nothing} title=${setting.description}>
    <span class="label" aria-hidden="true">${setting.label}</span>
    <span class="inputs"
      >${inputsFor(setting, value, change, options)}${hasButton ? toolButton(toAutomatic) : nothing}</span
    >
  </div>`;
}

function inputsFor(
  setting: Setting,
  value: SettingValue,
  change: Change,
  { isOffered = () => true, canBeAutomatic }: ControlOptions,
): TemplateResult {
  const { control, label } = setting;
  switch (control.kind) {
    case 'number':
      return html`${slider(label, control, typeof value === 'number' ? value : undefined, change)}${typedInput(setting, value, change)}`;
    case 'choice':
      return html`<select
        aria-label=${label}
        @change=${(event: Event) => change(inputOf(event).value || undefined)}
      >
        ${
          canBeAutomatic || value === undefined
            ? html`<option value="" .selected=${live(value === undefined)}>
                ${canBeAutomatic ? 'automatic' : '–'}
              </option>`
            : nothing
        }
        ${control.options
          .filter((option) => option === value || isOffered(option))
          .map((option) => html`<option .selected=${live(option === value)}>${option}</option>`)}
      </select>`;
    case 'words':
      return wordChips(setting, control.options, value as string, change, isOffered);
    case 'flag':
      return html`<input
        type="checkbox"
        aria-label=${label}
        .checked=${live(value as boolean)}
        @change=${(event: Event) => change(inputOf(event).checked)}
      />`;
    case 'color':
      return html`<input
        type="color"
        aria-label=${label}
        .value=${live(toHexColor(parseColor((value as string) || 'gray')))}
        @input=${(event: Event) => change(inputOf(event).value)}
      />`;
    default:
      return typedInput(setting, value, change);
  }
}

function slider(
  label: string,
  control: NumberControl,
  value: number | undefined,
  change: Change,
): TemplateResult {
  const { slider: range, logarithmic, integer } = control;
  const [low, high] = logarithmic ? range.map(Math.log) : range;
  // Whole numbers get a notch each, or an arrow key might not reach the next one.
  const steps = integer && !logarithmic ? high - low : SLIDER_STEPS;
  // Clamped here and not by the input, so that Lit sets it again when the range grows.
  const notchOf = (number: number): number =>
    Math.round(steps * clamp(((logarithmic ? Math.log(number) : number) - low) / (high - low), 0, 1));
  const valueAt = (notch: number): number => {
    const position = low + ((high - low) * notch) / steps;
    const exact = logarithmic ? Math.exp(position) : position;
    return integer ? Math.round(exact) : Number(exact.toPrecision(3));
  };
  return html`<input
    type="range"
    max=${steps}
    aria-label=${label}
    aria-valuetext=${value ?? 'automatic'}
    class=${value === undefined ? 'automatic' : ''}
    .value=${String(value === undefined ? 0 : notchOf(value))}
    @input=${(event: Event) => change(valueAt(inputOf(event).valueAsNumber))}
  />`;
}

function typedInput(setting: Setting, value: SettingValue, change: Change): TemplateResult {
  const isNumber = setting.control.kind === 'number';
  return textBox({
    label: isNumber ? `${setting.label}, typed` : setting.label,
    text: String(
      typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : (value ?? ''),
    ),
    kind: isNumber ? 'number' : 'text',
    placeholder: String(setting.default ?? '') || 'auto',
    accepts: setting.accepts,
    parse: (text) => (text ? setting.parse(text) : setting.default),
    change,
  });
}

function wordChips(
  setting: Setting,
  options: readonly string[],
  value: string,
  change: Change,
  isOffered: (option: string) => boolean,
): TemplateResult {
  const chosen = splitWords(value);
  const toggle = (word: string): void => {
    const words = options.filter((option) => chosen.includes(option) !== (option === word));
    change(words.join(' ') || (setting.default ? 'none' : ''));
  };
  return html`<span class="chips" role="group" aria-label=${setting.label}>
    ${options
      .filter(isOffered)
      .map(
        (word) =>
          html`<button
            type="button"
            class="chip"
            aria-pressed=${chosen.includes(word)}
            @click=${() => toggle(word)}
          >
            ${word}
          </button>`,
      )}
  </span>`;
}
