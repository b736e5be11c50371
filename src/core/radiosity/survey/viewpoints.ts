// Where the camera stands when neither the page nor the file says.
import { boxCenter, type Box } from '../../geometry/bounds.js';
import type { Camera } from '../../geometry/camera.js';
import type { Framing } from '../../geometry/camera/framing.js';
import { addScaled, subtract, toDegrees, toRadians, type Vec3 } from '../../geometry/vector.js';
import type { SurveyGeometry } from './geometry.js';
import type { Interior } from './interior.js';
import { diagonalOf } from './parts.js';
import { levelDirection } from './point-grid.js';

/**
 * The normals of a closed room, weighted by area, add up to nothing, and those of an open one to its missing side. That
 * counts from this share of the diagonal squared. A side of a cube has a third, and a door far less.
 */
const OPEN_SIDE = 0.08;
/** A longer lens than the usual, as the Cornell box is seen with. */
const OPEN_SIDE_FOV = 36;
/** In degrees: enough to look over furniture, and over the inner walls of a flat. */
const ELEVATION = { openSide: 4, room: 28, flat: 48 };
/** A room that is this many times wider than high would be a mere slit from the side. */
const WIDE_ROOM = 2.2;
/** The eye's direction along a room's length and across it. It is mostly across, so the length fills the picture. */
const CORNER_VIEW = { along: 0.5, across: 0.85 };

/** Small triangles are detail, which is what there is to look at. So a hit counts as its triangle's area to this power. */
const DETAIL_POWER = { cutaway: -0.125, walk: -0.06 };

const WALK_FOV = 62;
/** As shares of the storey's height. In one of 2.7 m, the eye is at 1.57 m and keeps 32 cm from things. */
const EYE_HEIGHT = 0.58;
const CLEARANCE = 0.12;
/** A storey lower than the first is taken to be in metres, and a walker's is then no higher than the second. */
const TALLEST_IN_METRES = 15;
const USUAL_STOREY = 3;
/** In any unit, a storey that is higher than this share of the room's length is a shaft, and counts as that high. */
const SHAFT = 0.7;
/** With its two neighbours on each side, a heading spans about the walker's field of view. */
const HEADINGS = 16;
/** In each heading the view is measured level, and down towards the furniture. */
const VIEW_SLOPES = [0, -0.3];
const MOST_PLACES_TRIED = 150;
/** The slope by which the walker looks down, where the furniture is. */
const LOOKING_DOWN = 0.14;

/** A room with an open side is seen from there: the normals of its faces then add up to point that way. */
function fromOpenSide(geometry: SurveyGeometry): Framing | undefined {
  let [side, front] = [0, 0];
  geometry.areas.forEach((area, triangle) => {
    side += area * geometry.normals[3 * triangle];
    front += area * geometry.normals[3 * triangle + 2];
  });
  return Math.hypot(side, front) > OPEN_SIDE
    ? { azimuth: toDegrees(Math.atan2(side, front)), elevation: 0, fov: OPEN_SIDE_FOV }
    : undefined;
}

export const wholeFraming = (geometry: SurveyGeometry): Framing =>
  fromOpenSide(geometry) ?? { azimuth: 24, elevation: 18 };

/** From above one corner: the one towards which most of what the grid points see is turned. */
export function cutawayFraming(
  geometry: SurveyGeometry,
  { points, box, floor, ceiling, isRoofed }: Interior,
): Framing {
  const [width, , depth] = subtract(box.max, box.min);
  const isWide = Math.max(width, depth) > WIDE_ROOM * (ceiling - floor);
  const open = isRoofed && !isWide && fromOpenSide(geometry);
  if (open) return { ...open, elevation: ELEVATION.openSide };
  let [side, front] = [0, 0];
  for (const { hits } of points) {
    for (const { triangle, isBack } of hits) {
      const weight = (isBack ? -1 : 1) * geometry.areas[triangle] ** DETAIL_POWER.cutaway;
      side += weight * geometry.normals[3 * triangle];
      front += weight * geometry.normals[3 * triangle + 2];
    }
  }
  const { along, across } = CORNER_VIEW;
  const [x, z] = width > depth ? [along, across] : [across, along];
  return {
    azimuth: toDegrees(Math.atan2(side < 0 ? -x : x, front < 0 ? -z : z)),
    elevation: Math.min(width, depth) > WIDE_ROOM * (ceiling - floor) ? ELEVATION.flat : ELEVATION.room,
  };
}

/** How much there is to see in each heading, or undefined where the eye is too near to something. */
function viewsFrom(geometry: SurveyGeometry, eye: Vec3, clearance: number): number[] | undefined {
  const views = [];
  for (let heading = 0; heading < HEADINGS; heading++) {
    const level = levelDirection((2 * Math.PI * heading) / HEADINGS);
    if (geometry.cast(eye, level, clearance)) return undefined;
    const hits = VIEW_SLOPES.flatMap((slope) => geometry.cast(eye, [level[0], slope, level[2]]) ?? []);
    views.push(
      hits.reduce(
        (sum, hit) => sum + Math.sqrt(hit.distance) * geometry.areas[hit.triangle] ** DETAIL_POWER.walk,
        0,
      ),
    );
  }
  return views;
}

/** The height of a storey, or of a usual one where the room is a tall hall or a shaft. */
function humanHeight({ size }: SurveyGeometry, { floor, ceiling, box }: Interior): number {
  const [width, , depth] = subtract(box.max, box.min);
  const isInMetres = (ceiling - floor) * size < TALLEST_IN_METRES;
  return Math.min(
    ceiling - floor,
    SHAFT * Math.max(width, depth),
    isInMetres ? USUAL_STOREY / size : Infinity,
  );
}

/** At eye height on the main storey, where the view is deepest and fullest. */
export function walkStart(
  geometry: SurveyGeometry,
  interior: Interior | undefined,
  box: Box,
): Omit<Camera, 'up'> {
  const reach = diagonalOf(box) / 3;
  let best = { eye: addScaled(boxCenter(box), [0, 0, 1], 3 * reach), radians: Math.PI, score: 0 };
  if (interior) {
    const { points, floor } = interior;
    const height = humanHeight(geometry, interior);
    const standing = points.filter((point) => Math.abs(point.floor - floor) < CLEARANCE * height);
    const every = Math.ceil(standing.length / MOST_PLACES_TRIED);
    best.eye = points[0].position;
    for (const { position } of standing.filter((_, index) => index % every === 0)) {
      const eye: Vec3 = [position[0], floor + EYE_HEIGHT * height, position[2]];
      const views = geometry.sees(position, eye) ? viewsFrom(geometry, eye, CLEARANCE * height) : undefined;
      views?.forEach((view, heading) => {
        const beside = (steps: number): number =>
          views.at(heading - steps)! + views[(heading + steps) % HEADINGS];
        const score = view + beside(1) + beside(2) / 2;
        if (score > best.score) best = { eye, radians: toRadians((360 * heading) / HEADINGS), score };
      });
    }
  }
  const target = addScaled(
    best.eye,
    addScaled(levelDirection(best.radians), [0, -1, 0], LOOKING_DOWN),
    reach,
  );
  return { eye: geometry.toScene(best.eye), target: geometry.toScene(target), fov: WALK_FOV };
}
