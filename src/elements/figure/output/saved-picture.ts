import { FigureError } from '../../../core/errors.js';
import type { Size } from '../../../core/geometry/camera.js';
import { pictureOfCards } from '../../ui/card-picture.js';
import { drawLabels, type PinnedLabel } from '../../ui/labels.js';
import type { LabelLayer } from '../drawing/label-layer.js';
import type { Frame, SelfDrawnPicture } from '../drawing/renderer.js';
import type { Surface } from '../drawing/surface.js';

interface Request {
  frame: Frame;
  /** The picture's size on screen, to which text keeps its proportion. */
  screen: Size;
  background: string;
  cards: boolean;
  type: string;
}

/** The default of Chromium and Firefox, stated so that all browsers agree. */
const JPEG_QUALITY = 0.92;

function encode(canvas: HTMLCanvasElement, type: string): Promise<Blob> {
  if (type !== 'image/png' && type !== 'image/jpeg') {
    throw new FigureError('unsupported', `A picture's type must be image/png or image/jpeg, not ${type}.`);
  }
  if (type === 'image/jpeg') {
    // JPEG has no transparency, and browsers would turn it black.
    const context = Object.assign(canvas.getContext('2d')!, {
      globalCompositeOperation: 'destination-over',
      fillStyle: 'white',
    });
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  const tooLarge = new FigureError(
    'limit',
    'The picture is too large for this browser. Ask for a smaller one.',
  );
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(tooLarge)), type, JPEG_QUALITY),
  );
}

/** `band` is scaled to the picture's width, and to `bandHeight`. */
function withBand(
  picture: HTMLCanvasElement,
  band: HTMLImageElement,
  bandHeight: number,
  background: string,
): HTMLCanvasElement {
  const { width, height } = picture;
  const whole = Object.assign(document.createElement('canvas'), { width, height: height + bandHeight });
  const context = whole.getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = background;
  context.fillRect(0, height, width, bandHeight);
  context.drawImage(picture, 0, 0);
  context.drawImage(band, 0, height, width, bandHeight);
  return whole;
}

/** An image file of a picture with its labels, and if asked with its legends and cards in a band under it. */
export async function savedPicture<Picture>(
  content: Picture | SelfDrawnPicture,
  { frame, screen, background, cards, type }: Request,
  { root, surface, labelLayer }: { root: ShadowRoot; surface: Surface<Picture>; labelLayer: LabelLayer },
): Promise<Blob> {
  const findLabels = await labelLayer.prepareFor(frame);
  let labels: PinnedLabel[] = [];
  const picture = surface.capture(
    content,
    frame,
    background,
    (occlusion) => (labels = findLabels(occlusion)),
  );
  // By the height, as the camera's field of view goes, so that a scale bar stays true.
  const zoom = picture.height / screen.height;
  const size = { width: picture.width / zoom, height: screen.height };
  if (labels.length > 0) {
    const context = picture.getContext('2d')!;
    const shrink = screen.height / frame.height;
    const pinned = labels.map((label) => ({ ...label, x: label.x * shrink, y: label.y * shrink }));
    const paper = getComputedStyle(root.querySelector('.tray')!).backgroundColor || 'white';
    context.save();
    context.scale(zoom, zoom);
    drawLabels(context, pinned, size, getComputedStyle(root.querySelector('.body')!), paper);
    context.restore();
  }
  const band = cards && (await pictureOfCards(root, size.width));
  return encode(band ? withBand(picture, band, Math.round(band.height * zoom), background) : picture, type);
}
