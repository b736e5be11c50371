// MMF in the dialect of `qslim -Mlog`.
import { bakeColors } from '../../geometry/color/bake.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { inSlices, mapWork } from '../../slices.js';
import type { Work } from '../../work.js';
import { SHARE_OF_BYTE } from '../mesh/write/mesh-writers.js';
import { checkMmfBytes } from './mmf-size.js';
import type { Contractions, FaceLists } from './mmf.js';

const PHASE = 'write';
const LINES_PER_PIECE = 4096;

/** So many lines of one kind, and what writes each. */
type Section = [count: number, line: (index: number) => string];

function faceIds({ starts, faces }: FaceLists, index: number): string {
  let text = '';
  for (let at = starts[index]; at < starts[index + 1]; at++) text += ` ${faces[at] + 1}`;
  return text;
}

/**
 * The file as consecutive pieces, since a large one would not fit a string. Positions are written exactly.
 * Offsets are small beside them, and have nine digits. Materials and textures become vertex colours.
 */
export function* writeMmf(
  mesh: Mesh,
  { count, pairs, offsets, killed, changed }: Required<Omit<Contractions, 'lines'>>,
  name = 'The mesh',
): Work<Uint8Array<ArrayBuffer>[]> {
  const { positions, triangles } = mesh;
  const { colors } = bakeColors(mesh);
  const triple = (index: number, item: (at: number) => number): string =>
    `${item(3 * index)} ${item(3 * index + 1)} ${item(3 * index + 2)}`;
  const vertex = (index: number): string => `v ${triple(index, (at) => positions[at])}`;
  const face = (index: number): string => `f ${triple(index, (at) => triangles[at] + 1)}`;
  const color = (index: number): string => `c ${triple(index, (at) => SHARE_OF_BYTE[colors![at]])}`;
  const contraction = (index: number): string =>
    `v% ${pairs[2 * index] + 1} ${pairs[2 * index + 1] + 1} ` +
    `${triple(index, (at) => Number(offsets[at].toPrecision(9)))}${faceIds(killed, index)} &${faceIds(changed, index)}`;
  const sections: Section[] = [
    [1, () => 'begin'],
    [positions.length / 3, vertex],
    [triangles.length / 3, face],
    [colors ? 1 : 0, () => 'bind c vertex'],
    [colors ? colors.length / 3 : 0, color],
    [1, () => 'end'],
    [count, contraction],
  ];

  const pieces: Uint8Array<ArrayBuffer>[] = [];
  function writeSection([lineCount, line]: Section): Work<void> {
    const addPiece = (start: number, end: number): void => {
      let text = '';
      for (let index = start; index < end; index++) text += `${line(index)}\n`;
      pieces.push(new TextEncoder().encode(text) as Uint8Array<ArrayBuffer>);
    };
    return inSlices(PHASE, lineCount, addPiece, LINES_PER_PIECE);
  }
  yield* mapWork(PHASE, sections, writeSection, ([lineCount]) => lineCount);
  const bytes = pieces.reduce((sum, { length }) => sum + length, 0);
  checkMmfBytes(name, triangleCount(mesh), bytes);
  return pieces;
}
