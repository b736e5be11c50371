// Files do not say where the inside of a room is, which sides of their faces are in it, or whether it has any light
// worth the name. The survey finds out by casting rays, once for each scene. It fills the scene's box with a grid of
// points (`point-grid.ts`), picks those that are in the room (`interior.ts`), and lights the sides of the faces that
// they can see (`sides.ts`). The same points then place the added light, the cutaway's walls and the cameras.
//
// Its thresholds are rules of thumb and not derived, so each says what it has to tell apart.
import type { Box } from '../../geometry/bounds.js';
import type { UpAxis } from '../../geometry/camera/framing.js';
import { add, subtract, type Vec3 } from '../../geometry/vector.js';
import { seededRandom } from '../../random.js';
import { stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { sceneBox, Side, type Scene } from '../scene/scene.js';
import { placePanels, placeSun } from './added-light.js';
import { MOST_LOST_ON_BACKS, withFileSides, type Survey, type Viewpoint } from './findings.js';
import { SurveyGeometry } from './geometry.js';
import { findInterior, hasSquareWalls, type Interior } from './interior.js';
import { outerWalls } from './outer-walls.js';
import {
  areLampsNegligible,
  doesLightReach,
  doLampsReach,
  emittedPowers,
  isPlain,
  landingShares,
  shareOnBacks,
} from './own-light.js';
import { boxesOf, boxRound, diagonalOf, findBackdrop, findParts, type Backdrop } from './parts.js';
import { placeGridPoints } from './point-grid.js';
import { voteOnSides } from './sides.js';
import { cutawayFraming, walkStart, wholeFraming } from './viewpoints.js';

/**
 * A scene that is lit as it was written is cut open only if this share of its area is seen only from outside. Then it
 * has thick walls, whose outer skins would hide it, and not just a stray face.
 */
const LEAST_EXTERIOR = 0.05;

const step = stepsOf('survey', { casters: 4, wholeGrid: 1, innerGrid: 1, vote: 4 });

/** What looks like a backdrop may be the walls round one small object, so the whole scene is tried first. */
function* findRoom(
  geometry: SurveyGeometry,
  partBoxes: Box[],
  backdrop: Backdrop | undefined,
  random: () => number,
): Work<{ interior?: Interior; box: Box; backdrop?: Backdrop }> {
  const fills = (interior: Interior | undefined, box: Box): boolean =>
    !!interior?.isRoofed && diagonalOf(interior.box) > diagonalOf(box) / 2;
  const box = boxRound(partBoxes);
  const interior = findInterior(geometry, yield* step('wholeGrid', placeGridPoints(geometry, box, random)));
  if (!backdrop || (fills(interior, box) && hasSquareWalls(geometry, interior!.points)))
    return { interior, box };
  const within = findInterior(
    geometry,
    yield* step('innerGrid', placeGridPoints(geometry, backdrop.rest, random)),
  );
  const isRoom = fills(within, backdrop.rest) && !within!.isInsideOut;
  return isRoom || backdrop.isGround ? { interior: within, box: backdrop.rest, backdrop } : { interior, box };
}

function sidesOfFaces(
  { scene, triangles, areas }: SurveyGeometry,
  ofTriangles: Uint8Array,
): Uint8Array | undefined {
  const sides = new Uint8Array(scene.faces.ends.length);
  triangles.faces.forEach((face, triangle) => {
    if (areas[triangle] > 0) sides[face] ||= ofTriangles[triangle];
  });
  const filled = sides.map((bits) => bits || Side.FRONT);
  return filled.every((bits) => bits === Side.FRONT) ? undefined : filled;
}

function hasExterior({ areas }: SurveyGeometry, sides: Uint8Array, interior: Interior | undefined): boolean {
  const areaOf = (bits: number): number =>
    areas.reduce((sum, area, at) => sum + (sides[at] & bits ? area : 0), 0);
  return !!interior?.isRoofed && areaOf(Side.EXTERIOR) > LEAST_EXTERIOR * areaOf(Side.FRONT | Side.BACK);
}

function describeInside(
  geometry: SurveyGeometry,
  interior: Interior | undefined,
  box: Box,
): Survey['inside'] {
  const { floor, ceiling } = interior ?? { floor: box.min[1], ceiling: box.min[1] + diagonalOf(box) / 2 };
  return {
    box: geometry.boxToScene(interior?.box ?? box),
    walls: (interior ? outerWalls(geometry, interior) : []).map((wall) => geometry.planeToScene(wall)),
    storey: interior?.isRoofed
      ? {
          floor: geometry.planeToScene({ normal: [0, -1, 0], offset: -floor }),
          ceiling: geometry.planeToScene({ normal: [0, 1, 0], offset: ceiling }),
        }
      : undefined,
    height: (ceiling - floor) * geometry.size,
  };
}

function openedView(geometry: SurveyGeometry, interior: Interior | undefined, box: Box): Viewpoint {
  if (!interior) return { box: geometry.boxToScene(box), framing: {} };
  const { min, max } = interior.box;
  const margin = interior.grid.cell.map((side) => side / 4) as Vec3;
  const storey = { min: subtract(min, margin), max: add([max[0], interior.ceiling, max[2]], margin) };
  return {
    box: geometry.boxToScene(interior.isRoofed ? storey : box),
    framing: cutawayFraming(geometry, interior),
  };
}

export function* surveyScene(scene: Scene, up: UpAxis): Work<Survey> {
  const random = seededRandom(1);
  const geometry = new SurveyGeometry(scene, up);
  yield* step('casters', geometry.buildCasters());

  const powers = emittedPowers(geometry);
  const hasLamps = !areLampsNegligible(geometry, powers, random);
  const lightOnBacks = hasLamps ? shareOnBacks(geometry, powers, random) : 0;
  // Such a scene was made for radiosity, so its sides and its lamps are taken as the file gives them.
  const isAsWritten = isPlain(scene) && hasLamps && lightOnBacks < MOST_LOST_ON_BACKS;

  const { parts, sheets } = findParts(geometry);
  const partBoxes = boxesOf(geometry, parts);
  const candidate = isAsWritten ? undefined : findBackdrop(partBoxes);
  const { interior, box, backdrop } = yield* findRoom(geometry, partBoxes, candidate, random);
  let sides = yield* step('vote', voteOnSides(geometry, { parts, sheets }, interior, random));
  const backdropBits = Side.EXTERIOR | (backdrop?.isGround ? 0 : Side.CUT_AWAY);
  sides = sides.map(
    (bits, triangle) => bits | (backdrop?.parts.has(parts.groupOf[triangle]) ? backdropBits : 0),
  );
  const isLeftAlone = isAsWritten && !hasExterior(geometry, sides, interior);

  const lights = scene.lights ?? [];
  const reachesRoom = (room: Interior): boolean =>
    (hasLamps && doLampsReach(geometry, powers, room, random)) ||
    lights.some((light) => doesLightReach(geometry, light, room));
  const whole = { box: sceneBox(scene), framing: wholeFraming(geometry) };
  const opened = isLeftAlone ? whole : openedView(geometry, interior, box);
  return {
    up,
    sides: isLeftAlone ? undefined : sidesOfFaces(geometry, isAsWritten ? withFileSides(sides) : sides),
    hasLight: isAsWritten || (interior ? reachesRoom(interior) : hasLamps || lights.length > 0),
    lightOnBacks,
    landings: landingShares(geometry, interior, isAsWritten, random),
    sun: placeSun(geometry, interior, opened.framing.azimuth ?? 0),
    panels: (interior ? placePanels(geometry, interior) : []).map((panel) =>
      panel.map((corner) => geometry.toScene(corner)),
    ),
    inside: describeInside(geometry, interior, box),
    whole,
    opened,
    walk: walkStart(geometry, interior, box),
  };
}
