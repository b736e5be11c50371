import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { shown, type Finding } from '../../core/checking/verdict.js';
import type { Inspection, Row, Summary } from '../../workers/compare/comparer.js';
import { card } from '../ui/card.js';
import { factList } from '../ui/facts.js';

interface VerdictActions {
  /** The finding that is inspected. */
  selected: Finding | undefined;
  /** Counted from 1. Undefined goes back to the whole result. */
  select(finding: number | undefined): void;
  close?(): void;
  /** Controls for what the checked program was given. */
  given: TemplateResult[];
}

export function verdictCard(
  { name, verdict }: Summary,
  { selected, select, close, given }: VerdictActions,
): TemplateResult {
  const findings = verdict.findings.map(
    (finding, at) =>
      html`<li>
        <button
          type="button"
          part="finding"
          aria-pressed=${finding === selected}
          @click=${() => select(finding === selected ? undefined : at + 1)}
        >
          ${finding.message}
          ${finding.where.line ? html`<small>Look at line ${finding.where.line}.</small>` : nothing}
        </button>
      </li>`,
  );
  const content = html`${
    findings.length > 0
      ? html`<ol class="findings">
          ${findings}
        </ol>`
      : nothing
  }
  ${verdict.assumptions.length > 0 ? html`<p><small>Assumed: ${verdict.assumptions.join(' ')}</small></p>` : nothing}
  ${given.length > 0 ? html`<div class="given" role="group" aria-label="What your program was given">${given}</div>` : nothing}`;
  return card(content, {
    title: `${name} is ${verdict.ok ? 'right' : 'wrong'}`,
    close,
    part: `verdict ${verdict.ok ? 'right' : 'wrong'}`,
  });
}

const cellText = (value: Row['yours']): string =>
  typeof value === 'string'
    ? value
    : value.map((number) => (Number.isInteger(number) ? number : shown(number))).join(', ');

function captioned({ image, caption }: Required<Inspection>['illustration']): TemplateResult {
  const { width, height, data } = image;
  const canvas = Object.assign(document.createElement('canvas'), {
    width,
    height,
    role: 'img',
    ariaLabel: caption,
  });
  canvas.getContext('2d')!.putImageData(new ImageData(Uint8ClampedArray.from(data), width, height), 0, 0);
  return html`<figure>
    ${canvas}
    <figcaption><small>${caption}</small></figcaption>
  </figure>`;
}

/** A finding's own numbers come first, unless the place's rows have them already. */
function rowsOf(rows: Row[], values: Finding['values']): Row[] {
  const lists = (side: 'yours' | 'ours'): boolean =>
    `, ${rows.map((row) => cellText(row[side])).join(', ')},`.includes(`, ${cellText(values![side])},`);
  return values && !(lists('yours') && lists('ours')) ? [values, ...rows] : rows;
}

export function inspectionCard(
  { title, rows, facts, illustration }: Inspection,
  values: Finding['values'],
  close: () => void,
): TemplateResult {
  const body = rowsOf(rows, values).map(
    ({ name, yours, ours }) =>
      html`<tr>
        <th scope="row">${name}</th>
        <td>${cellText(yours)}</td>
        <td>${cellText(ours)}</td>
      </tr>`,
  );
  const content = html`<table class="both">
      <thead>
        <tr>
          <td></td>
          <th scope="col">Yours</th>
          <th scope="col">Ours</th>
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
    <div class="about">
      ${illustration ? guard([illustration], () => captioned(illustration)) : nothing}${facts ? factList(facts) : nothing}
    </div>`;
  return card(content, { title, close, part: 'inspection' });
}
