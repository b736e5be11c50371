import { css, type CSSResult } from 'lit';
import { cardStyles } from './card-styles.js';
import { controlStyles } from './control-styles.js';
import { labelStyles } from './labels.js';

const layout = css`
  :host {
    display: block;
    position: relative;
    box-sizing: border-box;
    aspect-ratio: 4 / 3;
    max-width: 100%;
    min-width: 0;
    /* Gives a width inside a flex row or a table, where a block has none. */
    contain: inline-size;
    contain-intrinsic-inline-size: 480px;
    border-radius: var(--cg-radius, 6px);
    break-inside: avoid;
    --accent: var(--cg-accent, #2f74d6);
    --paper: var(--cg-surface, Canvas);
  }
  /* Light text means a dark page, however the page came to be dark. */
  @supports (color: oklch(from currentColor l 0 0)) {
    :host {
      --paper: var(--cg-surface, oklch(from currentColor clamp(0.24, (0.66 - l) * 1000, 1) 0 0 / 1));
    }
  }
  :host([hidden]) {
    display: none;
  }
  * {
    box-sizing: border-box;
  }
  .figure {
    --line: color-mix(in srgb, currentColor 18%, transparent);
    --wash: color-mix(in srgb, currentColor 8%, transparent);
    position: absolute;
    inset: 0;
    overflow: hidden;
    overflow: clip;
    border-radius: inherit;
    font: var(--cg-font-size, 12px) / 1.35 var(--cg-font, system-ui, sans-serif);
    letter-spacing: normal;
    text-align: start;
    text-indent: 0;
    text-shadow: none;
    text-transform: none;
    white-space: normal;
    print-color-adjust: exact;
  }
  .body {
    display: flex;
    flex-direction: column;
    height: 100%;
    container-type: size;
    background-color: var(--cg-background, color-mix(in srgb, currentColor 4%, var(--paper)));
  }
  .main {
    position: relative;
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr) auto;
    min-height: 0;
  }
  .viewport {
    position: relative;
    grid-area: 1 / 1;
  }
  .picture,
  .picture canvas,
  .poster,
  .overlay {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .picture {
    outline: none;
    cursor: var(--cursor, grab);
    touch-action: pan-y;
    user-select: none;
  }
  .picture canvas,
  .poster {
    object-fit: contain;
    pointer-events: none;
  }
  :host(:focus-within) .picture {
    touch-action: none;
  }
  .overlay {
    overflow: hidden;
    pointer-events: none;
  }
  .picture:focus-visible ~ .overlay,
  .drop-target .overlay {
    box-shadow: inset 0 0 0 2px var(--accent);
    border-radius: var(--cg-radius, 6px);
  }
  .drop-target .overlay {
    background: color-mix(in srgb, var(--accent) 12%, transparent);
  }
  .alt {
    position: absolute;
    inset: 40px 10%;
    display: grid;
    place-content: center;
    margin: 0;
    font-size: 1.17em;
    text-align: center;
    pointer-events: none;
  }
  .unprinted {
    display: none;
  }
  .top,
  .bottom {
    position: absolute;
    inset: 8px;
    display: flex;
    flex-direction: column;
    gap: 6px;
    pointer-events: none;
  }
  .top {
    z-index: 1;
    align-items: flex-end;
  }
  .bottom {
    top: calc(2.2em + 18px);
    align-items: flex-start;
    justify-content: flex-end;
  }
  .sheet {
    max-width: 100%;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--paper);
    pointer-events: auto;
  }
  .toolbar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    padding: 1px;
    opacity: 0.88;
    transition: opacity 0.15s;
  }
  :host(:hover) .toolbar,
  :host(:focus-within) .toolbar {
    opacity: 1;
  }
  .panel {
    display: flex;
    flex-direction: column;
    gap: 6px;
    min-height: 0;
    padding: 10px;
    overflow: auto;
    overscroll-behavior: contain;
    scrollbar-width: thin;
    scrollbar-color: var(--line) transparent;
  }
  .panel > * {
    flex: none;
  }
  .menu {
    gap: 0;
    width: 20em;
    padding: 4px;
    box-shadow: 0 4px 16px #0002;
  }
  .menu :is(p, label) {
    margin: 6px 8px;
  }
  .menu label {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-block: 2px;
  }
  .dock > .panel {
    min-height: min(12em, 100%);
  }
  .strip {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: center;
    gap: 6px 20px;
    padding: 7px 12px;
    border-top: 1px solid var(--line);
    background: var(--paper);
    background-image: linear-gradient(var(--wash), var(--wash));
  }
  .strip .field {
    grid-template-columns: auto 1fr;
  }
  .strip .field:has([type='range']) {
    flex: 1 1 220px;
    max-width: 420px;
  }
  .message {
    z-index: 2;
    display: flex;
    flex: none;
    align-items: flex-start;
    gap: 8px;
    max-height: 100%;
    padding: 4px 4px 4px 10px;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
  .message details {
    flex: 1;
    min-width: 0;
    max-height: 40cqh;
    overflow-y: auto;
  }
  .message summary {
    min-height: 2.17em;
  }
  .message :not([open]) > summary span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .message > .icon {
    margin-top: 0.42em;
    stroke: var(--accent);
  }
  .message p {
    margin: 5px 6px 5px 0;
  }
  .message.error {
    --accent: var(--cg-error, #d9453d);
    border-color: var(--accent);
    font-size: 1.08em;
  }
  .progress {
    position: absolute;
    inset: auto 0 0;
    height: 3px;
    overflow: hidden;
    /* Work that ends quickly shows no bar. */
    animation: appear 0.2s 0.25s both;
  }
  .progress div {
    height: 100%;
    background: var(--accent);
  }
  .progress.unknown div {
    width: 25%;
    animation: slide 1.4s linear infinite;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  @keyframes slide {
    from {
      translate: -100%;
    }
    to {
      translate: 400%;
    }
  }
  @media (prefers-reduced-motion: reduce) {
    .progress.unknown div {
      animation: none;
    }
  }
  @media print {
    .top,
    .panel,
    .progress,
    .tool,
    .message:not(.error) {
      display: none !important;
    }
    .strip {
      visibility: hidden;
    }
    .viewport {
      container-type: size;
    }
    /* Paper may give the picture another shape, within which the canvas keeps its own. */
    .overlay {
      width: min(100cqw, 100cqh * var(--aspect));
      height: min(100cqh, 100cqw / var(--aspect));
      margin: auto;
      box-shadow: none !important;
    }
    .unprinted {
      position: absolute;
      inset: auto 0 1em;
      display: block;
      font-style: italic;
      text-align: center;
    }
  }
`;

export const figureStyles: CSSResult[] = [layout, controlStyles, cardStyles, labelStyles];
