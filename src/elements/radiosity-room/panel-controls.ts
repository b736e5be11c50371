// The rows that materials and lamps have in common.
import { html, nothing, type TemplateResult } from 'lit';
import { scale } from '../../core/geometry/vector.js';
import { MAX_EMISSION, type Rgb } from '../../core/radiosity/scene/scene.js';
import { fromSrgb, toSrgb } from '../../core/srgb.js';
import { parseColor, toHexColor } from '../figure/drawing/color.js';
import { colorSetting, numberSetting } from '../figure/settings/settings.js';
import { settingControl } from '../ui/setting-control.js';
import { toolButton, type Tool } from '../ui/toolbar.js';

export const roundedColor = (color: number[]): Rgb =>
  color.slice(0, 3).map((value) => Number(value.toPrecision(3))) as Rgb;

/** Colour inputs speak sRGB, and materials are linear. */
export const colorControl = (
  label: string,
  description: string,
  color: Rgb,
  change: (color: Rgb) => void,
): TemplateResult =>
  settingControl(colorSetting({ label, description }), toHexColor(color.map(toSrgb)), (text) =>
    change(roundedColor(parseColor(text as string).map(fromSrgb))),
  );

export const withButton = (control: TemplateResult, button?: Tool): TemplateResult =>
  html`<div class="with-button">${control}${button ? toolButton(button) : nothing}</div>`;

/** A colour and a power. `usual` is the light as it first was: one that is off, or black, comes back like that. */
export function lightControls(
  name: string,
  light: Rgb,
  usual: Rgb,
  change: (light: Rgb) => void,
  button?: Tool,
): TemplateResult[] {
  const [power, usualPower] = [Math.max(...light), Math.max(...usual)];
  const tint = power > 0 ? scale(light, 1 / power) : scale(usual, 1 / usualPower);
  const slider = numberSetting({
    label: `${name} power`,
    description: `The strength of ${name} in its strongest channel.`,
    default: usualPower,
    min: 0,
    max: MAX_EMISSION,
    slider: [0, Math.min(MAX_EMISSION, 4 * usualPower)],
  });
  const recolor = (color: Rgb): void =>
    change(roundedColor(scale(color, (power || usualPower) / (Math.max(...color) || 1))));
  return [
    withButton(colorControl(`${name} light`, `The colour that ${name} emits.`, tint, recolor), button),
    settingControl(slider, power, (value) => change(roundedColor(scale(tint, value as number)))),
  ];
}
