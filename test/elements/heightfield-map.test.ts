import { expect } from 'chai';
import '../../src/elements/heightfield-trace/index.js';
import {
  difference,
  mount,
  mountSettled,
  nextEvent,
  part,
  recordEvents,
  rejection,
  screenOf,
  shareOf,
  tool,
} from '../support/figures.js';
import { click, dropFiles } from '../support/input.js';

const tag = (attributes) => `<heightfield-trace samples="1" ${attributes}></heightfield-trace>`;
const url = (name) => `/test/fixtures/map/${name}`;
const fileOf = async (name, as = name) => new File([await (await fetch(url(name))).blob()], as);
const drop = async (figure, ...files) => {
  dropFiles(figure, await Promise.all(files.map((file) => (file instanceof File ? file : fileOf(file)))));
  await figure.whenSettled();
};
const type = (figure, setting, text, kind = 'text') => {
  const box = part(figure, `[data-setting="${setting}"] [type="${kind}"]`);
  box.value = text;
  box.dispatchEvent(new Event('change'));
};

/** Whether the drape's blue quadrant is to be seen, and the track's red on the ground's tints or on green. */
const isBlue = (red, green, blue) => blue > 2 * red && blue > 1.8 * green;
const hasDrape = async (figure) => shareOf(await screenOf(figure), isBlue) > 0.02;
const hasTrack = async (figure) => shareOf(await screenOf(figure), (red, green) => red > 3 * green) > 0.002;
const listed = (figure) =>
  [...figure.shadowRoot.querySelectorAll('[data-file] .file')].map(({ textContent }) => textContent);

const grey = () => new File(['P2 2 2 255 0 10 20 255'], 'grey.pgm');
const lowland = () =>
  new File(['ncols 3\nnrows 2\nxllcenter 5\nyllcenter 52\ncellsize 0.005\n1 2 3\n2 4 3'], 'low.asc');

