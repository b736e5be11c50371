import type { Size } from '../../../core/geometry/camera.js';
import { pictureOfCards } from '../../ui/card-picture.js';
import { drawLabels, type PinnedLabel } from '../../ui/labels.js';
import type { LabelLayer } from '../drawing/label-layer.js';
import type { Frame, Painting, Surface } from '../drawing/surface.js';

interface Request {
  frame: Frame;
  /** The picture's size on screen, to which text keeps its proportion. */
  screen: Size;
  background: string;
  cards: boolean;
}

/** Draws a picture with its labels, and if asked with its legends and cards in a band under it. */
export async function savedPicture<Picture>(
  content: Picture | Painting,
  { frame, screen, background, cards: hasCards }: Request,
  { root, surface, labelLayer }: { root: ShadowRoot; surface: Surface<Picture>; labelLayer: LabelLayer },
): Promise<HTMLCanvasElement> {
  const findLabels = await labelLayer.prepareFor(frame);
  let labels: PinnedLabel[] = [];
  const picture = surface.capture(content, frame, background, (probe) => (labels = findLabels(probe)));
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
    drawLabels(context, pinned, size, getComputedStyle(root.querySelector('.frame')!), paper);
    context.restore();
  }
  const cards = hasCards && (await pictureOfCards(root, size.width));
  if (!cards) return picture;
  const { width, height } = picture;
  const bandHeight = Math.round(cards.height * zoom);
  const whole = Object.assign(document.createElement('canvas'), { width, height: height + bandHeight });
  const context = Object.assign(whole.getContext('2d', { willReadFrequently: true })!, {
    fillStyle: background,
  });
  context.fillRect(0, height, width, bandHeight);
  context.drawImage(picture, 0, 0);
  context.drawImage(cards, 0, height, width, bandHeight);
  return whole;
}
