import { expect } from 'chai';
import { distance, dot } from '../../src/core/geometry/vector.js';
import { poseFromAngles } from '../../src/core/motion/pose.js';
import { difference, mountSettled, part, rejection, shareOf, tool } from '../support/figures.js';
import {
  canTouch,
  click,
  drag,
  dropFiles,
  pagePoint,
  perform,
  press,
  touchDrag,
  type,
} from '../support/input.js';
import {
  dragHandle,
  dragRing,
  handleOf,
  isBlue,
  isGreen,
  isRed,
  mountEditor,
  poseFile,
  START,
  TWO,
  withPoses,
  pictureOf,
  saved,
  skipDrawing,
  typeInto,
  use,
  useTool,
} from '../support/morph-editor.js';
import { poseGap } from '../support/poses.js';

/** Seen from +x, so that the screen's right is −z: a handle that used the world's axes would fail. */
const fromTheSide = () => withPoses([START], 'camera="10 1 0 0 1 0 30"');

/** Where the object is, found by saving it in the last slot and then undoing that. */
async function poseOf(figure) {
  part(figure, '.picture').focus();
  await press('Shift', 'Digit9');
  const pose = (await saved(figure)).poses.at(-1);
  await press('Control', 'KeyZ');
  await figure.whenSettled();
  return pose;
}

describe('the picture of <morph-editor mode="pose">', () => {
  it('shows five instances in green, red and blue, and the axis', async () => {
    const figure = await mountEditor('preset="screw" readonly show="instances"');
    const picture = await pictureOf(figure);
    const [green, red, blue] = [isGreen, isRed, isBlue].map((test) => shareOf(picture, test));
    expect(Math.min(green, blue)).to.be.above(0.003);
    expect(red).to.be.above(1.5 * Math.max(green, blue));
    const isPurple = (r, g, b) => r > g + 30 && b > r + 30;
    expect(shareOf(picture, isPurple)).to.equal(0);
    figure.show = 'axis';
    expect(shareOf(await pictureOf(figure), isPurple)).to.be.above(0.001);
  });

  it('copies its edits into the tag', async () => {
    const figure = await withPoses(TWO);
    await dragHandle(figure, 'move', [30, -60]);
    await use(figure, '[data-slot="3"]');
    await dragRing(figure, 60);
    const copy = await mountSettled(await figure.toHTML());
    expect(await saved(copy)).to.deep.equal(await saved(figure));
    expect(difference(await pictureOf(copy), await pictureOf(figure))).to.equal(0);
    // Time puts the object back on its path, in the copy too.
    figure.t = 0.3;
    const later = await mountSettled(await figure.toHTML());
    expect(difference(await pictureOf(later), await pictureOf(figure))).to.equal(0);
  });
});

