import { g, inner, minus, norm, outer, plus, rodrigues, times, unit } from './vectors.js';

/** The screw from the differences of the axes, as in Kim and Rossignac's "Screw motions". */
function between(from, to, t, bug) {
  const names = ['U', 'V', 'W'];
  const blend = (name) => plus(times(from[name], 1 - t), times(to[name], t));
  if (bug === 'blend') return ['O', ...names].map(blend);
  const [dU, dV, dW] = names.map((name) => minus(to[name], from[name]));
  const travel = minus(to.O, from.O);
  const sum = plus(plus(outer(dU, dV), outer(dV, dW)), outer(dW, dU));
  if (norm(sum) < 1e-9 && bug !== 'no special case') return [blend('O'), from.U, from.V, from.W];
  const axis = times(unit(sum), bug === 'long axis' ? 1.2 : 1);
  const longest = names.toSorted((a, b) => norm(outer(axis, from[b])) - norm(outer(axis, from[a])))[0];
  const [p, q] = [from, to].map((pose) => unit(outer(axis, pose[longest])));
  let angle = Math.atan2(inner(axis, outer(p, q)), inner(p, q));
  if (bug === 'arc sine') angle = Math.asin(Math.sin(angle));
  if (bug === 'half') angle /= 2;
  if (bug === 'long way') angle -= 2 * Math.PI * Math.sign(angle);
  const slide = inner(travel, axis);
  let pivot = times(plus(plus(from.O, to.O), times(outer(axis, travel), 1 / Math.tan(angle / 2))), 0.5);
  if (bug === 'world origin') pivot = [0, 0, 0];
  if (bug === 'midpoint') pivot = times(plus(from.O, to.O), 0.5);
  const turn = t * angle * ({ degrees: 180 / Math.PI, backwards: -1, eased: t }[bug] ?? 1);
  const moved = plus(pivot, rodrigues(minus(from.O, pivot), axis, turn));
  const O =
    bug === 'straight'
      ? blend('O')
      : plus(moved, times(axis, t * ({ 'no slide': 0, 'slides back': -slide }[bug] ?? slide)));
  const axes = names.map((name) =>
    bug === 'blends axes' ? unit(blend(name)) : rodrigues(from[name], axis, turn),
  );
  return [O, ...(bug === 'rows' ? [0, 1, 2].map((at) => axes.map((vector) => vector[at])) : axes)];
}

export function motionProgram(
  keys,
  { count = 25, bug = '', perScrew = false, print = (pose) => pose.flat().map(g).join(' ') } = {},
) {
  const screws = keys.length - 1;
  const poses = [];
  for (let at = 0; at < (perScrew ? screws * count : count); at++) {
    const t = at / (bug === 'short' ? count : count - 1);
    const screw = perScrew ? Math.floor(at / count) : Math.min(Math.floor(t * screws), screws - 1);
    const local = perScrew ? (at % count) / (count - 1) : t * screws - screw;
    poses.push(
      print(between(keys[screw], keys[screw + 1], bug === 'slow start' ? local ** 2 : local, bug), at, t),
    );
  }
  return `${poses.join('\n')}\n`;
}
