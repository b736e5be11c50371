// Real pages round the built files, in Chromium, with counts of what the figures hold and do.
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import sirv from 'sirv';
import { afterAll, afterEach, expect } from 'vitest';
import { chromiumOptions } from '../../scripts/browser.mjs';
import { serve } from '../../scripts/serve.mjs';
import { root } from '../../scripts/shell.mjs';
import { samples } from './samples.js';

export const SCRIPT = '<script defer src="/dist/cgfigs.js"></script>';
export const FIGURES = Object.keys(samples).join();

export const pageAround = (
  body,
  head = SCRIPT,
) => `<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>Test</title><link rel="icon" href="data:,">${head}
<style>:where(${FIGURES}) { width: 200px; float: left }</style></head><body><main>${body}</main></body></html>`;

/** A loopback server of the project's files. `routes` maps a path to a body or to a handler. */
export async function startSite() {
  const routes = new Map();
  const requests = [];
  const answer = (request, response, next) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    requests.push(pathname);
    const route = routes.get(pathname);
    if (typeof route === 'function') return route(response);
    if (route === undefined) return next();
    const type = pathname.endsWith('.html') ? 'text/html; charset=utf-8' : 'application/octet-stream';
    return response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(route);
  };
  const server = await serve([answer, sirv(join(root), { dev: true })]);
  afterAll(() => server.close());
  afterEach(() => {
    routes.clear();
    requests.length = 0;
  });
  return { origin: server.origin, routes, requests };
}

/** Runs in the page before its scripts. */
function installProbe() {
  const contexts = new Set();
  const probe = (window.probe = {
    workers: 0,
    mostWorkers: 0,
    mostContexts: 0,
    draws: 0,
    messages: 0,
    frames: 0,
    errors: [],
    liveContexts() {
      for (const gl of contexts) if (gl.isContextLost()) contexts.delete(gl);
      return [...contexts];
    },
    /** The share of a figure's canvas that is drawn on, a digest of its pixels, and the box round them. */
    screen(figure) {
      const canvas = figure.shadowRoot.querySelector('.picture canvas');
      if (!canvas) return { covered: 0, colors: 0 };
      const { width, height } = canvas;
      const context = new OffscreenCanvas(width, height).getContext('2d');
      context.drawImage(canvas, 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
      const drawn = [...pixels.keys()].filter((at) => pixels[at] >>> 31);
      const span = (values) =>
        values.reduce((a, b) => Math.max(a, b), 0) - values.reduce((a, b) => Math.min(a, b), 1e9) + 1;
      return {
        width,
        height,
        covered: drawn.length / pixels.length,
        colors: new Set(pixels).size,
        digest: pixels.reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0),
        drawnWidth: span(drawn.map((at) => at % width)),
        drawnHeight: span(drawn.map((at) => Math.floor(at / width))),
      };
    },
  });
  const after = (owner, method, note) => {
    const original = owner[method];
    owner[method] = function (...args) {
      const result = original.apply(this, args);
      note(result, this, ...args);
      return result;
    };
  };
  after(HTMLCanvasElement.prototype, 'getContext', (gl, canvas, kind) => {
    if (gl && kind === 'webgl') contexts.add(gl);
    probe.mostContexts = Math.max(probe.mostContexts, probe.liveContexts().length);
  });
  after(WebGLRenderingContext.prototype, 'clear', () => probe.draws++);
  after(Worker.prototype, 'postMessage', () => probe.messages++);
  after(Worker.prototype, 'terminate', () => probe.workers--);
  after(window, 'requestAnimationFrame', () => probe.frames++);
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      probe.mostWorkers = Math.max(probe.mostWorkers, ++probe.workers);
    }
  };
  addEventListener('cg-error', ({ detail }) => probe.errors.push(detail));
}

/** A browser for one test file. Any exception that escapes into a page fails its test. */
export async function startBrowser(...extraArguments) {
  const options = chromiumOptions();
  const browser = await puppeteer.launch({ ...options, args: [...options.args, ...extraArguments] });
  const contexts = [];
  const escaped = [];
  afterAll(() => browser.close());
  afterEach(async () => {
    for (const context of contexts.splice(0)) await context.close();
    expect(escaped.splice(0)).toEqual([]);
  });
  return async function visit(url, viewport = {}) {
    const context = await browser.createBrowserContext();
    contexts.push(context);
    const page = await context.newPage();
    page.setDefaultTimeout(0);
    page.on('pageerror', (error) => escaped.push(error.stack));
    await page.setViewport({ width: 1040, height: 700, ...viewport });
    await page.evaluateOnNewDocument(installProbe);
    await page.goto(url);
    return page;
  };
}

/** A site and a browser together: `open(body)` serves a page and shows it. */
export async function startPages(...browserArguments) {
  const site = await startSite();
  const visit = await startBrowser(...browserArguments);
  function open(body, { head, headers, viewport } = {}) {
    site.routes.set('/page.html', (response) =>
      response.writeHead(200, { 'Content-Type': 'text/html', ...headers }).end(pageAround(body, head)),
    );
    return visit(`${site.origin}/page.html`, viewport);
  }
  return { site, visit, open };
}

export const settle = (page) =>
  page.$$eval(FIGURES, (figures) => Promise.all(figures.map((figure) => figure.whenSettled())));

export const screens = (page) => page.$$eval(FIGURES, (figures) => figures.map(window.probe.screen));

/** Waits, without touching them, until all the figures show a picture. */
const allPainted = (page) =>
  page.waitForFunction(
    (selector) => {
      const { probe } = window;
      const isBlank = (figure) => !figure.shadowRoot || probe.screen(figure).colors <= 3;
      // Reading every canvas at every poll would take time from the figures that are still at work.
      if (!(probe.blank?.isConnected && isBlank(probe.blank)))
        probe.blank = [...document.querySelectorAll(selector)].find(isBlank);
      return probe.errors.length > 0 || !probe.blank;
    },
    { polling: 200 },
    FIGURES,
  );

export async function expectAllPainted(page, count) {
  await allPainted(page);
  expect(await page.evaluate(() => window.probe.errors)).toEqual([]);
  expect((await screens(page)).map(({ covered }) => covered > 0.005)).toEqual(new Array(count).fill(true));
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
