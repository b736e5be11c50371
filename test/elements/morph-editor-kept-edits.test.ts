import { expect } from 'chai';
import { writeAnimation } from '../../src/core/animation/files/write-animation.js';
import { firstMorph } from '../../src/core/animation/edits/morphs.js';
import { seededRandom } from '../../src/core/random.js';
import { draftsOf, replaceDrafts } from '../../src/elements/morph-editor/versions/drafts.js';
import { mount, part, tool } from '../support/figures.js';
import { drag, dropFiles } from '../support/input.js';
import {
  inline,
  mountEditor,
  newId,
  poseFile,
  saved,
  skipDrawing,
  START,
  TWO,
  use,
  useTool,
  withPoses,
} from '../support/morph-editor.js';

const fixture = async (name) => (await fetch(`/test/fixtures/morph/${name}`)).text();

/** The same tag in a new element, which is all that a reload leaves. */
async function reloaded(figure) {
  const fresh = document.createElement('div');
  fresh.innerHTML = figure.outerHTML;
  const again = fresh.firstElementChild;
  figure.replaceWith(again);
  await again.whenSettled();
  return again;
}

/** A click without the round trip of the real mouse. */
async function activate(figure, selector) {
  part(figure, selector).click();
  await figure.whenSettled();
}

async function listed(figure) {
  if (tool(figure, 'edit')?.ariaExpanded === 'false') await activate(figure, '[data-tool="edit"]');
  return [...figure.shadowRoot.querySelectorAll('.version')];
}

async function choose(figure, setting, value) {
  if (!part(figure, '.panel')) await activate(figure, '[data-tool="settings"]');
  const control = part(figure, `[data-setting="${setting}"] :is(select, .number)`);
  Object.assign(control, { value }).dispatchEvent(new Event('change'));
  await figure.whenSettled();
}

const hasOffer = (figure) => !!tool(figure, 'restore');

const filled = async (figure) => {
  const { poses, slots = poses.map((_, at) => at + 1) } = await saved(figure);
  return slots;
};

