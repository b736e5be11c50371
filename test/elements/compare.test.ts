import axe from 'axe-core';
import { expect } from 'chai';
import '../../src/elements/index.js';
import {
  bothSets,
  codesOf,
  compareByButton,
  fileOf,
  inPane,
  inspectedTitle,
  KINDS,
  MINE,
  mountKind,
  numbersIn,
  paneOf,
} from '../support/comparisons.js';
import {
  difference,
  mount,
  mountSettled,
  nextEvent,
  part,
  pixelsOf,
  recordEvents,
  rejection,
  screenOf,
  shareOf,
  tool,
  until,
} from '../support/figures.js';
import { click, drag, dropFiles, press, type } from '../support/input.js';

const fixed = (name) => name.replace('.', '-fixed.');
const isVivid = (red, green, blue, alpha) =>
  alpha > 200 && Math.max(red, green, blue) - Math.min(red, green, blue) > 110;
const isOrange = (red, green, blue, alpha) =>
  isVivid(red, green, blue, alpha) && red > green && green > blue + 40;
const isRed = (red, green, blue, alpha) => isVivid(red, green, blue, alpha) && red > 2.5 * green;
const isBlue = (red, green, blue, alpha) => isVivid(red, green, blue, alpha) && blue > red;

/** The colour that only a fault has in the pane of the difference. */
const FAULT_COLORS = {
  'form factors': isOrange,
  radiosities: isOrange,
  'a sphere tree': isRed,
  'a traced picture': isRed,
  'a morph': isBlue,
  'a motion': isRed,
  'a refined mesh': isOrange,
};

function expectClose(shown, due, share = 1e-3) {
  expect(shown).to.have.length(due.length);
  shown.forEach((value, at) => expect(value).to.be.closeTo(due[at], share * Math.abs(due[at]) + 1e-5));
}

/** What the inspector must show for the first finding, from the student's files themselves. */
const BOTH_SETS = {
  async 'form factors'(rows, { patch, receiver }) {
    const [wrong, right] = await Promise.all(['form-factors.txt', 'form-factors-fixed.txt'].map(numbersIn));
    const [yours, ours] = rows[`form factor to ${receiver}`];
    expectClose(yours, [wrong[patch][receiver]]);
    expectClose(ours, [right[patch][receiver]], 0.05);
    expectClose(rows['sum of form factors'][0], [wrong[patch].reduce((sum, value) => sum + value)]);
  },
  async radiosities(rows, { patch }) {
    // The program writes radiance.
    const radiosityIn = async (name) => (await numbersIn(name))[patch].map((value) => Math.PI * value);
    expectClose(rows.radiosity[0], await radiosityIn('radiosity.txt'));
    expectClose(rows.radiosity[1], await radiosityIn('radiosity-fixed.txt'), 0.05);
  },
  async 'a sphere tree'(rows, { node }) {
    // The mended program fits each sphere to its leaves, about the same centre.
    expectClose(rows.radius[0], [(await numbersIn('tree.txt'))[node][4]]);
    expectClose(rows.radius[1], [(await numbersIn('tree-fixed.txt'))[node][4]]);
  },
  async 'a refined mesh'(rows, _, figure) {
    const text = await (await fileOf('refined.obj')).text();
    expect(rows['all triangles'][0]).to.eql([text.match(/^f /gm).length]);
    expect(part(figure, '[part~="pick"]').textContent).to.contain('Not split');
  },
  async 'a traced picture'(rows, { pixel: [column, row] }, figure) {
    const colorIn = async (name) => {
      const { data, width } = await pixelsOf(await fileOf(name));
      return [0, 1, 2].map((channel) => data[4 * (row * width + column) + channel] / 255);
    };
    const [yours, ours] = rows['red, green and blue'];
    expectClose(yours, await colorIn('hills.png'));
    expectClose(ours, await colorIn('hills-fixed.png'), 0.05);
    expect(part(figure, '.comparison [aria-label="Step of the ray"]')).to.exist;
  },
  async 'a morph'(rows, _, figure) {
    expect(rows['faces here']).to.eql([[0], [1]]);
    expect(inspectedTitle(figure)).to.contain('pairs of edges');
  },
  async 'a motion'(rows, { pose }) {
    for (const [side, name] of ['poses.txt', 'poses-fixed.txt'].entries()) {
      const shown = ['O', 'U', 'V', 'W'].flatMap((vector) => rows[vector][side]);
      expectClose(shown, (await numbersIn(name))[pose]);
    }
  },
};