describe('<morph-editor mode="pose">', () => {
  skipDrawing();

  it('moves the object in the plane of the screen, under the pointer, and in depth', async () => {
    const figure = await fromTheSide();
    const [x, y] = handleOf(figure, 'move');
    await dragHandle(figure, 'move', [80, -40]);
    expect(handleOf(figure, 'move')[0]).to.be.closeTo(x + 80, 1);
    expect(handleOf(figure, 'move')[1]).to.be.closeTo(y - 40, 1);
    const moved = await poseOf(figure);
    expect(moved.O[0]).to.be.closeTo(0, 1e-9);
    expect(moved.O[2]).to.be.below(-0.5);
    await dragHandle(figure, 'depth', [0, -50]);
    const pushed = await poseOf(figure);
    expect(pushed.O[0]).to.be.below(-0.5);
    expect(pushed.O.slice(1)).to.deep.equal(moved.O.slice(1));
  });

  it('turns it about its centre by the ring and by the ball', async () => {
    const figure = await fromTheSide();
    await dragRing(figure, 90);
    expect(poseGap(await poseOf(figure), poseFromAngles(START.O, [90, 0, 0]))).to.be.below(0.03);
    await useTool(figure, 'undo');
    const [x, y, radius] = handleOf(figure, 'tumble');
    await drag(figure, [x - 0.3 * radius, y + 0.7 * radius], [x + 0.3 * radius, y + 0.7 * radius]);
    const { O, U } = await poseOf(figure);
    expect(O).to.deep.equal(START.O);
    // The nose pointed at the viewer, and has followed the pointer to the right.
    expect(U[2]).to.be.below(-0.4);
  });

  it('snaps with Shift and slows with Alt', async () => {
    const figure = await fromTheSide();
    await dragRing(figure, 49, ['Shift']);
    await dragHandle(figure, 'move', [63, 0], { keys: ['Shift'] });
    const snapped = await poseOf(figure);
    expect(Math.abs(snapped.O[2] * 4) % 1).to.equal(0);
    expect(poseGap(snapped, poseFromAngles(snapped.O, [45, 0, 0]))).to.be.below(1e-12);
    const [x] = handleOf(figure, 'move');
    await dragHandle(figure, 'move', [-100, 0], { keys: ['Alt'] });
    expect(handleOf(figure, 'move')[0]).to.be.closeTo(x - 20, 1);
  });

  (canTouch ? it : it.skip)('is moved by touch', async () => {
    const figure = await fromTheSide();
    const [x, y] = handleOf(figure, 'move');
    await touchDrag(figure, [x, y], [x + 60, y]);
    expect((await poseOf(figure)).O[2]).to.be.below(-0.5);
  });

  it('is moved by keys and by typing', async () => {
    const figure = await fromTheSide();
    await click(figure, handleOf(figure, 'move'));
    for (const key of ['KeyD', 'KeyW', 'KeyW', 'KeyU']) await press(key);
    expect(poseGap(await poseOf(figure), poseFromAngles([0, 1.5, -0.25], [15, 0, 0]))).to.be.below(1e-9);
    await useTool(figure, 'settings');
    part(figure, '[aria-label="Position x"]').select();
    part(figure, '[aria-label="Position x"]').focus();
    await type('-1,25\n');
    expect((await poseOf(figure)).O[0]).to.equal(-1.25);
  });

  it('saves and recalls by function keys, digits and slots, but only while it has the focus', async () => {
    const figure = await withPoses([]);
    await press('Shift', 'F2');
    expect(figure.stats.poses).to.equal(0);
    const places = [];
    for (const save of [
      () => press('Shift', 'F2'),
      () => press('Shift', 'Digit4'),
      () => click(part(figure, '[data-slot="7"]')),
    ]) {
      await dragHandle(figure, 'move', [45, -15]);
      places.push(handleOf(figure, 'move'));
      await save();
    }
    expect((await saved(figure)).slots).to.deep.equal([2, 4, 7]);
    for (const [at, recall] of [
      () => press('Digit2'),
      () => press('F4'),
      () => click(part(figure, '[data-slot="7"]')),
    ].entries()) {
      await recall();
      await figure.whenSettled();
      expect(handleOf(figure, 'move')).to.deep.equal(places[at]);
    }
    await useTool(figure, 'clear-pose');
    expect((await saved(figure)).slots).to.deep.equal([2, 4]);
  });

  it('undoes a drag in one step, and forgets one that Escape ends', async () => {
    const figure = await fromTheSide();
    const before = handleOf(figure, 'move');
    await dragHandle(figure, 'move', [70, 10], { steps: 6 });
    const after = handleOf(figure, 'move');
    await useTool(figure, 'undo');
    expect(handleOf(figure, 'move')).to.deep.equal(before);
    expect(tool(figure, 'undo').ariaDisabled).to.equal('true');
    const [x, y] = pagePoint(figure, before);
    await perform(
      ['mouse', 'move', x, y],
      ['mouse', 'down'],
      ['mouse', 'move', x - 50, y],
      ['keyboard', 'press', 'Escape'],
      ['mouse', 'up'],
    );
    await press('Control', 'Shift', 'KeyZ');
    await figure.whenSettled();
    expect(handleOf(figure, 'move')).to.deep.equal(after);
  });

  it('keeps the angles as they were typed', async () => {
    const figure = await fromTheSide();
    await useTool(figure, 'settings');
    await typeInto(figure, 'Degrees about y', '120\n');
    await typeInto(figure, 'Degrees about x', '30\n');
    expect(poseGap(await poseOf(figure), poseFromAngles(START.O, [30, 120, 0]))).to.be.below(1e-12);
  });

  it('fills one slot for a double click, and undoes that on any keyboard layout', async () => {
    const figure = await withPoses(TWO);
    await perform(['mouse', 'click', ...pagePoint(tool(figure, 'add-pose')), { count: 2 }]);
    expect(figure.stats.poses).to.equal(3);
    const posesAfter = (key, code) => {
      part(figure, '.picture').dispatchEvent(
        new KeyboardEvent('keydown', { key, code, ctrlKey: true, composed: true }),
      );
      return figure.stats.poses;
    };
    // Russian, and then German, where Y and Z change places.
    expect([posesAfter('я', 'KeyZ'), posesAfter('y', 'KeyZ'), posesAfter('z', 'KeyY')]).to.deep.equal([
      2, 3, 2,
    ]);
  });

  it('follows the screw or a straight line, and gives its angle and slide', async () => {
    const figure = await withPoses(TWO);
    expect(figure.stats.angle).to.be.closeTo(Math.PI / 2, 1e-12);
    expect(figure.stats.slide).to.be.closeTo(1, 1e-12);
    const onScrew = await poseOf(figure);
    // A quarter turn about the line x = 0, y = 3.
    expect(distance(onScrew.O, [0, 3 - Math.sqrt(8), 0.5])).to.be.below(1e-12);
    expect(dot(onScrew.U, [1, 1, 0])).to.be.closeTo(Math.SQRT2, 1e-12);
    Object.assign(figure, { motion: 'linear', t: 0.5 });
    expect((await poseOf(figure)).O).to.deep.equal([0, 1, 0.5]);
  });

  it('leaves the work alone for a bad file, and can undo a good one', async () => {
    const figure = await withPoses(TWO);
    const error = await rejection(
      figure.load(new File([poseFile(START, { ...START, U: [-1, 0, 0] })], 'bad.json')),
    );
    expect(error.message).to.match(/bad.json, pose 2: it is mirrored/);
    expect((await saved(figure)).poses).to.deep.equal(TWO);
    dropFiles(figure, [new File(['0 1 0  1 0 0  0 1 0  0 0 1'], 'one.txt')]);
    await figure.whenSettled();
    expect((await saved(figure)).poses).to.deep.equal([START]);
    await useTool(figure, 'undo');
    expect((await saved(figure)).poses).to.deep.equal(TWO);
  });
});
