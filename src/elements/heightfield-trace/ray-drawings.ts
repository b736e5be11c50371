/** A traced ray as two small drawings: a map, and a section along the ray. */
import { html, nothing, svg, type TemplateResult } from 'lit';
import { boundingBox, type Box } from '../../core/geometry/bounds.js';
import { addScaled, clamp, type Vec3 } from '../../core/geometry/vector.js';
import type { TracedRay } from '../../core/heightfield/render/inspect.js';
import type { Visit } from '../../core/heightfield/terrain.js';

export interface Step {
  ray: TracedRay;
  visit: Visit;
}

export interface RayScene {
  rays: TracedRay[];
  /** The steps so far. */
  steps: Step[];
  /** The step to show close up. Undefined for the whole ray. */
  current: Step | undefined;
  box: Box;
  cellSize: readonly [number, number] | undefined;
}

type Range = [from: number, to: number];
/** A rectangle's two corners, in a drawing's units. */
type Corners = [number, number, number, number];

const WIDTH = 200;
const HEIGHT = 130;
/** The share of the map's width or height that its subject fills. */
const MAP_FILL = 0.82;
/** What is left free round a subject, as a share of its size. */
const MARGINS = { closeUp: 0.4, along: 0.03, heights: 0.15 };
/** A close-up shows so many steps before its own, and so many after. */
const CONTEXT = { before: 3, after: 1 };
/** A grid of fewer cells than this from its centre to its edge is always shown whole. */
const FEW_CELLS = 4;
/** In a drawing's units: lines of the grid that would be closer than this are left out. */
const LEAST_LINE_GAP = 6;
/** In the same units: steps are drawn no smaller than this. */
const LEAST_SIDE = { hit: 5, stride: 2, other: 1 };
/** Browsers misdraw shapes that reach farther than this outside a drawing. */
const FAR_OUT = 1e5;

const coordinate = (value: number): number => Number(clamp(value, -FAR_OUT, FAR_OUT).toFixed(1));

const pointOn = ({ origin, direction }: TracedRay, t: number): Vec3 => addScaled(origin, direction, t);
const kindOf = ({ kind, outcome }: Visit): string =>
  outcome === 'hit' ? 'hit' : kind === 'node' ? outcome : kind;

/** A range of no length gets some too. */
function padded([from, to]: Range, share: number): Range {
  const margin = share * (to - from) || 1e-6 * Math.abs(to) || 1;
  return [from - margin, to + margin];
}

/** The stretch of a ray that is over a step's ground. A vertical ray is over it all the way. */
function stretchOver({ ray, visit }: Step): Range {
  if (visit.kind === 'stride') return [visit.to, visit.to];
  const ends = [0, 1]
    .filter((axis) => ray.direction[axis] !== 0)
    .map((axis) =>
      [visit.box.min, visit.box.max].map((side) => (side[axis] - ray.origin[axis]) / ray.direction[axis]),
    );
  const [earliest, latest] = padded([ray.from, Math.max(ray.to, visit.to)], 1);
  return [
    Math.max(0, earliest, ...ends.map((pair) => Math.min(...pair))),
    Math.min(latest, ...ends.map((pair) => Math.max(...pair))),
  ];
}

/** The stretch of its ray that a close-up of a step shows. */
function closeUp(step: Step): Range {
  const { visits } = step.ray;
  const index = visits.indexOf(step.visit);
  const around =
    step.visit.kind === 'node'
      ? []
      : visits
          .slice(Math.max(0, index - CONTEXT.before), index + CONTEXT.after + 1)
          .filter(({ kind }) => kind !== 'node');
  const ends = [...stretchOver(step), ...around.flatMap(({ from, to }) => [from, to])];
  return padded([Math.min(...ends), Math.max(...ends)], MARGINS.closeUp);
}

/** One path for each kind of step, since a ray may take thousands. */
function stepShapes(
  steps: Step[],
  current: Step | undefined,
  cornersOf: (step: Step) => Corners,
): TemplateResult {
  const outline = (step: Step): string => {
    const [x0, y0, x1, y1] = cornersOf(step);
    const least =
      LEAST_SIDE[step.visit.outcome === 'hit' ? 'hit' : step.visit.kind === 'stride' ? 'stride' : 'other'];
    const [growX, growY] = [x1 - x0, y0 - y1].map((side) => Math.max(0, least - side) / 2);
    return `M${coordinate(x0 - growX)} ${coordinate(y0 + growY)}H${coordinate(x1 + growX)}V${coordinate(y1 - growY)}H${coordinate(x0 - growX)}z`;
  };
  const paths = ['enter', 'skip', 'void', 'cell', 'stride', 'hit'].map(
    (kind) =>
      svg`<path class=${kind} d=${steps
        .filter(({ visit }) => kindOf(visit) === kind)
        .map(outline)
        .join('')} />`,
  );
  return svg`${paths}${current ? svg`<path class="current" d=${outline(current)} />` : nothing}`;
}

/** Each ray as far as the walk has come, and faintly from there on. */
function rayLines(
  { rays, current }: RayScene,
  shown: TracedRay[],
  place: (ray: TracedRay, t: number) => number[],
): TemplateResult[] {
  return shown.map((ray) => {
    const order = current ? rays.indexOf(ray) - rays.indexOf(current.ray) : -1;
    const reached = order < 0 ? ray.to : order > 0 ? ray.from : Math.min(ray.to, current!.visit.to);
    const line = (to: number): string =>
      `M${place(ray, ray === rays[0] ? ray.from : 0).map(coordinate)}L${place(ray, to).map(coordinate)}`;
    const kind = ray === rays[0] ? 'eye' : 'shadow';
    return svg`<path class="${kind} ahead" d=${line(ray.to)} /><path class=${kind} d=${line(reached)} />`;
  });
}