describe("a user's edits", () => {
  skipDrawing();

  async function edited(id) {
    const figure = await withPoses(TWO, '', id);
    await use(figure, '[data-slot="3"]');
    figure.remove();
  }

  it('come back in the same element only, with a way back to the author', async () => {
    const id = newId();
    await edited(id);
    const others = [await withPoses(TWO), await withPoses(TWO, 'readonly', id)];
    expect(others.map(({ stats }) => stats.poses)).to.deep.equal([2, 2]);
    others.forEach((other) => other.remove());
    const again = await withPoses(TWO, '', id);
    expect(again.stats.poses).to.equal(3);
    await useTool(again, 'revert');
    expect(again.stats.poses).to.equal(2);
    again.remove();
    expect((await withPoses(TWO, '', id)).stats.poses).to.equal(2);
  });

  it('are offered, until they are answered, when the author changes the source', async () => {
    const id = newId();
    await edited(id);
    (await withPoses([START], '', id)).remove();
    const changed = await withPoses([START], '', id);
    expect(changed.stats.poses).to.equal(1);
    await useTool(changed, 'restore');
    expect(changed.stats.poses).to.equal(3);
    changed.remove();
    const again = await withPoses([START], '', id);
    expect(again.stats.poses).to.equal(3);
    expect(hasOffer(again)).to.equal(false);
  });

  it('cannot be undone by one press after a reload', async () => {
    const id = newId();
    await edited(id);
    const figure = await withPoses(TWO, '', id);
    await useTool(figure, 'undo');
    expect(figure.stats.poses).to.equal(3);
    expect((await reloaded(figure)).stats.poses).to.equal(3);
  });

  it('of two tabs are both kept, whichever is opened', async () => {
    const id = newId();
    await edited(id);
    const tabs = [await withPoses(TWO, '', id), await withPoses(TWO, '', id)];
    for (const [at, slot] of [4, 5].entries()) {
      await use(tabs[at], `[data-slot="${slot}"]`);
      tabs[at].remove();
    }
    let figure = await withPoses(TWO, '', id);
    expect(await filled(figure)).to.deep.equal([1, 2, 3, 5]);
    await useTool(figure, 'restore');
    figure = await reloaded(figure);
    expect(await filled(figure)).to.deep.equal([1, 2, 3, 4]);
    expect(hasOffer(figure)).to.equal(false);
    const rows = await listed(figure);
    expect(rows).to.have.length(1);
    expect(Date.parse(rows[0].querySelector('time').dateTime)).to.be.within(
      performance.timeOrigin,
      Date.now(),
    );
    await useTool(figure, 'open-version');
    expect(await filled(figure)).to.deep.equal([1, 2, 3, 5]);
  });

  for (const seed of [1, 2]) {
    it(`outlive all that replaces them, in random order (seed ${seed})`, async () => {
      const random = seededRandom(seed);
      let figure = await withPoses(TWO);
      const text = async () => JSON.stringify(await saved(figure));
      const replacements = [
        () => activate(figure, '[data-tool="new"]'),
        () => activate(figure, '[data-tool="revert"]'),
        () => choose(figure, 'preset', random() < 0.5 ? 'screw' : 'blank'),
        () => figure.load(new File([poseFile(START)], 'other.json')),
        async () => (await listed(figure)).length > 0 && activate(figure, '[data-tool="open-version"]'),
        async () => (figure = await reloaded(figure)),
      ];
      const works = [];
      for (const replace of replacements.toSorted(() => random() - 0.5)) {
        // Each work starts from a file of its own, so that no later edit is a change to it.
        await figure.load(new File([poseFile({ ...START, O: [random(), 1, 0] })], 'mine.json'));
        await activate(figure, '[data-slot="6"]');
        works.push(await text());
        await replace();
      }
      figure = await reloaded(figure);
      const reachable = [await text()];
      for (const { children } of (await listed(figure)).map((row) => row.cloneNode(true))) {
        await listed(figure);
        await activate(
          figure,
          `.version:has([datetime="${children[0].dateTime}"]) [data-tool="open-version"]`,
        );
        reachable.push(await text());
      }
      expect(reachable).to.include.members(works);
    });
  }

  it('stay listed until they are deleted, which can be taken back', async () => {
    let figure = await withPoses(TWO);
    await activate(figure, '[data-slot="3"]');
    for (const name of ['new', 'new', 'revert']) await activate(figure, `[data-tool="${name}"]`);
    expect(await listed(figure)).to.have.length(1);
    await useTool(figure, 'delete-version');
    await useTool(figure, 'undelete-version');
    figure = await reloaded(figure);
    expect(await listed(figure)).to.have.length(1);
    await useTool(figure, 'delete-version');
    expect(await listed(await reloaded(figure))).to.have.length(0);
  });

  it('are not offered after a change of preset, and come back with their own', async () => {
    const figure = await mountEditor('mode="pose" preset="screw"');
    await activate(figure, '[data-slot="3"]');
    await choose(figure, 'preset', 'blank');
    expect(hasOffer(figure)).to.equal(false);
    await activate(figure, '[data-slot="7"]');
    await choose(figure, 'preset', 'screw');
    expect(await filled(figure)).to.deep.equal([1, 2, 3]);
    await activate(figure, '[data-tool="undo"]');
    expect(await filled(figure)).to.deep.equal([7]);
    expect(await filled(await reloaded(figure))).to.deep.equal([1, 2, 3]);
  });

  it('are offered under another query string, and stay where they were made', async () => {
    const id = newId();
    await edited(id);
    const stored = async () => draftsOf(mount(`<morph-editor id="${id}" hidden></morph-editor>`));
    // The test runner would take a change of this page's own address for a crash.
    const [here] = await stored();
    const there = { ...here, scope: here.scope.replace(/\?\S*/, '?utm_source=mail') };
    await replaceDrafts([here], [there]);
    const figure = await withPoses(TWO, '', id);
    expect(figure.stats.poses).to.equal(2);
    await useTool(figure, 'restore');
    const again = await reloaded(figure);
    expect([again.stats.poses, hasOffer(again)]).to.deep.equal([3, false]);
    expect((await stored()).find(({ scope }) => scope === there.scope)).to.include({ text: there.text });
  });

  it('are offered by a figure that opens in another mode', async () => {
    let figure = await mountEditor('');
    dropFiles(figure, [new File([writeAnimation({ morphs: [firstMorph()] })], 'film.json')]);
    await figure.whenSettled();
    await activate(figure, '[data-tool="add-morph"]');
    for (let visit = 0; visit < 2; visit++) {
      figure = await reloaded(figure);
      expect(figure.mode).to.equal('morph');
      await useTool(figure, 'restore');
      expect([figure.mode, figure.stats.morphs]).to.deep.equal(['animation', 2]);
    }
  });

  for (const mode of ['pose', 'animation']) {
    it(`include the seconds and the camera, which the ${mode} editor also exports`, async () => {
      const figure = await mountEditor(`mode="${mode}"`);
      await drag(figure, [20, 150], [60, 160]);
      await choose(figure, 'duration', '12');
      const again = await reloaded(figure);
      expect([again.duration, again.camera]).to.deep.equal([12, figure.camera]);
      expect(again.camera).not.to.equal('');
      const children = inline('work.json', await (await again.export('json')).text());
      const player = await mountEditor('src="work.json" readonly t="0"', { children });
      player.step();
      expect(player.t).to.be.closeTo(1 / 25 / 12, 1e-12);
    });
  }

  it('come back as 0.1.0 kept them', async () => {
    const { database, version, store, keyPath, records } = JSON.parse(await fixture('kept-edits-0.1.0.json'));
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    await done(indexedDB.deleteDatabase(database));
    const request = indexedDB.open(database, version);
    const { origin, pathname, search } = location;
    request.onupgradeneeded = () => {
      const drafts = request.result.createObjectStore(store, { keyPath });
      for (const { scope, ...rest } of records)
        drafts.put({ ...rest, scope: scope.replace(/\S+/, origin + pathname + search) });
    };
    (await done(request)).close();
    const children = inline('poses.json', await fixture('poses-v1.json'));
    for (const [id, attributes, options] of [
      ['blank', 'mode="animation" preset="blank"'],
      ['furniture', 'mode="animation"'],
      ['loop', 'mode="pose"'],
      ['file', 'mode="pose"', { children }],
    ]) {
      const figure = await mountEditor(attributes, { id, ...options });
      // The fixture is Chromium's. Another browser rounds these presets' sines otherwise, so it offers the edits.
      if (['furniture', 'loop'].includes(id) && !('chrome' in window) && hasOffer(figure))
        await activate(figure, '[data-tool="restore"]');
      const { morphs, meshes, poses, slots } = JSON.parse(
        records.find(({ scope }) => scope.includes(`#${id} `)).text,
      );
      expect(await saved(figure), id).to.deep.include(
        morphs ? { morphs, meshes } : { poses, ...(slots && { slots }) },
      );
      figure.remove();
    }
  });

  it('stay as last kept when storage fills up, and the editor says so', async () => {
    const id = newId();
    await edited(id);
    const figure = await withPoses(TWO, '', id);
    const { commit } = IDBTransaction.prototype;
    IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
    try {
      await use(figure, '[data-slot="4"]');
      expect(part(figure, '[part~="edits"]').textContent).to.contain('cannot keep');
    } finally {
      IDBTransaction.prototype.commit = commit;
    }
    figure.remove();
    expect((await withPoses(TWO, '', id)).stats.poses).to.equal(3);
  });

  it('work where storage is blocked, and the editor says that it cannot keep them', async () => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException('Blocked', 'SecurityError');
    };
    try {
      const figure = await withPoses(TWO);
      await use(figure, '[data-slot="3"]');
      expect(figure.stats.poses).to.equal(3);
      expect(part(figure, '[part~="edits"]').textContent).to.contain('cannot keep');
    } finally {
      IDBDatabase.prototype.transaction = transaction;
    }
  });
});
