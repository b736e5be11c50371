import { html, nothing, type TemplateResult } from 'lit';
import type { InlineFile } from '../figure/input-files/inline-files.js';
import { findInlineFile } from '../figure/input-files/opened-source.js';
import { errorMessage } from './messages.js';

function imageUrl(url: string, children: InlineFile[]): string {
  const child = findInlineFile(children, url);
  if (!child) return url;
  // Browsers tell raster formats by their content, but SVG only by its type.
  const type = /\.svg\b/i.test(child.name) ? 'image/svg+xml' : 'image/png';
  return child.isBase64
    ? `data:${type};base64,${child.text}`
    : `data:${type},${encodeURIComponent(child.text)}`;
}

/** What is shown until there is a picture. The picture's own label already reads out `alt`. */
export function placeholder(
  poster: string,
  alt: string,
  children: InlineFile[],
): TemplateResult | typeof nothing {
  if (poster) return html`<img class="poster" part="poster" alt="" src=${imageUrl(poster, children)} />`;
  return alt ? html`<p class="alt" aria-hidden="true">${alt}</p>` : nothing;
}

/** All that a browser shows which cannot run the figure. */
export const figureForOldBrowser = (
  { poster, alt }: { poster: string; alt: string },
  children: InlineFile[],
  fault: Error,
): TemplateResult =>
  html`<div class="figure">
    <div class="picture" role="img" aria-label=${alt || 'Figure'}>${placeholder(poster, alt, children)}</div>
    <div class="bottom">${errorMessage(fault)}</div>
  </div>`;
