// "Copy as HTML" as a property: whatever was done to a figure, its copy shows the same picture.
import { expect } from 'chai';
import { seededRandom } from '../../src/core/random.js';
import '../../src/elements/index.js';
import { difference, mountSettled, screenOf } from '../support/figures.js';
import { drag, dropFiles, press } from '../support/input.js';
import { samples, sampleTag } from '../support/samples.js';

const ACTIONS_PER_RUN = 6;
/** These would make a figure slow, or keep it moving. */
const LEFT_ALONE = ['preset', 'quality', 'mode', 'autoplay'];

const KINDS = [
  ...Object.keys(samples).map((tag) => [tag, {}]),
  ['morph-editor', { mode: 'pose' }],
  ['morph-editor', { mode: 'animation' }],
];

function actionsOn(figure, any) {
  const offered = Object.entries(figure.constructor.settings).filter(
    ([name, { panel = true }]) =>
      !LEFT_ALONE.includes(name) && (typeof panel === 'function' ? panel(figure) : panel),
  );
  const valuesOf = ({ control, default: standard }) =>
    ({ choice: [...(control.options ?? []), standard], words: control.options, flag: [true, false] })[
      control.kind
    ];
  const change = () => {
    const [name, setting] = any(offered.filter(([, setting]) => valuesOf(setting)));
    figure[name] = any(valuesOf(setting));
    return `${name} = ${figure[name]}`;
  };
  const named = (name, action) => async () => (await action(), name);
  const { file } = samples[figure.localName];
  return [
    change,
    change,
    change,
    named('step', () => figure.step()),
    named('pause', () => figure.pause()),
    named('drag', () => drag(figure, [100, 70], [100 + any([-40, 30]), 85])),
    named('zoom', () => (figure.focus(), press(any(['+', '-'])))),
    named('reshape', () => (figure.style.aspectRatio = any(['1', '5 / 4']))),
    ...(['pose', 'animation'].includes(figure.mode)
      ? []
      : [named('drop', () => dropFiles(figure, [new File([file.bytes], file.name)], [25, 75]))]),
  ];
}

for (const [kind, [tag, attributes]] of KINDS.entries()) {
  for (const seed of [1, 2]) {
    it(`<${tag}> ${attributes.mode ?? ''} copies as the same picture, seed ${seed}`, async () => {
      const random = seededRandom(100 * kind + seed);
      const any = (items) => items[Math.floor(random() * items.length)];
      // With an id of its own, its copy does not take its place on the page, and with that its kept edits.
      const figure = await mountSettled(
        sampleTag(tag, { ...attributes, id: crypto.randomUUID(), style: 'width: 200px' }),
      );
      const done = [];
      for (let count = 0; count < ACTIONS_PER_RUN; count++) {
        done.push(await any(actionsOn(figure, any))());
        await figure.whenSettled();
      }
      const [picture, html] = [await screenOf(figure), await figure.toHTML()];
      figure.remove();
      const copy = await mountSettled(html);
      expect(difference(picture, await screenOf(copy)), `${done.join('; ')}: ${html.split('>')[0]}`).to.equal(
        0,
      );
    });
  }
}