/** Between them these have every kind of card and control that a comparison shows, for axe to look at. */
const CARDS_OF_THEIR_OWN = ['form factors', 'a refined mesh', 'a traced picture'];

/** Clicks in the panes. They share their kind's figure, since a check takes seconds. */
const CLICKS = {
  /** The pixel that is clicked is inspected, in any pane. */
  async 'a traced picture'(figure) {
    for (const index of [0, 2]) {
      const picked = nextEvent(figure, 'cg-pick');
      await click(figure, inPane(figure, index, [index * 20, 0]));
      const [column, row] = (await picked).pixel;
      // A picture of 280 × 210 pixels is 194.7 across on screen.
      expect(column).to.be.closeTo(140 + (index * 20 * 280) / 194.7, 2);
      expect(row).to.be.closeTo(105, 2);
      await figure.whenSettled();
      expect(inspectedTitle(figure)).to.equal(`Pixel ${column}, ${row}`);
    }
  },
  /** A click shows a patch's row, and another one entry of it. */
  async 'form factors'(figure) {
    await Object.assign(figure, { compareCamera: '1 0.85 6 1 0.85 0 30' }).whenSettled();
    const picks = recordEvents(figure, 'cg-pick');
    for (const [count, place] of [inPane(figure, 0, [2, -4]), inPane(figure, 2, [-62, -8])].entries()) {
      await click(figure, place);
      await until(() => picks.length > count);
      await figure.whenSettled();
    }
    // The back wall's 25 patches follow the floor's 36 and the ceiling's 16, and the red wall's follow those.
    const [{ patch }, { receiver }] = picks;
    expect(patch).to.equal(52 + 12);
    expect(receiver).to.be.within(77, 101);
    expectClose(bothSets(figure)[`form factor to ${receiver}`][0], [
      (await numbersIn('form-factors.txt'))[patch][receiver],
    ]);
    figure.compareCamera = '';
  },
};

async function clickFinding(figure) {
  await click(part(figure, '[part="finding"]'));
  await until(() => figure.finding);
  await figure.whenSettled();
}

