import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readRoom } from '../../../src/core/radiosity/files/read-room.js';
import { radiosityAt } from '../../../src/core/radiosity/display/probing.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';

/** The most that any face's mean may be wrong, and the most for the root mean square over probes. */
export const TARGETS = { standard: { face: 0.02, probes: 0.02 }, high: { face: 0.01, probes: 0.015 } };

const fileAt = (path) => ({ name: basename(path), bytes: new Uint8Array(readFileSync(path)) });

export async function sceneAt(path) {
  const source = { files: [fileAt(path)], findCompanion: async (name) => fileAt(join(dirname(path), name)) };
  return (await readRoom(source)).scene;
}

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

const relativeErrors = (ours, reference) =>
  reference.map((value, channel) => (value === ours[channel] ? 0 : Math.abs(ours[channel] / value - 1)));

/** Relative errors per channel: the worst over face means, and the root mean square over probes. */
export function errorsOf(solved, { faces, probes }) {
  const surface = new RoomSurface(solved.mesh);
  const faceErrors = faces.map(({ index, radiosity }) =>
    Math.max(...relativeErrors(solved.faces[index].radiosity, radiosity)),
  );
  const probeErrors = probes.flatMap(({ position, normal, radiosity }) =>
    relativeErrors(radiosityAt(surface.nearest(position, normal), solved, solved.lighting), radiosity),
  );
  const face = Math.max(...faceErrors);
  const meanSquare =
    probeErrors.reduce((sum, error) => sum + error ** 2, 0) / Math.max(1, probeErrors.length);
  return { face, worstFace: faces[faceErrors.indexOf(face)].index, probes: Math.sqrt(meanSquare) };
}
