// Figures for the files that the student programs wrote for the site, and ways to read a comparison's interface.
import { mountSettled, part, tool, until } from './figures.js';
import { click } from './input.js';

export const MINE = '/demo/data/mine';

const ROOM = `src="${MINE}/room.obj" quality="textbook" patches="faces" hemicube="32" stop-after="0"`;

/** For each kind: its tag and attributes, a file with one mistake, and the code that names it. */
export const KINDS = {
  'form factors': ['radiosity-room', ROOM, 'form-factors.txt', 'side-without-z'],
  radiosities: ['radiosity-room', ROOM, 'radiosity.txt', 'side-without-z'],
  'a sphere tree': [
    'qsplat-viewer',
    `src="${MINE}/ring.obj" sampling="vertices"`,
    'tree.txt',
    'centers-only',
  ],
  'a refined mesh': [
    'vdr-mesh',
    `src="${MINE}/stone.mmf" camera="0 0 5 0 0 0 28" compare-size="400x400"`,
    'refined.obj',
    'reversed-orientation',
  ],
  'a traced picture': [
    'heightfield-trace',
    `src="${MINE}/hills.asc" samples="1" camera="250 -1500 1150 0 -90 40 34" sun="250 24"`,
    'hills.png',
    'half-cell',
  ],
  'a morph': ['morph-editor', 'from="block" to="cone"', 'morph.obj', 'missing-family'],
  'a motion': ['morph-editor', 'preset="screw" readonly', 'poses.txt', 'long-way'],
};

/** Wide enough for three panes in a row, over the findings. */
const WIDE = 'style="width: 600px; max-width: none; height: 420px"';

export function mountKind(kind, more = `compare="${MINE}/${KINDS[kind][2]}"`, size = WIDE) {
  const [tag, attributes] = KINDS[kind];
  return mountSettled(`<${tag} ${more} ${attributes} ${size}></${tag}>`);
}

export const fileOf = async (name) => new File([await (await fetch(`${MINE}/${name}`)).blob()], name);

export async function numbersIn(name) {
  const text = await (await fetch(`${MINE}/${name}`)).text();
  return text
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
}

export const codesOf = (figure) => figure.verdict?.findings.map(({ code }) => code);

/** Presses the Compare button, and answers the browser's dialog, which no test can reach, with a file. */
export async function compareByButton(figure, file) {
  let isChosen = false;
  HTMLInputElement.prototype.click = function () {
    Object.defineProperty(this, 'files', { value: [file] }).dispatchEvent(new Event('change'));
    isChosen = true;
  };
  try {
    await click(tool(figure, 'compare'));
    await until(() => isChosen);
  } finally {
    delete HTMLInputElement.prototype.click;
  }
}

/** The inspector's rows, as `{ name: [yours, ours] }` with each a list of numbers. */
export function bothSets(figure) {
  const rows = [...figure.shadowRoot.querySelectorAll('[part~="inspection"] tbody tr')];
  return Object.fromEntries(
    rows.map(({ cells: [name, ...cells] }) => [
      name.textContent.trim(),
      cells.map((cell) => cell.textContent.trim().split(', ').map(Number)),
    ]),
  );
}

export const inspectedTitle = (figure) => part(figure, '[part~="inspection"] strong')?.textContent;

/** Where to click for a point of one of the three panes in a row, given in pixels from its middle. */
export function inPane(figure, index, [dx, dy] = [0, 0]) {
  const { clientWidth: width, clientHeight: height } = part(figure, '.picture');
  return [2 + ((width - 4) * (index + 0.5)) / 3 + dx, (height - 20) / 2 + dy];
}

/** The pixels of one of three panes in a row, without its title. */
export function paneOf({ data, width, height }, index) {
  const ratio = width / 600;
  const across = Math.floor(190 * ratio);
  const left = Math.round((4 + (index * 596) / 3) * ratio);
  const rows = Array.from({ length: Math.floor(height - 26 * ratio) }, (_, y) => [
    ...data.subarray(4 * (y * width + left), 4 * (y * width + left + across)),
  ]);
  return { data: rows.flat(), width: across, height: rows.length };
}
