/** The splits that neither the loosest criteria nor the strictest prerequisites call for. */
import type { Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { CRITERIA, type CriterionName } from '../criteria.js';
import { ActiveFront } from '../front.js';
import { pointOf, type Detail } from './detail.js';

/** Fewer needless splits than this number, or than this share of all, may come of another order of work. */
const NEEDLESS = { count: 8, share: 0.02 };
/** With the sign reversed, at least so many times more is split behind than in front. */
const REVERSED_RATIO = 4;
/** A node that several criteria stop shows no one of them at fault, so the likeliest is blamed. */
const LIKELIEST_FIRST = ['error', 'orientation', 'frustum'] as const;

const CAUSES: Record<CriterionName | 'reversed', [code: string, cause: string]> = {
  frustum: [
    'needless-outside',
    'are outside the view. If your program has no such test, leave frustum out of the criteria',
  ],
  orientation: ['needless-behind', 'face wholly away from the eye, so the orientation test should stop them'],
  reversed: [
    'reversed-orientation',
    'face wholly away from the eye, while what faces it is left coarse. The orientation test has the wrong sign, or takes the eye to be on the other side',
  ],
  error: ['needless-detail', 'are smaller on screen than the tolerance, whatever the measure of error'],
};

/** A near eye sees less than half of a model, so the two sides are compared by the share that is split. */
function isReversed({ cut, loose, inner }: Detail): boolean {
  const inView = inner.filter((node) => loose.distanceOutside(node) < 0);
  const inFront = inView.filter((node) => loose.turnFromEye(node) < Math.PI / 4);
  const behind = inView.filter((node) => loose.turnFromEye(node) > (3 * Math.PI) / 4);
  const shareSplit = (nodes: number[]): number =>
    nodes.filter((node) => cut.isSplit[node]).length / nodes.length;
  return shareSplit(behind) > REVERSED_RATIO * shareSplit(inFront);
}

/** The criteria that should have stopped these nodes: the one with the most, and any other that has enough. */
function blame({ goal, loose }: Detail, needless: number[]): { name: CriterionName; nodes: number[] }[] {
  const { criteria = CRITERIA } = goal;
  const names = needless.map((node) =>
    LIKELIEST_FIRST.find((name) => criteria.includes(name) && loose.stops(name, node)),
  );
  return criteria
    .map((name) => ({ name, nodes: needless.filter((_, at) => names[at] === name) }))
    .sort((one, other) => other.nodes.length - one.nodes.length)
    .filter(({ nodes }, rank) => nodes.length >= (rank === 0 ? 1 : NEEDLESS.count));
}

export function checkNeedless(detail: Detail): { triangles: number[]; findings: Finding[] } {
  const { hierarchy, lineage, cut, ours, loose, inner } = detail;
  const finest = new ActiveFront(hierarchy);
  finest.adapt({ shouldSplit: (node) => ours.shouldSplit(node) || loose.shouldSplit(node) });
  const split = inner.filter((node) => cut.isSplit[node]);
  const needless = split.filter((node) => !finest.isSplit[node]);
  if (needless.length < Math.max(NEEDLESS.count, NEEDLESS.share * split.length))
    return { triangles: [], findings: [] };

  const findings = blame(detail, needless).map(({ name, nodes }): Finding => {
    const [code, cause] = CAUSES[name === 'orientation' && isReversed(detail) ? 'reversed' : name];
    const node = nodes.at(-1)!;
    return {
      code,
      message: `Of ${counted(split.length, 'split node')}, ${nodes.length} ${cause}.`,
      where: { node, point: pointOf(hierarchy, node) },
      values: { name: 'split nodes', yours: [split.length], ours: [split.length - needless.length] },
    };
  });
  const isNeedless = new Set(needless);
  const triangles = [...cut.faceOf.keys()].filter((at) => isNeedless.has(lineage.killedBy[cut.faceOf[at]]));
  return { triangles, findings };
}
