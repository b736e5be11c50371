import { css, html, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { attributeName } from '../figure/settings/settings.js';
import { FigureTag, problemStyles } from './figure-tag.js';
import { formatValue } from './format-value.js';
import type { TagHost } from './tag-host.js';

const MOST_DIGITS = 17;

const fieldOf = (object: unknown, path: string[]): unknown =>
  path.reduce((outer, key) => (Object.hasOwn(Object(outer), key) ? Object(outer)[key] : undefined), object);

/** Shows one of the figure's settings or statistics, or a fact of its last pick, and keeps it up to date. */
export class CgValue extends FigureTag {
  static override properties: PropertyDeclarations = {
    name: {},
    digits: {},
    percent: { type: Boolean },
    printed: { state: true },
  };
  static override styles = [
    problemStyles,
    css`
      :host {
        font-variant-numeric: tabular-nums;
      }
      @media screen {
        .printed {
          display: none;
        }
      }
      @media print {
        .printed + slot {
          display: none;
        }
      }
    `,
  ];

  /** A setting's attribute, `stats.FIELD` or `pick.FIELD`. */
  declare name: string | null | undefined;
  /** How many significant digits to show. */
  declare digits: string | null | undefined;
  /** Show a share of 1 as a percentage. */
  declare percent: boolean | undefined;
  /** @internal On paper, a value inside a step is that step's. */
  declare printed: string | undefined;

  /** @internal */
  override figureUpdated(): void {
    const { host } = this;
    if (!host || this.fault(host)) return;
    const text = formatValue(this.#read(host), Number(this.digits) || undefined, this.percent);
    // In the page's own tree, the text is found by searches, copied with its sentence and read into labels.
    if (text !== this.textContent) this.textContent = text;
  }

  protected fault(host: TagHost): string | undefined {
    const digits = Number(this.digits ?? 1);
    if (!(Number.isInteger(digits) && digits >= 1 && digits <= MOST_DIGITS))
      return `digits="${this.digits}" is not valid. It accepts a whole number from 1 to ${MOST_DIGITS}.`;
    if (/^(stats|pick)\../.test(this.name ?? '') || this.#setting(host)) return undefined;
    return `name="${this.name ?? ''}" is not valid. It accepts a setting of <${host.figure.localName}>, stats.FIELD or pick.FIELD.`;
  }

  protected override updated(): void {
    super.updated();
    this.figureUpdated();
  }

  protected override render(): TemplateResult {
    const printed = this.printed === undefined ? nothing : html`<span class="printed">${this.printed}</span>`;
    return html`${printed}<slot></slot>${this.renderProblem()}`;
  }

  #setting({ parts }: TagHost): string | undefined {
    return Object.keys(parts.settings.declared).find((name) =>
      [name, attributeName(name)].includes(this.name!),
    );
  }

  #read(host: TagHost): unknown {
    const [group, ...path] = this.name!.split('.');
    if (group === 'pick') return fieldOf(host.pick, path);
    if (group === 'stats') return host.parts.isPainted() ? fieldOf(host.figure.stats, path) : undefined;
    return host.parts.settings.values[this.#setting(host)!] ?? 'automatic';
  }
}