describe('a comparison', () => {
  for (const [kind, [, , name, code]] of Object.entries(KINDS)) {
    it(`of ${kind} shows the fault, opens it with both sets of numbers, and passes the mended file`, async () => {
      // The needless triangles are at the back.
      const turned = kind === 'a refined mesh' ? 'compare-camera="0 0 -5 0 0 0 28"' : '';
      const figure = await mountKind(kind, `compare="${MINE}/${name}" ${turned}`);
      expect(codesOf(figure)[0]).to.equal(code);
      const screen = await screenOf(figure);
      const [yours, ours, apart] = [0, 1, 2].map((index) => paneOf(screen, index));
      for (const pane of [yours, ours, apart]) expect(shareOf(pane)).to.be.above(0.01);
      expect(difference(yours, ours)).to.be.above(0.01);
      const atFault = shareOf(apart, FAULT_COLORS[kind]);
      expect(atFault).to.be.above(0.002);

      await CLICKS[kind]?.(figure);
      await clickFinding(figure);
      expect(figure.finding).to.equal(1);
      await BOTH_SETS[kind](bothSets(figure), figure.verdict.findings[0].where, figure);
      if (CARDS_OF_THEIR_OWN.includes(kind))
        expect((await axe.run(figure)).violations.map(({ id }) => id)).to.eql([]);

      dropFiles(figure, [await fileOf(fixed(name))]);
      await figure.whenSettled();
      expect(figure.verdict).to.deep.include({ ok: true, findings: [] });
      expect(part(figure, '[part~="verdict"] strong').textContent).to.equal(`${fixed(name)} is right`);
      expect(inspectedTitle(figure)).to.be.undefined;
      expect(shareOf(paneOf(await screenOf(figure), 2), FAULT_COLORS[kind])).to.be.below(atFault / 10);
    });
  }

  it('starts from the button, sends nothing anywhere, and gives the figure back as it was', async () => {
    const figure = await mountKind('a morph', '');
    const [before, file] = [await screenOf(figure), await fileOf('morph.obj')];
    performance.clearResourceTimings();
    await compareByButton(figure, file);
    await figure.whenSettled();
    expect(codesOf(figure)).to.eql(['missing-family']);
    const requests = performance.getEntriesByType('resource').map(({ name }) => name);
    expect(requests.filter((url) => !/^blob:|__web|favicon/.test(url))).to.eql([]);

    const turned = nextEvent(figure, 'cg-camera');
    await drag(figure, inPane(figure, 1), inPane(figure, 1, [40, 10]));
    expect((await turned).name).to.equal('compare-camera');
    await click(part(figure, '[part~="verdict"] [data-tool="close"]'));
    await until(() => !figure.verdict);
    await figure.whenSettled();
    expect(figure).to.include({ camera: '', compareCamera: '', compare: '' });
    expect(difference(await screenOf(figure), before)).to.equal(0);
  });

  it('is worked by the keyboard alone', async () => {
    const figure = await mountKind('a motion');
    part(figure, '.picture').focus();
    const isOnFinding = () => figure.shadowRoot.activeElement?.matches('[part="finding"]');
    for (let presses = 0; presses < 20 && !isOnFinding(); presses++) await press('Tab');
    expect(isOnFinding()).to.be.true;
    await press('Enter');
    await until(() => inspectedTitle(figure));
    expect(isOnFinding()).to.be.true;
    expect(part(figure, '[part="finding"]').getAttribute('aria-pressed')).to.equal('true');
    part(figure, '.picture').focus();
    await press('Escape');
    await until(() => !inspectedTitle(figure));
    expect(codesOf(figure)).to.eql(['long-way']);
  });

  it('keeps its verdict as the panes turn, and checks again when it is told of another camera', async () => {
    const figure = await mountKind('a refined mesh');
    const { verdict, camera } = figure;
    await drag(figure, inPane(figure, 0), inPane(figure, 0, [60, 0]));
    await until(() => figure.compareCamera);
    await figure.whenSettled();
    expect(figure.verdict).to.equal(verdict);
    expect(figure.camera).to.equal(camera);

    const box = part(figure, '.given [data-setting="camera"] input');
    box.focus();
    box.select();
    await type('0 0 -5 0 0 0 28\n');
    await until(() => figure.camera !== camera);
    await figure.whenSettled();
    // What faced away from the first camera faces this one.
    expect(figure.verdict).to.not.equal(verdict);
    expect(codesOf(figure)).to.not.include('reversed-orientation');

    // The same size in other words changes nothing but the text in its box, which a saved picture must show.
    const saved = async () => pixelsOf(await figure.toBlob({ width: 300, cards: true }));
    const before = await saved();
    figure.compareSize = '400 x 400';
    expect(difference(await saved(), before)).to.be.above(0);
  });

  it('refuses a bad file by its name and line, and keeps what it showed', async () => {
    const figure = await mountKind('a sphere tree', '');
    const bad = new File(['-1 0 0 0 1\n0 1 2 3 4 5\n'], 'bad.txt');
    const own = await screenOf(figure);
    await compareByButton(figure, bad);
    expect((await rejection(figure.whenSettled())).message).to.contain('bad.txt, line 2');
    expect(difference(await screenOf(figure), own)).to.equal(0);

    await compareByButton(figure, await fileOf('tree.txt'));
    await figure.whenSettled();
    const compared = await screenOf(figure);
    dropFiles(figure, [bad]);
    expect(await rejection(figure.whenSettled())).to.include({ code: 'format' });
    expect(codesOf(figure)).to.eql(['centers-only']);
    expect(difference(await screenOf(figure), compared)).to.equal(0);
    expect(await figure.toHTML()).to.contain('compare="compare/tree.txt"');
  });

  it('ends with its model, but not with one that fails to load, nor when both are set together', async () => {
    const figure = await mountKind('a sphere tree', `compare="${MINE}/tree.txt" finding="1"`, 'hidden');
    await rejection(figure.load(new File(['ply\nnonsense'], 'broken.ply')));
    expect(codesOf(figure)).to.eql(['centers-only']);

    figure.preset = 'eight-points';
    await figure.whenSettled();
    expect(figure).to.include({ verdict: undefined, compare: '', finding: undefined });

    const errors = recordEvents(figure, 'cg-error');
    Object.assign(figure, { compare: `${MINE}/tree-fixed.txt`, src: `${MINE}/ring.obj` });
    await figure.whenSettled();
    expect(figure.verdict.ok).to.be.true;
    expect(errors).to.eql([]);
  });

  it('is copied as HTML with the chosen file, its finding and its view, and closes to the same model', async () => {
    const figure = await mountKind('a motion', '');
    await compareByButton(figure, await fileOf('poses.txt'));
    await figure.whenSettled();
    Object.assign(figure, { finding: 1, compareCamera: '3 4 12 0 1 0 40' });
    await figure.whenSettled();
    const copy = mount(await figure.toHTML());
    copy.style.cssText = figure.style.cssText;
    await copy.whenSettled();
    expect(copy.verdict).to.eql(figure.verdict);
    expect(bothSets(copy)).to.eql(bothSets(figure));
    expect(difference(await screenOf(copy), await screenOf(figure))).to.equal(0);
    expect(
      difference(await pixelsOf(await copy.toBlob({ background: 'transparent' })), await screenOf(copy)),
    ).to.be.below(0.01);
  });

  it('never takes its inline file for the model', async () => {
    const tree =
      '<script type="text/plain" data-name="tree.txt">-1 0 0 0 2\n0 0 0 0 1\n0 1 0 0 1\n0 0 1 0 1</script>';
    const mesh = '<script type="text/plain" data-name="a.obj">v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3</script>';
    const figure = await mountSettled(
      `<qsplat-viewer compare="tree.txt" sampling="vertices" hidden>${tree}${mesh}</qsplat-viewer>`,
    );
    expect(figure.verdict.ok).to.be.true;
    const loads = recordEvents(figure, 'cg-load');
    figure.compare = '';
    await figure.whenSettled();
    expect([loads, figure.verdict]).to.eql([[], undefined]);
    expect(await figure.toHTML()).to.contain('src="a.obj"');
  });

  it('puts its findings under a narrow figure, and offers no button where it is not asked for', async () => {
    const figure = await mountKind('a morph', `compare="${MINE}/morph.obj" controls="reset"`, '');
    await until(() => part(figure, '.tray [part="finding"]') && figure.offsetHeight > 300);
    await figure.whenSettled();
    await clickFinding(figure);
    expect(part(figure, '.tray [part~="inspection"]')).to.exist;
    expect(part(figure, '.tray').scrollWidth).to.equal(320);
    expect([tool(figure, 'compare'), part(figure, '[part~="verdict"] [data-tool="close"]')]).to.eql([
      null,
      null,
    ]);
    await Object.assign(figure, { controls: 'compare' }).updateComplete;
    expect([!!tool(figure, 'compare'), part(figure, '[data-setting="compare"]')]).to.eql([true, null]);
  });

  it('stops a playing morph, and checks again at another t', async () => {
    const figure = await mountKind('a morph', `compare="${MINE}/morph-fixed.obj" loop`, '');
    figure.t = 0.3;
    await figure.whenSettled();
    expect(figure.verdict.ok).to.be.false;
    figure.compare = '';
    figure.play();
    await until(() => figure.t !== 0.3);
    figure.compare = `${MINE}/morph-fixed.obj`;
    await figure.whenSettled();
    figure.t = 0.5;
    await figure.whenSettled();
    expect([figure.t, figure.verdict.ok]).to.eql([0.5, true]);
  });
});
