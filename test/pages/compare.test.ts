import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { root } from '../../scripts/shell.mjs';
import { inReport, pack, packedPath, write } from '../support/pack.js';
import { imagesInPdf } from '../support/pdf.js';
import { settle, startPages } from '../support/site.js';

const { site, visit, open } = await startPages();
const codesIn = (page) =>
  page.$eval('morph-editor', ({ verdict }) => verdict?.findings.map(({ code }) => code));
const comparing = (file, more = '') =>
  `<morph-editor preset="screw" readonly compare="${file}" ${more}></morph-editor>`;

describe('comparing, in the built files', () => {
  it('"Why is mine wrong?" names each of its six mistakes, and passes each mended file', async () => {
    const page = await visit(`${site.origin}/demo/why-is-mine-wrong.html`, { width: 500, height: 700 });
    const walks = [];
    for (const figure of await page.$$('[compare]:not(cg-step)')) {
      const walk = await figure.evaluate(async (element) => {
        const seen = [];
        for (const step of element.querySelectorAll('cg-step')) {
          step.click();
          await element.whenSettled();
          const isInspected = !!element.shadowRoot.querySelector('[part~="inspection"]');
          seen.push(`${element.verdict.findings[0]?.code ?? 'right'}${isInspected ? ', inspected' : ''}`);
        }
        return [...new Set(seen)];
      });
      walks.push(walk);
    }
    const mistakes = [
      'side-without-z',
      'centers-only',
      'reversed-orientation',
      'half-cell',
      'missing-family',
      'long-way',
    ];
    expect(walks).toEqual(mistakes.map((code) => [code, `${code}, inspected`, 'right']));
  });

  it('works from a module, which fetches it only when it is asked for', async () => {
    const page = await open(comparing(''), {
      head: '<script type="module" src="/dist/morph-editor.js"></script>',
    });
    await settle(page);
    const fetched = () => site.requests.filter((path) => /chunks\/compar(e|ison)-/.test(path));
    expect(fetched()).toEqual([]);
    await page.$eval('morph-editor', (figure) => (figure.compare = '/demo/data/mine/poses.txt'));
    await settle(page);
    expect(await codesIn(page)).toEqual(['long-way']);
    expect(fetched()).toHaveLength(2);
  });

  it('works from disk in a packed page, and prints its panes with all of its findings', async () => {
    write('page.html', comparing('poses.txt', 'style="width: 500px; height: 240px"'));
    cpSync(join(root, 'demo/data/mine/poses.txt'), inReport('poses.txt'));
    pack();
    const page = await visit(pathToFileURL(packedPath()).href);
    await settle(page);
    expect(await codesIn(page)).toEqual(['long-way']);

    const measure = () =>
      page.$eval('morph-editor', (figure) => {
        const boxOf = (selector) => figure.shadowRoot.querySelector(selector).getBoundingClientRect();
        const limit = Math.min(figure.getBoundingClientRect().bottom, boxOf('.comparison').bottom);
        const { width, height } = figure.shadowRoot.querySelector('.picture canvas');
        return { isCutOff: boxOf('[part~="verdict"]').bottom > limit, canvas: { width, height } };
      });
    const { isCutOff, canvas } = await measure();
    expect(isCutOff).toBe(true);
    expect(imagesInPdf(await page.pdf({ timeout: 0 }))).toContainEqual(expect.objectContaining(canvas));
    await page.emulateMediaType('print');
    expect((await measure()).isCutOff).toBe(false);
  });

  it('names the second script if that is not beside the first', async () => {
    write('page.html', `<script defer src="cgfigs.js"></script>${comparing('data:,1')}`);
    cpSync(join(root, 'dist/cgfigs.js'), inReport('cgfigs.js'));
    const page = await visit(pathToFileURL(inReport('page.html')).href);
    await expect(settle(page)).rejects.toThrow('cgfigs-decoders.js');
  });
});
