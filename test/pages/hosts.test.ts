import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { root } from '../../scripts/shell.mjs';
import { inlineSampleTag, sampleTag, samples } from '../support/samples.js';
import {
  expectAllPainted,
  FIGURES,
  pageAround,
  SCRIPT,
  startBrowser,
  startPages,
  startSite,
} from '../support/site.js';

// In a process of its own, a sandboxed frame would start before the probe is in it.
const { site, open, visit } = await startPages('--disable-features=IsolateSandboxedIframes');
const visitWithoutWebgl = await startBrowser('--disable-webgl');
const elsewhere = await startSite();
const tags = Object.keys(samples);

/** Each element with a file, so that both its reader's worker and its algorithm's must start. */
const figures = tags.map((tag) => inlineSampleTag(tag)).join('');
const count = tags.length;

describe('the classic bundle works', () => {
  it('from another origin', async () => {
    await expectAllPainted(
      await open(figures, { head: `<script defer src="${elsewhere.origin}/dist/cgfigs.js"></script>` }),
      count,
    );
  });

  it('included twice, and before its figures are parsed', async () => {
    await expectAllPainted(
      await open(figures, { head: `<script src="/dist/cgfigs.js"></script>${SCRIPT}` }),
      count,
    );
  });

  it('in a sandboxed frame', async () => {
    site.routes.set('/inner.html', pageAround(figures));
    const page = await open(
      '<iframe sandbox="allow-scripts" src="/inner.html" width="1020" height="650"></iframe>',
      { head: '' },
    );
    await expectAllPainted(await page.waitForFrame((frame) => frame.url().endsWith('inner.html')), count);
  });

  it('from disk, where it explains that a neighbouring file cannot be fetched', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'cgfigs-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(
      join(folder, 'page.html'),
      pageAround(figures, `<script defer src="${pathToFileURL(join(root, 'dist/cgfigs.js'))}"></script>`),
    );
    const page = await visit(pathToFileURL(join(folder, 'page.html')).href);
    await expectAllPainted(page, count);
    await expect(page.$eval('qsplat-viewer', (figure) => figure.load('model.ply'))).rejects.toThrow(
      /opened from disk.*cgfigs pack/,
    );
  });

  it('under the content security policy that the manual gives', async () => {
    const policy =
      "default-src 'self'; script-src 'self' 'unsafe-eval'; worker-src blob:; img-src 'self' data:";
    const watcher =
      'window.violations = []; addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective));';
    site.routes.set('/watch.js', (response) =>
      response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(watcher),
    );
    site.routes.set('/page.html', (response) =>
      response
        .writeHead(200, { 'Content-Type': 'text/html', 'Content-Security-Policy': policy })
        .end(
          `<!doctype html><script src="/watch.js"></script>${SCRIPT}${figures.replaceAll(/<([a-z]+-[a-z]+) /g, '<$1 loading="eager" ')}`,
        ),
    );
    const page = await visit(`${site.origin}/page.html`, { width: 320 });
    await expectAllPainted(page, count);
    for (const button of await page.$$(`>>> [data-tool=settings]`))
      await button.evaluate((element) => element.click());
    expect(await page.evaluate(() => window.violations)).toEqual([]);
  });
});

describe('where figures cannot work, each shows its alt with the cause and the cure', () => {
  const described = tags.map((tag) => sampleTag(tag, { alt: 'In words' })).join('');

  async function expectRefusal(page, cause) {
    const outcomes = await page.$$eval(FIGURES, (all) =>
      Promise.all(
        all.map(async (figure) => ({
          code: await figure.whenSettled().catch((error) => error.code),
          alt: figure.shadowRoot.querySelector('.alt').textContent,
          shown: figure.shadowRoot.querySelector('[role=alert]').textContent,
        })),
      ),
    );
    expect(outcomes).toEqual(
      tags.map(() => ({ code: 'unsupported', alt: 'In words', shown: expect.stringMatching(cause) })),
    );
  }

  it('without WebGL', async () => {
    site.routes.set('/page.html', pageAround(described));
    await expectRefusal(
      await visitWithoutWebgl(`${site.origin}/page.html`),
      /needs WebGL.*hardware acceleration/,
    );
  });

  it.each([
    ["worker-src 'none'", /Web Worker.*worker-src blob:/],
    ["script-src 'self'; worker-src blob:", /forbids eval.*'unsafe-eval'/],
  ])('under the policy %s', async (policy, cause) => {
    await expectRefusal(await open(described, { headers: { 'Content-Security-Policy': policy } }), cause);
  });
});
