import { css, unsafeCSS, type CSSResult } from 'lit';
import { INK, toHexColor, type Rgba } from '../figure/drawing/color.js';

const ink = (color: Rgba): CSSResult => unsafeCSS(toHexColor(color));

export const traceStyles = css`
  .compass {
    position: absolute;
    top: 8px;
    left: 8px;
    width: clamp(48px, 16cqmin, 64px);
    border-radius: 50%;
    cursor: pointer;
    opacity: 0.85;
    pointer-events: auto;
    touch-action: none;
    user-select: none;
  }
  .plate {
    fill: var(--paper);
    stroke: var(--line);
  }
  .sky {
    fill: var(--wash);
    stroke: var(--line);
  }
  .compass text {
    fill: currentColor;
    font-size: 9px;
    font-weight: 600;
    text-anchor: middle;
    dominant-baseline: central;
  }
  .sun {
    fill: ${ink(INK.yellow)};
    stroke: ${ink(INK.orange)};
  }
  .sun.set {
    fill: var(--paper);
  }
  .file {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .unused .inputs {
    opacity: 0.6;
  }
  [type='date'],
  [type='time'] {
    flex: none;
    padding: 1px 4px;
    border: 1px solid var(--line);
    border-radius: 4px;
    background: none;
    color: inherit;
    font: inherit;
  }
  [data-setting='date'] .inputs {
    flex-wrap: wrap;
  }
  .zone {
    white-space: nowrap;
  }
  .marker {
    position: absolute;
    width: 12px;
    height: 12px;
    translate: -50% -50%;
    border: 2px solid ${ink(INK.red)};
    border-radius: 50%;
    box-shadow: 0 0 0 1.5px white;
  }
  .ray {
    width: clamp(240px, min(60cqw, 90cqh), 460px);
    min-width: 100%;
    max-width: 100%;
  }
  /* Without a GPU, Chromium blanks the mirror image of an opaque scrolling box on the canvas behind it. */
  .card:has(.ray) {
    background: color-mix(in srgb, var(--paper) 99%, transparent);
  }
  .body:has(.high) .compass {
    width: 34px;
  }
  .drawings {
    display: flex;
    gap: 4px;
    margin-top: 2px;
  }
  .drawings svg {
    flex: 1;
    min-width: 0;
    border-radius: 3px;
    background: var(--paper);
    box-shadow: 0 0 0 1px var(--line);
    fill: none;
    stroke-linejoin: round;
  }
  .drawings text {
    fill: currentColor;
    stroke: var(--paper);
    stroke-width: 2.5;
    paint-order: stroke;
    font-size: 10px;
  }
  .walk {
    display: flex;
    align-items: center;
    gap: 2px;
    font-variant-numeric: tabular-nums;
  }
  .walk span {
    min-width: 6.5em;
    text-align: end;
  }
  .ray p {
    min-height: 2lh;
    margin: 0;
  }
  /* A small figure keeps half of its picture, with the pixel in it. */
  @container (max-height: 300px) {
    .ray {
      display: grid;
      grid-template-columns: 1fr auto;
      column-gap: 2px;
      width: min(100cqw - 34px, 100cqh);
    }
    .walk {
      flex-direction: column;
      justify-content: center;
    }
    .walk input {
      display: none;
    }
    .walk span {
      width: 34px;
      min-width: 0;
      font-size: 0.85em;
      line-height: 1;
      text-align: center;
    }
    .ray p {
      grid-column: span 2;
      min-height: 0;
      margin-top: 3px;
      font-size: 0.85em;
      line-height: 1.2;
    }
    .ray .summary {
      position: absolute;
      clip-path: inset(50%);
    }
    .card:has(.high) {
      top: -36px;
    }
    .body:has(.high) :is(.top, .compass) {
      display: none;
    }
  }
  .land {
    fill: var(--wash);
    stroke: var(--line);
  }
  .lattice {
    stroke: var(--line);
    stroke-width: 0.5;
  }
  .ground {
    fill: color-mix(in srgb, #a58d6b 45%, var(--paper));
    stroke: #a58d6b;
  }
  .enter,
  .void {
    stroke: ${ink(INK.neutral)};
    stroke-width: 0.6;
  }
  .void {
    stroke-dasharray: 2 2;
  }
  .skip,
  .cell,
  .stride,
  .hit {
    fill: currentColor;
    fill-opacity: 0.2;
    stroke: currentColor;
    stroke-width: 0.7;
  }
  .skip {
    color: ${ink(INK.blue)};
  }
  .cell,
  .stride {
    color: ${ink(INK.green)};
  }
  .stride {
    stroke-width: 2;
  }
  .hit {
    color: ${ink(INK.red)};
    fill-opacity: 0.5;
    stroke-width: 1.2;
  }
  .current {
    stroke: currentColor;
    stroke-width: 1.4;
  }
  .eye,
  .shadow {
    stroke: ${ink(INK.orange)};
    stroke-width: 1.3;
    stroke-linecap: round;
  }
  .shadow {
    stroke: ${ink(INK.purple)};
  }
  .ahead {
    opacity: 0.3;
  }
`;
