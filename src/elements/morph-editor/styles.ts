import { css } from 'lit';

export const editorStyles = css`
  :host(:state(pose)) {
    min-height: min(360px, 100vh);
  }
  :host(:state(animation)) {
    min-height: min(520px, 100vh);
  }
  .footer {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    flex: none;
    grid-auto-rows: max-content;
    gap: 4px;
    /* In a low figure it scrolls, and leaves the picture the larger half. */
    max-height: 48cqh;
    overflow: hidden auto;
    scrollbar-width: thin;
    padding: 5px 8px;
    border-top: 1px solid var(--line);
    background: var(--paper);
  }
  .row,
  .group,
  .player {
    display: flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
  }
  .row {
    flex-wrap: wrap;
    gap: 4px 14px;
  }
  .row.tight {
    flex-wrap: nowrap;
    gap: 8px;
  }
  .player {
    flex: 1 1 200px;
  }
  .readout {
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  .shape {
    flex: 0 1 96px;
    width: 96px;
    text-overflow: ellipsis;
  }
  @container (max-width: 380px) {
    .tight .readout {
      display: none;
    }
  }
  .caption {
    position: absolute;
    max-width: 30%;
    overflow: hidden;
    translate: -50%;
    text-overflow: ellipsis;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  .hint {
    position: absolute;
    top: 8px;
    left: 10px;
    max-width: calc(100% - 21em);
    margin: 0;
  }
  @container (max-width: 480px) {
    .hint {
      top: 42px;
      max-width: calc(100% - 20px);
    }
  }
  @container (max-height: 340px) {
    .hint {
      display: none;
    }
  }
  .gizmo {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: none;
    stroke: var(--accent);
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .gizmo .ring {
    stroke-width: 3;
    opacity: 0.65;
  }
  .gizmo .ball {
    fill: var(--accent);
    stroke: none;
    opacity: 0.06;
  }
  .gizmo .knob {
    fill: var(--paper);
    stroke-width: 1.4;
  }
  .gizmo .ring.lit {
    stroke-width: 6;
    opacity: 1;
  }
  .gizmo .ball.lit {
    opacity: 0.18;
  }
  .gizmo .knob.lit {
    fill: var(--accent);
    stroke: var(--paper);
  }
  .key {
    flex: none;
    min-width: 24px;
    height: 24px;
    padding: 0 4px;
    border: 1px dashed color-mix(in srgb, currentColor 45%, transparent);
    border-radius: 12px;
    background: var(--paper);
  }
  .key.filled {
    border: 2px solid var(--color, var(--accent));
  }
  .key.filled:is(:hover, [aria-pressed='true']) {
    background: color-mix(in srgb, var(--color, var(--accent)) 35%, var(--paper));
  }
  .key[aria-pressed='true'] {
    font-weight: 700;
  }
  .keys {
    display: flex;
    flex: 1 1 140px;
    justify-content: space-between;
    gap: 2px;
    min-width: 0;
    overflow-x: auto;
    background: linear-gradient(var(--line), var(--line)) center / 100% 2px no-repeat;
    scrollbar-width: thin;
  }
  .clip {
    touch-action: pan-y;
  }
  .action {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
  }
  .versions {
    max-height: min(140px, 30cqh);
    margin: 4px 0 0;
    padding: 0;
    overflow-y: auto;
    scrollbar-width: thin;
  }
  .version {
    display: flex;
    align-items: center;
    gap: 6px;
    font-variant-numeric: tabular-nums;
  }
  .version small {
    flex: 1;
  }
  .grow {
    flex: 1 1 200px;
  }
  .lanes {
    position: relative;
    flex: 1;
    overflow: hidden auto;
    border-radius: 5px;
    background:
      linear-gradient(var(--accent), var(--accent)) var(--now) 0 / 2px 100% no-repeat,
      var(--wash);
    scrollbar-width: thin;
  }
  .clip,
  .clip:is(:hover, [aria-pressed='true']) {
    position: absolute;
    min-width: 24px;
    height: 24px;
    padding: 0 12px 0 6px;
    overflow: hidden;
    border: 1px solid var(--line);
    background: linear-gradient(
      90deg,
      color-mix(in srgb, var(--from) 38%, transparent),
      color-mix(in srgb, var(--to) 38%, transparent)
    );
    text-align: start;
    text-overflow: ellipsis;
    white-space: nowrap;
    cursor: grab;
  }
  .clip[aria-pressed='true'] {
    border-color: currentColor;
    box-shadow: inset 0 0 0 1px;
  }
  .grip {
    position: absolute;
    inset: 0 0 0 auto;
    width: 11px;
    background: linear-gradient(90deg, currentColor 1px, transparent 0 3px, currentColor 0) center / 4px 10px
      no-repeat;
    cursor: ew-resize;
    opacity: 0.6;
  }
  .footer [type='color'] {
    flex: none;
    width: 26px;
  }
  .footer .field {
    grid-template-columns: auto auto;
    gap: 4px;
  }
  @media print {
    .footer,
    .gizmo,
    .hint {
      visibility: hidden;
    }
  }
`;
