import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { UP_VECTORS, type UpAxis } from '../../core/geometry/camera/framing.js';
import { dot } from '../../core/geometry/vector.js';
import { hash32 } from '../../core/random.js';
import { BACK, NOTHING, unfoldedCell } from '../../core/radiosity/textbook/hemicube.js';
import type { PatchView } from '../../core/radiosity/display/inspection.js';
import { emits, type Material } from '../../core/radiosity/scene/scene.js';
import { toSrgb } from '../../core/srgb.js';
import { card } from '../ui/card.js';
import { factList, formatNumber } from '../ui/facts.js';
import { legend } from '../ui/legend.js';
import { heatLegend } from './paints.js';
import type { InspectedPatch } from './solving.js';

const CANVAS_SIDE = 448;
/** Finer hemicubes show no lines between their cells. */
const MOST_RULED = 24;

/** Each cell has the colour of the material that it sees, a little lighter or darker from patch to patch. */
function unfoldedHemicube(
  { resolution, cells, patchMaterials, uAxis, vAxis }: PatchView,
  materials: Material[],
  up: UpAxis,
): HTMLCanvasElement {
  const side = 2 * resolution;
  const image = new ImageData(side, side);
  const tints = materials.map((material) =>
    emits(material) ? [1, 0.95, 0.55] : material.reflectance.map(toSrgb),
  );
  cells.forEach((patch, cell) => {
    const [column, row] = unfoldedCell(resolution, cell);
    const at = 4 * (row * side + column);
    const level = 200 + (hash32(patch) % 56);
    for (let channel = 0; channel < 3; channel++) {
      image.data[at + channel] =
        patch === NOTHING ? 20 : patch === BACK ? 70 : level * tints[patchMaterials[patch]][channel];
    }
    image.data[at + 3] = 255;
  });
  const cellsCanvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  cellsCanvas.getContext('2d')!.putImageData(image, 0, 0);

  const canvas = Object.assign(document.createElement('canvas'), {
    width: CANVAS_SIDE,
    height: CANVAS_SIDE,
    role: 'img',
  });
  canvas.ariaLabel = 'The hemicube, unfolded: its top in the middle, and its four sides round that';
  const context = Object.assign(canvas.getContext('2d')!, { imageSmoothingEnabled: side > CANVAS_SIDE });
  // Turned so that what is up in the room is up on the card.
  const quarterTurns = Math.round(
    Math.atan2(dot(uAxis, UP_VECTORS[up]), dot(vAxis, UP_VECTORS[up])) / (Math.PI / 2),
  );
  context.translate(CANVAS_SIDE / 2, CANVAS_SIDE / 2);
  context.rotate((-quarterTurns * Math.PI) / 2);
  context.drawImage(cellsCanvas, -CANVAS_SIDE / 2, -CANVAS_SIDE / 2, CANVAS_SIDE, CANVAS_SIDE);
  context.resetTransform();
  Object.assign(context, { globalCompositeOperation: 'source-atop', fillStyle: '#5559' });
  for (let line = 1; line < side; line++) {
    const isFold = line === side / 4 || line === (3 * side) / 4;
    const width = isFold ? 6 : resolution <= MOST_RULED ? 2 : 0;
    context.fillRect((line * CANVAS_SIDE) / side - width / 2, 0, width, CANVAS_SIDE);
    context.fillRect(0, (line * CANVAS_SIDE) / side - width / 2, CANVAS_SIDE, width);
  }
  return canvas;
}

export function patchCard(
  view: InspectedPatch,
  materials: Material[],
  up: UpAxis,
  close: () => void,
): TemplateResult {
  const facts = {
    face: view.face,
    area: view.area,
    emission: view.emission.map((value) => formatNumber(value)).join(' '),
    reflectance: view.reflectance.map((value) => formatNumber(value)).join(' '),
    unshot: view.unshot.map((value) => formatNumber(value)).join(' '),
    cells: view.cells.length,
    'Σ weights': view.weightSum.toFixed(4),
    'Σ form factors': view.sum.toFixed(4),
  };
  const content = html`<div class="patch">
    ${guard([view, materials, up], () => unfoldedHemicube(view, materials, up))}
    <div>${factList(facts)} ${guard([view], () => legend(heatLegend(view)))}</div>
  </div>`;
  return card(content, { title: `Patch ${view.patch}`, close, part: 'patch' });
}