describe('<heightfield-trace> on the map', () => {
  it('gives its centre, the place of a pick, and the sun of a time', async () => {
    const figure = mount(
      tag(`src="${url('dem.tif')}" sun="2026-06-21T10:00+02:00" camera="-1200 675 9000 -1200 675 0 1"`),
    );
    const { center } = await nextEvent(figure, 'cg-load');
    await figure.whenSettled();
    expect(center[0]).to.be.closeTo(7.9952331, 1e-6);
    expect(center[1]).to.be.closeTo(46.568903, 1e-6);
    expect(figure.stats.sun.azimuth).to.be.closeTo(100.333, 0.05);
    expect(figure.stats.sun.altitude).to.be.closeTo(42.318, 0.05);
    const picked = nextEvent(figure, 'cg-pick');
    await click(figure);
    const { longitude, latitude } = await picked;
    expect(longitude).to.be.closeTo(7.97946302, 2e-5);
    expect(latitude).to.be.closeTo(46.57483807, 2e-5);
  });

  describe('labels', () => {
    // A ridge of 300 m runs north and south, between two plains. Cells are about 340 m wide.
    const ridge = `ncols 5\nnrows 3\nxllcenter 4.99\nyllcenter 51.995\ncellsize 0.005\n${'10 10 300 10 10\n'.repeat(3)}`;
    const waypoints =
      '<gpx><wpt lat="52" lon="4.992"><name>&lt;b&gt;West</name></wpt><wpt lat="52" lon="5"><name>Top</name></wpt></gpx>';
    const files = () => [new File([ridge], 'ridge.asc'), new File([waypoints], 'a.gpx')];
    const withLabel = (place) =>
      `<heightfield-trace preset="3x3" samples="1" exaggeration="2"><cg-label ${place}>East</cg-label></heightfield-trace>`;

    it('stand at named points and at places, and hide behind the land', async () => {
      const figure = mount(withLabel('lat="52" lon="5.008"'));
      await figure.load(files());
      const seenFrom = async (camera) => {
        figure.camera = camera;
        await figure.whenSettled();
        await figure.updateComplete;
        return [...figure.shadowRoot.querySelectorAll('.pinned')].map((label) =>
          (label.querySelector('slot')?.assignedElements()[0] ?? label).textContent.trim(),
        );
      };
      expect(await seenFrom('-3000 0 400 0 0 100 40')).to.have.members(['<b>West', 'Top']);
      expect(await seenFrom('3000 0 400 0 0 100 40')).to.have.members(['East', 'Top']);
      await seenFrom('0 -1000 100 0 0 100 90');
      // 200 m above the eye, doubled, and 1,000 m away, with a focal length of 120 pixels.
      const { x, y } = figure.project([0, 0, 300]);
      expect([x, y].map(Math.round)).to.deep.equal([160, 120 - 48]);
      // That brings the label from 550 m east of the centre to 160 m, and the picture reaches 290 m.
      figure.cellSize = '100';
      expect(await seenFrom('0 -1000 1000 0 0 100 12')).to.include('East');
    });

    it('say when the terrain has no place, and then when their place is off the next one', async () => {
      const figure = mount(withLabel('lat="5" lon="52"'));
      expect((await rejection(figure.whenSettled())).message).to.match(/cannot be placed: the preset 3x3/);
      expect((await rejection(figure.load(files()))).message).to.match(/lat 5, lon 52 misses ridge.asc/);
    });
  });

  it('sets the sun by its date and time of day, in the zone that it was given', async () => {
    const figure = await mountSettled(
      tag(`src="${url('dem.tif')}" sun="2026-06-21T10:00+02:00" controls="time"`),
    );
    const changes = recordEvents(figure, 'cg-change');
    type(figure, 'date', '2026-12-21', 'date');
    await figure.updateComplete;
    type(figure, 'time', '22:15', 'time');
    expect(changes.at(-1)).to.deep.equal({ name: 'sun', value: '2026-12-21T22:15+02:00' });
    expect(figure.stats.sun.altitude).to.be.below(-30);
  });

  it('shows a drape in a national grid, and says why a track or a time has no place', async () => {
    const figure = await mountSettled(tag(`src="${url('dem.tif')}" drape="${url('swiss-jpeg-ycbcr.tif')}"`));
    expect(await hasDrape(figure)).to.be.true;
    Object.assign(figure, { drape: '', preset: '3x3', overlay: url('track.gpx') });
    expect((await rejection(figure.whenSettled())).message).to.match(
      /^track.gpx cannot be placed: the preset 3x3 has no/,
    );
    Object.assign(figure, { overlay: '', sun: '2026-06-21T10:00Z' });
    expect((await rejection(figure.whenSettled())).message).to.match(/^The sun cannot be set by the time/);
    expect(shareOf(await screenOf(figure))).to.be.above(0.1);
  });

  it('takes files that are dropped together, copies them, and lets each be removed', async () => {
    const figure = await mountSettled(tag('preset="3x3"'));
    await drop(
      figure,
      'degrees.wld',
      'track.kml',
      'degrees.png',
      'dem.tif',
      await fileOf('track-swiss.geojson', 'b.json'),
    );
    const copy = await mountSettled(await figure.toHTML());
    expect(await hasDrape(copy)).to.be.true;
    expect(difference(await screenOf(copy), await screenOf(figure), 0)).to.equal(0);
    copy.remove();

    await click(tool(figure, 'settings'));
    expect(listed(figure)).to.deep.equal(['dem.tif', 'degrees.png', 'track.kml, b.json']);
    tool(figure, 'remove-drape').click();
    await figure.whenSettled();
    expect([await hasDrape(figure), await hasTrack(figure)]).to.deep.equal([false, true]);
    tool(figure, 'remove-overlay').click();
    await figure.whenSettled();
    expect(await hasTrack(figure)).to.be.false;
    tool(figure, 'remove-terrain').click();
    await figure.whenSettled();
    expect([figure.stats.columns, listed(figure)]).to.deep.equal([3, []]);
  });

  it('takes them one after another in any order, and drops those that miss the next terrain', async () => {
    const figure = await mountSettled(tag('preset="3x3"'));
    await rejection(drop(figure, 'track.gpx'));
    await drop(figure, 'dem.tif');
    expect(await hasTrack(figure)).to.be.true;
    await drop(figure, 'degrees.png');
    const stretched = await screenOf(figure);
    await drop(figure, 'degrees.wld');
    expect(difference(await screenOf(figure), stretched)).to.be.above(0.01);
    await drop(figure, await fileOf('dem.tif', 'again.tif'));
    expect(await hasDrape(figure)).to.be.true;
    await drop(figure, lowland());
    expect([await hasDrape(figure), await hasTrack(figure)]).to.deep.equal([false, false]);
    expect(await figure.toHTML()).not.to.match(/drape|overlay/);
  });

  it("keeps the page's time through a dropped file with no place, for the next that has one", async () => {
    const figure = await mountSettled(tag(`src="${url('dem.tif')}" sun="2026-06-21T11:00Z"`));
    await drop(figure, grey());
    expect(figure.stats.sun).to.deep.equal({ azimuth: 315, altitude: 45 });
    expect(await figure.toHTML()).not.to.include('sun=');
    await drop(figure, 'dem.tif');
    expect(figure.stats.sun.altitude).to.be.closeTo(66.1, 0.1);
  });

  it('exaggerates a dropped lowland, and says so, unless the page sets a number', async () => {
    const figure = await mountSettled(tag('preset="3x3" show="scale"'));
    await drop(figure, lowland());
    expect([figure.exaggeration, figure.stats.exaggeration]).to.deep.equal(['auto', 15]);
    expect(part(figure, '[part~="legend"]').textContent).to.match(/[125]00 m\s*Heights × 15/);
    await Object.assign(figure, { preset: 'mount' }).whenSettled();
    expect(figure.exaggeration).to.equal(1);
    figure.setAttribute('exaggeration', '1');
    await drop(figure, lowland());
    expect(figure.stats.exaggeration).to.equal(1);
  });

  it('ends a typed scale with its file, and says of a pick that its scale is assumed', async () => {
    const figure = await mountSettled(tag('preset="3x3" controls="cell-size height-range"'));
    await drop(figure, grey());
    const picked = nextEvent(figure, 'cg-pick');
    await click(figure, [160, 90]);
    expect((await picked).assumed).to.equal('cell size and height range');
    await figure.whenSettled();
    expect(part(figure, '[part~="ray"]').textContent).to.include('assumed');
    type(figure, 'cell-size', '7');
    type(figure, 'height-range', '0 3');
    await figure.whenSettled();
    expect(figure.stats.cellSize).to.deep.equal([7, 7]);
    const loaded = nextEvent(figure, 'cg-load');
    await figure.load(url('dem.tif'));
    expect((await loaded).bounds.max[2]).to.be.closeTo(1999.9, 0.1);
    expect([figure.stats.cellSize, figure.cellSize, figure.heightRange]).to.deep.equal([[30, 30], '', '']);
  });
});
