import { expect } from 'chai';
import '../../src/elements/index.js';
import { farCube, INLINE_CUBE } from '../support/cube.js';
import { difference, mount, mountSettled, pixelsOf, rejection, screenOf } from '../support/figures.js';
import { dropFiles } from '../support/input.js';

/** With 90° and a picture 240 pixels high, one unit at a depth of one is 120 pixels. */
const CAMERA = 'camera="0 0 5 0 0 0 90"';

async function pinned(figure) {
  await figure.whenSettled();
  await figure.updateComplete;
  return [...figure.shadowRoot.querySelectorAll('.pinned')].map((label) =>
    (label.querySelector('slot')?.assignedElements()[0] ?? label).textContent.trim(),
  );
}

describe('project() and currentCamera', () => {
  it('follow the pinhole formula, in the file’s coordinates', async () => {
    const figure = mount('<vdr-mesh camera="500 0 50 500 0 0 90"></vdr-mesh>');
    await figure.load(farCube());
    const { x, y } = figure.project([510, 5, 10]);
    expect([x, y].map(Math.round)).to.deep.equal([160 + 30, 120 - 15]);
    expect(figure.project([500, 0, 51])).to.equal(null);
  });

  it('give the opening view as a camera that reproduces it', async () => {
    const figure = mount(`<vdr-mesh>${INLINE_CUBE}</vdr-mesh>`);
    expect([figure.currentCamera, figure.project([0, 0, 0])]).to.deep.equal(['', null]);
    await figure.whenSettled();
    const opening = await screenOf(figure);
    figure.camera = figure.currentCamera;
    await figure.whenSettled();
    expect(figure.camera).not.to.equal('');
    expect(difference(await screenOf(figure), opening)).to.be.below(0.001);
  });
});

describe('<cg-label>', () => {
  const FRONT_AND_BACK = '<cg-label at="0 0 1">front</cg-label><cg-label at="0 0 -1">back</cg-label>';

  for (const tag of ['vdr-mesh', 'qsplat-viewer']) {
    it(`hides behind the model of <${tag}>, and leaves the canvas as it was`, async () => {
      const figure = mount(`<${tag} ${CAMERA}>${INLINE_CUBE}${FRONT_AND_BACK}</${tag}>`);
      expect(await pinned(figure)).to.deep.equal(['front']);
      figure.camera = '0 0 -5 0 0 0 90';
      expect(await pinned(figure)).to.deep.equal(['back']);
      const labelled = await screenOf(figure);
      for (const label of figure.querySelectorAll('cg-label')) label.remove();
      expect(await pinned(figure)).to.deep.equal([]);
      expect(difference(await screenOf(figure), labelled, 0)).to.equal(0);
    });
  }

  it('shows on a room’s lamp, which is seen at a slant, and not behind its tall block', async () => {
    const figure = mount(`<radiosity-room quality="textbook" hemicube="8" subdivisions="0" stop-after="1">
      <cg-label at="0 1.98 0">lamp</cg-label><cg-label at="-0.3 0.3 -0.95">wall</cg-label></radiosity-room>`);
    expect(await pinned(figure)).to.deep.equal(['lamp']);
  });

  it('stands by its point, inside the figure and off other labels', async () => {
    const figure = mount(`<vdr-mesh ${CAMERA} controls="none">${INLINE_CUBE}
      <cg-label at="6.5 4.9 0">a long label in the corner</cg-label><cg-label at="9 0 0">out of view</cg-label>
      <cg-label at="0 0 1">one</cg-label><cg-label at="0.1 0 1">two</cg-label></vdr-mesh>`);
    expect(await pinned(figure)).to.have.length(3);
    const [whole, corner, , one, two] = [figure, ...figure.querySelectorAll('cg-label')].map((each) =>
      each.getBoundingClientRect(),
    );
    expect(corner.right).to.be.within(whole.right - 20, whole.right);
    expect(corner.top).to.be.within(whole.top, whole.top + 20);
    expect((one.left + one.right) / 2 - whole.left).to.be.closeTo(160, 1);
    expect(one.bottom - whole.top).to.be.within(100, 120);
    expect(one.right <= two.left || one.bottom <= two.top + 1).to.be.true;
  });

  it('works by for, holds a live value, belongs to its step, and leaves the user’s model alone', async () => {
    const root = mount(`<div><vdr-mesh id="f" ${CAMERA}>${INLINE_CUBE}</vdr-mesh>
      <cg-label for="f" at="0 0 1">error <cg-value name="pixel-error"></cg-value></cg-label>
      <cg-step for="f" pixel-error="3"><cg-label at="1 1 1">&lt;b>corner</cg-label></cg-step></div>`);
    const figure = root.firstElementChild;
    expect(await pinned(figure)).to.deep.equal(['error 1']);
    root.lastElementChild.activate();
    expect(await pinned(figure)).to.deep.equal(['error 3', '<b>corner']);
    dropFiles(figure, [farCube()]);
    root.children[1].at = '500 0 10';
    expect(await pinned(figure)).to.deep.equal([]);
  });

  it('is in a saved picture, at its point and in proportion, unless it is hidden', async () => {
    const figure = await mountSettled(`<vdr-mesh ${CAMERA}>${INLINE_CUBE}</vdr-mesh>`);
    const save = async () => pixelsOf(await figure.toBlob({ width: 640 }));
    const plain = await save();
    figure.insertAdjacentHTML('beforeend', '<cg-label at="0 0 -1">back</cg-label>');
    expect(difference(await save(), plain)).to.equal(0);
    figure.insertAdjacentHTML('beforeend', '<cg-label at="1 -1 1">corner</cg-label>');
    const { data } = await save();
    const rows = [...data.keys()]
      .filter((at) => data[at] !== plain.data[at])
      .map((at) => Math.floor(at / 4 / 640));
    // The point is at row 2 × (120 + 30). Its dot reaches 4 CSS pixels down, and its text 7 + 18 up.
    expect(rows[0]).to.be.closeTo(300 - 50, 1);
    expect(rows.at(-1)).to.be.closeTo(300 + 8, 1);
  });

  it('says what is wrong with its place', async () => {
    const figure = mount('<vdr-mesh preset="cube" hidden><cg-label at="0,5 1 2">top</cg-label></vdr-mesh>');
    expect((await rejection(figure.whenSettled())).message).to.include('The label "top" needs at="x y z"');
    Object.assign(figure.firstElementChild, { at: null, lat: 46, lon: 8 });
    expect((await rejection(figure.whenSettled())).message).to.include('Only a terrain');
  });
});