const drawing = (label: string, content: unknown): TemplateResult =>
  html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="The ray ${label}">
    ${content}
    <text x="4" y="11">${label}</text>
  </svg>`;

/** The lines, `gap` apart from `first` to `last`, that fall within a drawing's `size`. */
function gridLines(
  first: number,
  last: number,
  gap: number,
  size: number,
  line: (at: number) => string,
): string[] {
  if (gap < LEAST_LINE_GAP) return [];
  const start = first + gap * Math.max(0, Math.ceil(-first / gap));
  return Array.from({ length: Math.max(0, (Math.min(last, size) - start) / gap + 1) }, (_, index) =>
    line(coordinate(start + index * gap)),
  );
}

export function fromAbove(scene: RayScene): TemplateResult {
  const { rays, steps, current, box, cellSize = [0, 0] } = scene;
  const subject = current
    ? [...closeUp(current).map((t) => pointOn(current.ray, t)), current.visit.box.min, current.visit.box.max]
    : rays.flatMap((ray) => [pointOn(ray, ray.from), pointOn(ray, ray.to)]);
  const isTiny = box.max[0] < FEW_CELLS * cellSize[0] && box.max[1] < FEW_CELLS * cellSize[1];
  const { min, max } = boundingBox((isTiny ? [box.min, box.max] : subject).flat());
  const scale =
    MAP_FILL *
    Math.min(
      WIDTH / (max[0] - min[0]),
      HEIGHT / Math.max(max[1] - min[1], 2 * cellSize[1], 1e-9 * box.max[1]),
    );
  const x = (east: number): number => WIDTH / 2 + scale * (east - (min[0] + max[0]) / 2);
  const y = (north: number): number => HEIGHT / 2 - scale * (north - (min[1] + max[1]) / 2);
  const cornersOf = ({ min, max }: Box): Corners => [x(min[0]), y(min[1]), x(max[0]), y(max[1])];

  const [west, south, east, north] = cornersOf(box).map(coordinate);
  const lattice = [
    ...gridLines(x(box.min[0]), east, scale * cellSize[0], WIDTH, (at) => `M${at} ${north}V${south}`),
    ...gridLines(y(box.max[1]), south, scale * cellSize[1], HEIGHT, (at) => `M${west} ${at}H${east}`),
  ];
  return drawing('from above', [
    svg`<path class="land" d="M${west} ${south}H${east}V${north}H${west}z" /><path class="lattice" d=${lattice.join('')} />`,
    stepShapes(steps, current, ({ visit }) => cornersOf(visit.box)),
    rayLines(scene, rays, (ray, t) => [x(pointOn(ray, t)[0]), y(pointOn(ray, t)[1])]),
  ]);
}

/** The section turns at the hit to follow a shadow ray, and is unfolded flat. */
export function fromTheSide(scene: RayScene): TemplateResult {
  const { rays, steps, current } = scene;
  const [eye] = rays;
  const shadow = current && current.ray !== eye ? current.ray : rays.at(1);
  const shown = current?.ray === eye || !shadow ? [eye] : [eye, shadow];
  const along = (ray: TracedRay, t: number): number => (ray === eye ? t : eye.to + t);
  const [left, right] = current
    ? closeUp(current).map((t) => along(current.ray, t))
    : padded([eye.from, along(shown.at(-1)!, shown.at(-1)!.to)], MARGINS.along);

  const ground = shown.flatMap((ray) =>
    ray.profile
      .filter(([t]) => ray === shown.at(-1) || t <= ray.to)
      .map(([t, height]) => [along(ray, t), height]),
  );
  const heights = [
    ...ground.flatMap(([at, height]) => (at >= left && at <= right && !Number.isNaN(height) ? [height] : [])),
    ...shown.flatMap((ray) =>
      [left, right].map((at) => pointOn(ray, clamp(at - along(ray, 0), ray.from, ray.to))[2]),
    ),
    ...(current && current.visit.outcome !== 'void'
      ? [current.visit.box.min[2], current.visit.box.max[2]]
      : []),
  ];
  const [bottom, top] = padded(
    [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))],
    MARGINS.heights,
  );
  const x = (at: number): number => (WIDTH * (at - left)) / (right - left);
  const y = (height: number): number => (HEIGHT * (top - height)) / (top - bottom);

  // Over a void the ground drops out of the drawing.
  const skyline = ground.map(
    ([at, height]) => `${coordinate(x(at))} ${Number.isNaN(height) ? FAR_OUT : coordinate(y(height))}`,
  );
  const [first, last] = [ground[0], ground.at(-1)!].map(([at]) => coordinate(x(at)));
  const cornersOf = (step: Step): Corners => {
    const { ray, visit } = step;
    const [from, to] = stretchOver(step).map((t) =>
      x(along(ray, ray === shown.at(-1) ? t : Math.min(t, ray.to))),
    );
    const [low, high] =
      visit.kind === 'stride'
        ? [visit.to, visit.to].map((t) => pointOn(ray, t))
        : [visit.box.min, visit.box.max];
    return [from, y(low[2]), to, y(high[2])];
  };
  return drawing('from the side', [
    svg`<path class="ground" d="M${first} ${FAR_OUT}L${skyline.join('L')}L${last} ${FAR_OUT}z" />`,
    stepShapes(
      steps.filter(({ ray }) => shown.includes(ray)),
      current,
      cornersOf,
    ),
    rayLines(scene, shown, (ray, t) => [x(along(ray, t)), y(pointOn(ray, t)[2])]),
  ]);
}
