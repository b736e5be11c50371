import { FigureError } from '../../core/errors.js';

/** What the cards take from the figure round them. */
const INHERITED = ['color', 'font-family', 'font-size', '--paper', '--accent', '--line', '--wash'];

function copyOf(card: Element): Element {
  const copy = card.cloneNode(true) as Element;
  const canvases = card.querySelectorAll('canvas');
  copy.querySelectorAll('canvas').forEach((blank, index) => {
    const canvas = canvases[index];
    const image = Object.assign(new Image(), { src: canvas.toDataURL() });
    const { width, height } = getComputedStyle(canvas);
    Object.assign(image.style, { width, height });
    blank.replaceWith(image);
  });
  // Which option is chosen is not in the markup, so a copy would show the first.
  const menus = card.querySelectorAll('select');
  copy
    .querySelectorAll('select')
    .forEach((menu, index) => menu.replaceWith(menus[index].selectedOptions[0].text));
  return copy;
}

/** The figure's cards as they now stand, laid out in a band `width` CSS pixels wide. Undefined if it has none. */
export async function pictureOfCards(root: ShadowRoot, width: number): Promise<HTMLImageElement | undefined> {
  const cards = [...root.querySelectorAll('.card:has(> [open])')];
  const band = Object.assign(document.createElement('div'), { className: 'band' });
  band.style.width = `${width}px`;
  band.append(...cards.map(copyOf));
  root.querySelector('.figure')!.append(band);
  const height = band.offsetHeight;
  const style = getComputedStyle(band);
  for (const [name, value] of INHERITED.map((each) => [each, style.getPropertyValue(each)]))
    band.style.setProperty(name, value);
  band.remove();
  if (cards.length === 0 || height === 0) return undefined;

  // Only inside an SVG image will a browser draw HTML onto a canvas.
  const rules = root.adoptedStyleSheets.flatMap((sheet) => [...sheet.cssRules].map(({ cssText }) => cssText));
  band.append(Object.assign(document.createElement('style'), { textContent: rules.join('\n') }));
  const markup = new XMLSerializer().serializeToString(band);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode().catch(() => {
    throw new FigureError(
      'unsupported',
      'This page forbids data: images, which a picture with cards needs. Add data: to img-src in its content security policy.',
    );
  });
  return image;
}
