/** The classic wrong ways from one pose to the next, each as the motion that it gives. */
import { addScaled, lerp, normalize, rotate, scale, toDegrees, type Vec3 } from '../../geometry/vector.js';
import { poseAt, relativeTo, turned, type Pose } from '../pose.js';
import { alongLine, alongScrew, screwBetween, type Screw } from '../screw.js';

export interface Mistake {
  code: string;
  cause: string;
  along(screw: Screw, t: number): Pose;
}

export const alongLongWay = (screw: Screw, t: number): Pose =>
  alongScrew(
    {
      ...screw,
      direction: scale(screw.direction, -1),
      angle: 2 * Math.PI - screw.angle,
      slide: -screw.slide,
    },
    t,
  );

function blended({ start, end }: Screw, t: number, adjust = (axis: Vec3): Vec3 => axis): Pose {
  const [U, V, W] = (['U', 'V', 'W'] as const).map((axis) => adjust(lerp(start[axis], end[axis], t)));
  return { O: lerp(start.O, end.O, t), U, V, W };
}

/** The right motion, with so many times its slide added again. */
function withExtraSlide(screw: Screw, t: number, times: number): Pose {
  const pose = alongScrew(screw, t);
  return { ...pose, O: addScaled(pose.O, screw.direction, times * t * screw.slide) };
}

/** The right slide for t, but a turn of `radians` about the screw's axis. */
function turnedAboutAxis(screw: Screw, t: number, radians: number): Pose {
  const { start, direction, angle, slide } = screw;
  const { O } = withExtraSlide(screw, radians / angle, -1);
  return { ...turned(start, direction, radians), O: addScaled(O, direction, t * slide) };
}

/** The screw that a program finds between the two origins once it has the wrong angle. */
const withAngle = ({ start, end, direction }: Screw, angle: number): Screw =>
  screwBetween(start, { ...turned(start, direction, angle), O: end.O });

export const MISTAKES: Mistake[] = [
  {
    code: 'long-way',
    cause:
      'It goes the long way round the screw. Keep the angle between 0 and 180°: with quaternions, negate one when their dot product is negative.',
    along: alongLongWay,
  },
  {
    code: 'straight-line',
    cause:
      'The axes turn rightly, but the origin moves in a straight line. On a screw the origin turns about the axis too, and follows a helix.',
    along: alongLine,
  },
  {
    code: 'blended-frames',
    cause:
      'O, U, V and W are each blended in a straight line, which shrinks and shears the axes. Turn them about the screw’s axis.',
    along: blended,
  },
  {
    code: 'blended-frames',
    cause: 'U, V and W are blended and then normalised, which shears them. Turn them about the screw’s axis.',
    along: (screw, t) => blended(screw, t, normalize),
  },
  {
    code: 'blended-frames',
    cause:
      'The origin is right, but U, V and W are blended and then normalised, which shears them. Turn them about the screw’s axis too.',
    along: (screw, t) => ({ ...blended(screw, t, normalize), O: alongScrew(screw, t).O }),
  },
  {
    code: 'no-slide',
    cause: 'The turn is right, but the slide along the axis is missing. Add t times the slide.',
    along: (screw, t) => withExtraSlide(screw, t, -1),
  },
  {
    code: 'reversed-slide',
    cause:
      'The turn is right, but the slide goes the wrong way along the axis. Its sign must follow the axis’s direction.',
    along: (screw, t) => withExtraSlide(screw, t, -2),
  },
  {
    code: 'reversed-turn',
    cause:
      'It turns about the right axis in the wrong sense. Check the sign of the angle, or the order of a cross product.',
    along: (screw, t) => turnedAboutAxis(screw, t, -t * screw.angle),
  },
  {
    code: 'degrees',
    cause: 'The angle is in degrees where radians are expected.',
    along: (screw, t) => turnedAboutAxis(screw, t, toDegrees(t * screw.angle)),
  },
  ...[
    (screw: Screw, t: number) => turnedAboutAxis(screw, t, (t * screw.angle) / 2),
    (screw: Screw, t: number) => alongScrew(withAngle(screw, screw.angle / 2), t),
  ].map((along) => ({
    code: 'half-angle',
    cause: 'It turns by half the angle. A quaternion holds half the angle of its rotation, so double it.',
    along,
  })),
  {
    code: 'arc-sine',
    cause:
      'The angle is right only up to 90°, as from an arc sine. Take it from both its sine and its cosine.',
    along: (screw, t) => alongScrew(withAngle(screw, Math.asin(Math.sin(screw.angle))), t),
  },
  {
    code: 'axis-through-origin',
    cause:
      'It turns about a line through the world’s origin. Find a point on the screw’s axis, and turn about that.',
    along: ({ start, direction, angle, slide }, t) => ({
      ...turned(start, direction, t * angle),
      O: addScaled(rotate(start.O, direction, t * angle), direction, t * slide),
    }),
  },
  {
    code: 'transposed-frame',
    cause: 'U, V and W are the rows of the rotation, where they should be its columns.',
    along(screw, t) {
      const pose = alongScrew(screw, t);
      // The world's axes as the pose sees them are the rows of its rotation.
      return { ...relativeTo(pose, poseAt(pose.O)), O: pose.O };
    },
  },
];
