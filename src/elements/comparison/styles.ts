import { css } from 'lit';

export const comparisonStyles = css`
  /* Of a fixed height, so that choosing a finding does not resize the panes. */
  .comparison {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    grid-template-rows: minmax(0, 1fr);
    flex: none;
    gap: 8px;
    height: min(42cqh, 18.5em);
    padding: 8px;
    border-top: 1px solid var(--line);
    background: var(--paper);
    background-image: linear-gradient(var(--wash), var(--wash));
  }
  .comparison > div,
  .comparison .place > div {
    display: flex;
    flex-direction: column;
    gap: 6px;
    overflow: auto;
    scrollbar-width: thin;
  }
  /* An element's own card sizes its drawings by its container. */
  .comparison .place > div {
    flex: none;
    container-type: inline-size;
  }
  @container (min-width: 800px) {
    .comparison .place:has(> div + div) {
      display: contents;
    }
  }
  .comparison .click-hint {
    margin: auto;
    padding: 0 1.5em;
    text-align: center;
  }
  [part~='verdict'] {
    overflow-wrap: anywhere;
  }
  [part~='verdict'] p {
    margin: 0.4em 0;
  }
  [part~='verdict'][part~='wrong'] {
    border-inline-start: 3px solid var(--cg-error, #d9453d);
  }
  [part~='verdict'][part~='right'] {
    border-inline-start: 3px solid #29a861;
  }
  .findings {
    display: grid;
    gap: 4px;
    margin: 0.4em 0;
    padding: 0;
    list-style: none;
  }
  .findings button {
    width: 100%;
    padding: 0.4em 0.6em;
    border: 1px solid var(--line);
    font-size: 1.09em;
    text-align: start;
  }
  .findings [aria-pressed='true'] {
    border-color: var(--accent);
  }
  .given {
    display: grid;
    gap: 4px;
    padding: 0.5em 0 0.2em;
    border-top: 1px solid var(--line);
  }
  .both {
    width: 100%;
    margin: 0.2em 0;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  .both :is(th, td) {
    padding: 0.15em 0 0.15em 0.9em;
    border-bottom: 1px solid var(--line);
    text-align: end;
  }
  .both [scope='row'] {
    padding-inline-start: 0;
    font-weight: normal;
    text-align: start;
  }
  .about {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 0.4em 1.2em;
    margin-top: 0.4em;
  }
  .about .facts {
    flex: 1;
  }
  .about dd {
    white-space: nowrap;
  }
  .about figure {
    display: flex;
    flex: 1 1 13em;
    align-items: center;
    gap: 0.6em;
    margin: 0;
  }
  .about canvas {
    flex: none;
    width: 8em;
    image-rendering: pixelated;
  }
  /* A saved picture leaves out other cards' inputs, but these say what was checked. */
  .band .given [type='text'] {
    display: block;
  }
  /* Paper cannot scroll, so the figure grows to hold all the findings. */
  @media print {
    :host {
      height: auto !important;
      aspect-ratio: auto !important;
    }
    .figure {
      position: relative;
    }
    .body:has(.comparison) {
      height: auto;
      aspect-ratio: auto;
      container-type: inline-size;
    }
    .body:has(.comparison) .viewport {
      width: 100%;
      aspect-ratio: var(--aspect);
    }
    .comparison {
      height: auto;
    }
    .place:has(.click-hint) {
      display: none !important;
    }
  }
`;
