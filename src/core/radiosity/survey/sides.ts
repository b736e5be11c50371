// Which side of each face is in the room. Sample points on the faces look for grid points, and each votes for the side on
// which it sees one. The votes are counted by sheet and by part; see `parts.ts`.
import type { Box } from '../../geometry/bounds.js';
import { add, addScaled, dot, length, scale, subtract, type Vec3 } from '../../geometry/vector.js';
import { forEachInSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { emits, Side } from '../scene/scene.js';
import type { Groups } from './disjoint-sets.js';
import { pickByWeight, randomDirection, RAY_OFFSET, type SurveyGeometry } from './geometry.js';
import type { Interior } from './interior.js';
import { areasOf, boxesOf, type Parts } from './parts.js';
import { cellAt, type GridPoint } from './point-grid.js';

/** Samples are spread by area, and each sheet gets a few more, as far as the budget for those goes. */
const SAMPLES = { byArea: 6000, perSheet: 12, forSheets: 60_000 };
/** A sample tries one grid point within each of these distances, in cells. Near ones are likelier to see it. */
const SEARCH_RADII = [1, 1, 2, 2, 3, 5];
/** Cells are drawn at random until one has a point, since half of those round a wall lie outside. */
const CELLS_TRIED = 4;
/** A grid point within 6° of a face's plane cannot tell its sides apart. */
const LEAST_COSINE = 0.1;

/** With fewer votes than this, a share of them says little, so a sheet also takes the sides of its whole part. */
const ENOUGH_VOTES = 24;
/** With fewer samples than this, its part also says where it stands. */
const ENOUGH_SAMPLES = 4;
/** A lamp that is wrongly turned over leaves the room dark, so its back must be seen at least so often. */
const LEAST_LAMP_VOTES = 3;
/**
 * The share of the votes from which a side is lit. It is low, since a side that is wrongly lit only costs time, while
 * one that is wrongly dark shows. A back needs more, since it may be seen only through a crack.
 */
const LIT_SHARE = { front: 0.05, back: 0.12 };
/** Sightings per sample below which a sheet is out of the room. It may still be glimpsed through a window. */
const GLIMPSED = 0.1;
/** Such a sheet is outdoors if this share of its rays leave the scene. Few do from a face that is buried or shut in. */
const OUTDOORS = 0.2;
/**
 * A sheet with a smaller share of all the area is not cut away. Under a roof it may only have been missed, with its
 * few samples. In an open model only what is as large as a wall is in the way.
 */
const LEAST_CUT_AREA = { roofed: 5e-4, open: 0.01 };
/** What lies wholly within this share of the storey's height from its ceiling, as beams and lamps do, goes with it. */
const CEILING_ZONE = 0.12;

class Votes {
  samples = 0;
  /** Sightings from inside the room. */
  front = 0;
  back = 0;
  /** Rays that left the scene, from samples that no grid point saw. */
  frontEscapes = 0;
  backEscapes = 0;

  get sightings(): number {
    return this.front + this.back;
  }

  add(other: Votes): void {
    this.samples += other.samples;
    this.front += other.front;
    this.back += other.back;
    this.frontEscapes += other.frontEscapes;
    this.backEscapes += other.backEscapes;
  }
}

function gridPointNear(
  { grid }: Interior,
  point: Vec3,
  radius: number,
  random: () => number,
): GridPoint | undefined {
  const place = (axis: number): number =>
    Math.floor((point[axis] - grid.box.min[axis]) / grid.cell[axis] + radius * (2 * random() - 1));
  for (let attempt = 0; attempt < CELLS_TRIED; attempt++) {
    const gridPoint = grid.points[cellAt(grid, place(0), place(1), place(2))];
    if (gridPoint) return gridPoint;
  }
  return undefined;
}

function vote(
  geometry: SurveyGeometry,
  interior: Interior | undefined,
  triangle: number,
  random: () => number,
): Votes {
  const [point, normal] = [geometry.randomPoint(triangle, random), geometry.normalOf(triangle)];
  const votes = new Votes();
  votes.samples = 1;
  let isInView = false;
  for (const radius of interior ? SEARCH_RADII : []) {
    const gridPoint = gridPointNear(interior!, point, radius, random);
    if (!gridPoint) continue;
    const toPoint = subtract(point, gridPoint.position);
    const reach = length(toPoint);
    const cosine = -dot(toPoint, normal) / reach;
    if (Math.abs(cosine) < LEAST_COSINE) continue;
    const hit = geometry.cast(gridPoint.position, toPoint);
    if (!hit || Math.abs(hit.distance - 1) * reach > RAY_OFFSET) continue;
    isInView = true;
    // Where another face's front lies on this one's back, that is what is seen.
    if (cosine > 0) votes.front++;
    else if (hit.isBack) votes.back++;
  }
  const escapes = (side: Vec3): number =>
    Number(!geometry.cast(addScaled(point, side, RAY_OFFSET), add(side, randomDirection(random))));
  // The underside of a box on a thin floor would see the outdoors through it.
  const isCovered = (): boolean =>
    geometry.cast(addScaled(point, normal, -RAY_OFFSET), normal, 2 * RAY_OFFSET)?.isBack === false;
  if (votes.sightings > 0 || (!isInView && isCovered())) return votes;
  votes.frontEscapes = escapes(normal);
  votes.backEscapes = escapes(scale(normal, -1));
  return votes;
}

function* collectVotes(
  geometry: SurveyGeometry,
  { parts, sheets }: Parts,
  interior: Interior | undefined,
  random: () => number,
): Work<{ bySheet: Votes[]; byPart: Votes[] }> {
  const sheetAreas = areasOf(geometry, sheets);
  const sharesOfSheets = geometry.areas.map(
    (area, triangle) => area && area / sheetAreas[sheets.groupOf[triangle]],
  );
  const samples = [
    ...pickByWeight(geometry.areas, SAMPLES.byArea),
    ...pickByWeight(sharesOfSheets, Math.min(SAMPLES.forSheets, SAMPLES.perSheet * sheets.count)),
  ];
  const tally = ({ count }: Groups): Votes[] => Array.from({ length: count }, () => new Votes());
  const [bySheet, byPart] = [tally(sheets), tally(parts)];
  yield* forEachInSlices('survey', samples, 1024, (triangle) => {
    const votes = vote(geometry, interior, triangle, random);
    bySheet[sheets.groupOf[triangle]].add(votes);
    byPart[parts.groupOf[triangle]].add(votes);
  });
  return { bySheet, byPart };
}

function sidesFor(front: number, back: number): number {
  const total = front + back;
  return (front > LIT_SHARE.front * total ? Side.FRONT : 0) | (back > LIT_SHARE.back * total ? Side.BACK : 0);
}

function litSides(sheet: Votes, part: Votes, isLamp: boolean): number {
  const own = sidesFor(sheet.front, sheet.back);
  // A second side would double a lamp's power, so it is only ever turned over.
  if (isLamp) return own === Side.BACK && sheet.back >= LEAST_LAMP_VOTES ? Side.BACK : Side.FRONT;
  if (sheet.sightings >= ENOUGH_VOTES) return own;
  // Outdoors, a face is only turned over, and only if its front is shut in.
  const outdoors = sidesFor(part.frontEscapes, part.backEscapes) === Side.BACK ? Side.BACK : Side.FRONT;
  return own | sidesFor(part.front, part.back) || outdoors;
}

/** The bits that say where a sheet stands, and what the cutaway does with it. */
function placeOf(votes: Votes, { min, max }: Box, areaShare: number, interior: Interior): number {
  const { isRoofed, floor, ceiling } = interior;
  const overhead = isRoofed && min[1] > ceiling - CEILING_ZONE * (ceiling - floor) ? Side.OVERHEAD : 0;
  if (votes.sightings >= GLIMPSED * votes.samples) return overhead;
  const isOutdoors = Math.max(votes.frontEscapes, votes.backEscapes) > OUTDOORS * votes.samples;
  // An open model keeps its base and the tops of its walls.
  const isInTheWay = isRoofed
    ? isOutdoors || (votes.sightings === 0 && areaShare > LEAST_CUT_AREA.roofed)
    : isOutdoors && max[1] - min[1] > (ceiling - floor) / 2 && areaShare > LEAST_CUT_AREA.open;
  return overhead | (isOutdoors ? Side.EXTERIOR : 0) | (isInTheWay ? Side.CUT_AWAY : 0);
}

/** Bits of `Side` for each of the geometry's triangles. */
export function* voteOnSides(
  geometry: SurveyGeometry,
  { parts, sheets }: Parts,
  interior: Interior | undefined,
  random: () => number,
): Work<Uint8Array> {
  const { bySheet, byPart } = yield* collectVotes(geometry, { parts, sheets }, interior, random);
  const [boxes, areas] = [boxesOf(geometry, sheets), areasOf(geometry, sheets)];
  const totalArea = areas.reduce((sum, area) => sum + area, 0);
  const decided = new Uint8Array(sheets.count);
  const decide = (sheet: number, triangle: number): number => {
    const [own, part] = [bySheet[sheet], byPart[parts.groupOf[triangle]]];
    const isLamp = emits(geometry.scene.materials[geometry.materialOf(triangle)]);
    const place =
      interior &&
      placeOf(own.samples >= ENOUGH_SAMPLES ? own : part, boxes[sheet], areas[sheet] / totalArea, interior);
    return litSides(own, part, isLamp) | (place ?? 0);
  };
  return Uint8Array.from(sheets.groupOf, (sheet, triangle) => (decided[sheet] ||= decide(sheet, triangle)));
}
