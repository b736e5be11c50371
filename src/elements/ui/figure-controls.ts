/** Which of a figure's settings get a control, in the panel and in the strip under the picture. */
import type { TemplateResult } from 'lit';
import type { SourceController } from '../figure/input-files/source.js';
import type { SettingStore } from '../figure/settings/setting-store.js';
import {
  attributeName,
  splitWords,
  withSlider,
  type Setting,
  type SettingValue,
} from '../figure/settings/settings.js';
import { settingControl } from './setting-control.js';

export interface ControlParts {
  settings: SettingStore;
  source: SourceController;
  changeSetting(name: string, value: SettingValue): void;
}

/** The ranges of sliders that depend on the model, by setting. */
export type SliderRanges = Record<string, [number, number]>;

const isAutomaticWhenAbsent = ({ default: absent, control }: Setting): boolean =>
  absent === undefined || (absent === '' && control.kind !== 'words');

/** Those that `controls` names come in its order, after any others. */
function controlsOf(
  { settings: { declared, values: given }, source: { choice }, changeSetting }: ControlParts,
  sliders: SliderRanges = {},
  isWanted: (setting: Setting, isNamed: boolean, values: SettingStore['values']) => boolean,
): TemplateResult[] {
  // `preset` shows the one that is the source, if any is.
  const values: typeof given = { ...given, preset: choice && 'preset' in choice ? choice.preset : undefined };
  const named = splitWords(values.controls as string);
  const place = (name: string): number => named.indexOf(attributeName(name));
  return Object.keys(declared)
    .filter((name) => isWanted(declared[name], place(name) >= 0, values))
    .sort((a, b) => place(a) - place(b))
    .map((name) => {
      const setting = withSlider(declared[name], sliders[name]);
      return settingControl(setting, values[name], (value) => changeSetting(name, value), {
        name: attributeName(name),
        isOffered: (option) => setting.offers?.(option, values) ?? true,
        // No preset is not an automatic one: it means that a file is shown.
        canBeAutomatic: name !== 'preset' && isAutomaticWhenAbsent(setting),
      });
    });
}

export const panelControls = (parts: ControlParts, sliders?: SliderRanges): TemplateResult[] =>
  controlsOf(parts, sliders, ({ panel = true }, _, values) =>
    typeof panel === 'function' ? panel(values) : panel,
  );

export const stripControls = (parts: ControlParts, sliders?: SliderRanges): TemplateResult[] =>
  controlsOf(parts, sliders, ({ hasTool }, isNamed) => isNamed && !hasTool);
