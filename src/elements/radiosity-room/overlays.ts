// What <radiosity-room> lays over the light: the ambient term, unshot power, the shooter, a patch's form factors.
import type { UpAxis } from '../../core/geometry/camera/framing.js';
import { add, addScaled, scale, type Vec3 } from '../../core/geometry/vector.js';
import { borderOf } from '../../core/radiosity/display/outlines.js';
import type { SavedRoom } from '../../core/radiosity/files/saved-room.js';
import { INK } from '../figure/drawing/color.js';
import { createLineDrawer, Lines } from '../figure/drawing/lines.js';
import { memoize } from '../figure/memo.js';
import { hasWord } from '../figure/settings/settings.js';
import type { Layer, RoomPicture } from '../radiosity/renderer.js';
import { card } from '../ui/card.js';
import type { Extras } from '../ui/chrome.js';
import { heatPaint, unshotPaint } from './paints.js';
import { patchCard } from './patch-card.js';
import type { InspectedPatch, Shown } from './solving.js';
import { unshotPlot } from './unshot.js';

/** The patch's outline, with a hemicube standing on it. */
function hemicubeLines(
  { drawing: { mesh }, patch, center, uAxis, vAxis, normal, area }: InspectedPatch,
  roomSize: number,
  lines: Lines,
): void {
  // As wide as its patch, but neither too small to see nor so large as to hide the room.
  const radius = Math.min(Math.max(Math.sqrt(area) / 2, roomSize / 60), roomSize / 12);
  const base = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].map(([u, v]): Vec3 => addScaled(addScaled(center, uAxis, u * radius), vAxis, v * radius));
  const top = base.map((corner) => add(corner, scale(normal, radius)));
  for (const [from, to] of borderOf(mesh, (element) => mesh.patches[element] === patch))
    lines.segment(from, to, [1, 1, 1, 1]);
  lines.loop(base, INK.green).loop(top, INK.green);
  base.forEach((corner, index) => lines.segment(corner, top[index], INK.green));
}

function marksOf(
  { room, shooters }: Shown,
  showsShooter: boolean,
  inspected: InspectedPatch | undefined,
  roomSize: number,
): Lines {
  const { mesh } = room.solution;
  const lines = new Lines();
  if (showsShooter && shooters && !room.isFinished) {
    const patches = new Set(shooters);
    for (const [from, to] of borderOf(mesh, (element) => patches.has(mesh.patches[element])))
      lines.segment(from, to, INK.orange);
  }
  if (inspected) hemicubeLines(inspected, roomSize, lines);
  return lines;
}

const markLayer: Layer = (regl) => {
  const drawLines = createLineDrawer(regl);
  return ({ marks, view }) => drawLines(marks!, view, { width: 2, onTop: true });
};

export class Overlays {
  readonly #unshot = memoize(unshotPaint);
  readonly #heat = memoize(heatPaint);
  readonly #marks = memoize(marksOf);

  over(
    picture: RoomPicture,
    shown: Shown,
    show: string,
    inspected: InspectedPatch | undefined,
    roomSize: number,
  ): RoomPicture {
    const { room } = shown;
    const marks = this.#marks(shown, hasWord(show, 'shooter'), inspected, roomSize);
    const layers = marks.data.length > 0 ? [...picture.layers, markLayer] : picture.layers;
    if (inspected) {
      const { surfaces } = inspected.drawing;
      return {
        ...picture,
        marks,
        layers,
        surfaces,
        irradiance: undefined,
        paint: this.#heat(inspected, room.scene),
      };
    }
    return {
      ...picture,
      marks,
      layers,
      ambient: hasWord(show, 'ambient') ? room.solution.lighting.ambient : undefined,
      paint: hasWord(show, 'unshot') && !room.isFinished ? this.#unshot(room) : undefined,
    };
  }

  cards(
    { state, materials }: SavedRoom,
    { show, up }: { show: string; up: UpAxis },
    inspected: InspectedPatch | undefined,
    close: () => void,
  ): Pick<Extras, 'stats' | 'lasting' | 'cards'> {
    const history = unshotPlot(state.history);
    const showsPlot = hasWord(show, 'unshot') && !hasWord(show, 'stats');
    return {
      stats: history,
      lasting: showsPlot ? [card(history, { title: 'Unshot power', part: 'unshot' })] : [],
      cards: inspected && patchCard(inspected, materials, up, close),
    };
  }
}
