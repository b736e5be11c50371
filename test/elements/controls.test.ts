// The shared panel, boxes and Save menu, through the editor, which has the most of them.
import { expect } from 'chai';
import { html, render } from 'lit';
import { choiceSetting, numberSetting, withSlider } from '../../src/elements/figure/settings/settings.js';
import { SaveMenu } from '../../src/elements/ui/save-menu.js';
import { settingControl } from '../../src/elements/ui/setting-control.js';
import { mount, part, tool, until } from '../support/figures.js';
import { click, press } from '../support/input.js';
import { download, mountEditor, typeInto, use, useTool } from '../support/morph-editor.js';

const focused = (figure) => figure.shadowRoot.activeElement;
const texts = (figure, selector) =>
  [...figure.shadowRoot.querySelectorAll(selector)].map(({ textContent }) => textContent.trim());

async function withPanel(attributes) {
  const figure = await mountEditor(attributes);
  await useTool(figure, 'settings');
  return figure;
}

describe('the settings panel', () => {
  it('clears a refused box when its slider moves, but leaves half-typed text alone while the figure changes', async () => {
    const figure = await withPanel('');
    await typeInto(figure, 't, typed', 'abc\n');
    const box = part(figure, '[aria-label="t, typed"]');
    expect([box.validity.valid, figure.t]).to.deep.equal([false, 0.5]);
    await use(figure, '[data-setting="t"] [type="range"]');
    await press('End');
    expect([box.validity.valid, box.value]).to.deep.equal([true, '1']);

    await typeInto(figure, 't, typed', '.500');
    await Object.assign(figure, { layout: 'single' }).whenSettled();
    expect(focused(figure).value).to.equal('.500');
    await press('Enter');
    expect(focused(figure).value).to.equal('0.5');
  });

  it('hands a number or a choice back to the figure', async () => {
    const figure = await withPanel('mode="pose" duration="5"');
    await use(figure, '[data-setting="duration"] [data-tool="automatic"]');
    expect(figure.duration).to.equal(undefined);

    const [holder, changes] = [mount('<div></div>'), []];
    const setting = choiceSetting({ label: 'L', description: '', options: ['a', 'b'], default: undefined });
    render(
      settingControl(setting, 'a', (value) => changes.push(value), { canBeAutomatic: true }),
      holder,
    );
    holder.querySelector('select').focus();
    await press('ArrowUp');
    expect(changes).to.deep.equal([undefined]);
  });

  it('puts a slider in its place when its range grows to hold the value', () => {
    const holder = mount('<div></div>');
    const setting = numberSetting({
      label: 'L',
      description: '',
      default: 0,
      min: 0,
      max: 99,
      integer: true,
    });
    for (const end of [1, 17])
      render(
        settingControl(withSlider(setting, [0, end]), 4, () => {}),
        holder,
      );
    expect(holder.querySelector('[type=range]').value).to.equal('4');
  });

  it('offers only what means something in the mode', async () => {
    const figure = await withPanel('show="gauss-map"');
    const offered = (name) => texts(figure, `[data-setting="${name}"] :is(option, .chip)`);
    expect(offered('show')).to.deep.equal(['gauss-map', 'stats']);
    await Object.assign(figure, { mode: 'animation', preset: 'blank' }).whenSettled();
    expect(['show', 'preset', 'up'].map(offered)).to.deep.equal([
      ['instances', 'keys', 'path', 'stats'],
      ['furniture', 'blank'],
      [],
    ]);
    part(figure, '[data-setting="show"] .chip').click();
    expect(figure.show).to.equal('gauss-map instances');
  });
});

describe('the Save menu', () => {
  it('takes the focus from the Video button, keeps it through a save, and gives it back', async () => {
    const figure = await mountEditor('mode="animation" preset="blank"');
    await useTool(figure, 'video');
    expect(focused(figure).dataset.format).to.equal('webm');
    expect((await download(figure, 'json')).name).to.equal('block-to-sphere.json');
    await figure.whenSettled();
    expect(focused(figure).dataset.format).to.equal('json');
    await press('Escape');
    expect(focused(figure) === tool(figure, 'video')).to.equal(true);
  });

  it('cancels a save by the entry that began it', async () => {
    const figure = await mountEditor('duration="600"');
    await useTool(figure, 'save');
    await click(part(figure, '[data-format="gif"]'));
    expect(focused(figure).textContent).to.contain('Cancel');
    await press('Enter');
    await until(() => !part(figure, '.menu [role="status"]'));
    expect(focused(figure).textContent).to.contain('Animated picture');
  });

  it('gives two tables of one figure different names', async () => {
    const holder = mount('<div></div>');
    const host = { requestUpdate() {}, export: async () => new Blob(['1,2']) };
    const table = { label: 'A table', extension: 'csv' };
    const menu = new SaveMenu(host, { setError() {} }, () => 'room');
    render(html`${menu.render({ csv: table, unshot: table }, false, { width: 320, height: 240 })}`, holder);
    const names = [];
    for (const format of ['csv', 'unshot']) names.push((await download({ shadowRoot: holder }, format)).name);
    expect(names).to.deep.equal(['room.csv', 'room-unshot.csv']);
  });
});

describe('the focus', () => {
  it('goes to the picture when its button goes away', async () => {
    const figure = await mountEditor('mode="pose"');
    await use(figure, '[data-slot="9"]');
    await useTool(figure, 'clear-pose');
    await useTool(figure, 'add-pose');
    expect(focused(figure)?.className).to.equal('picture');
  });
});
