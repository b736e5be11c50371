import { action } from 'storybook/actions';
import { FIGURE_EVENTS } from '../src/elements/figure/events.js';
import type { Figure } from '../src/elements/figure/figure.js';
import {
  attributeName,
  splitWords,
  type Control,
  type Setting,
} from '../src/elements/figure/settings/settings.js';

type Args = Record<string, unknown>;

function storyControl(control: Control): object {
  switch (control.kind) {
    case 'number':
      return {
        control: { type: 'number', min: control.min, max: control.max, step: control.integer ? 1 : 0.1 },
      };
    case 'choice':
      return { control: 'select', options: control.options };
    case 'words':
      return { control: 'inline-check', options: control.options };
    default:
      return { control: { flag: 'boolean', color: 'color', text: 'text', url: 'text' }[control.kind] };
  }
}

/** Storybook's check boxes hold a list where the attribute holds words. */
const toArg = ({ control }: Setting, value: unknown): unknown =>
  control.kind === 'words' ? splitWords(String(value)) : value;

/**
 * What a stories file's default export needs besides its title: a control for every attribute, and an action
 * for every event. Args are named as attributes, and word lists are arrays: `{ 'pixel-size': 8, show: ['stats'] }`.
 */
export function figureMeta(tag: string): object {
  const { settings } = customElements.get(tag) as unknown as typeof Figure;
  const declared = Object.entries(settings).map(([name, setting]) => [attributeName(name), setting] as const);
  // One element per story, so that a control changes it as a page's script would.
  let shown: { id: string; figure: HTMLElement } | undefined;

  function figureFor(id: string): HTMLElement {
    if (shown?.id === id) return shown.figure;
    const figure = document.createElement(tag);
    figure.style.maxWidth = '760px';
    for (const name of Object.keys(FIGURE_EVENTS)) {
      figure.addEventListener(name, (event) => action(name)((event as CustomEvent).detail));
    }
    shown = { id, figure };
    return figure;
  }

  return {
    argTypes: Object.fromEntries(
      declared.map(([name, setting]) => [
        name,
        { description: setting.description, ...storyControl(setting.control) },
      ]),
    ),
    args: Object.fromEntries(declared.map(([name, setting]) => [name, toArg(setting, setting.default)])),
    render(args: Args, { id }: { id: string }): HTMLElement {
      const figure = figureFor(id);
      for (const [name, setting] of declared) {
        const value = args[name];
        const text = Array.isArray(value) ? value.join(' ') || 'none' : value === true ? '' : String(value);
        const isDefault = value === undefined || String(value) === String(toArg(setting, setting.default));
        if (isDefault) figure.removeAttribute(name);
        else if (figure.getAttribute(name) !== text) figure.setAttribute(name, text);
      }
      return figure;
    },
  };
}
