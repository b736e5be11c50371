// Each kind of light against its closed form, in both solvers.
import { describe, expect, it } from 'vitest';
import { normalize } from '../../../src/core/geometry/vector.js';
import { SceneBuilder } from '../../../src/core/radiosity/scene/scene-builder.js';
import { Side } from '../../../src/core/radiosity/scene/scene.js';
import { lit } from '../../support/radiosity/running.js';

const UP = [0, 1, 0];
const REFLECTANCE = [0.8, 0.5, 0.2];

/** A floor from −2 to 2. Whatever `furnish` adds is black, so that it only casts shadows. */
function floorUnder(lights, furnish?) {
  const build = new SceneBuilder();
  build.box({ top: build.material('floor', REFLECTANCE) }, [-2, 0, -2], [2, 0, 2]);
  furnish?.(build, build.material('black', [0, 0, 0]));
  return { ...build.scene('floor'), lights };
}

const expectIrradiance = (radiosity, irradiance, tolerance) =>
  radiosity.forEach((value, channel) =>
    expect(Math.abs(value / REFLECTANCE[channel] / irradiance[channel] - 1)).toBeLessThan(tolerance),
  );
const grey = (value) => [value, value, value];

describe.each([
  ['standard', {}, 0.01],
  ['textbook', { quality: 'textbook', hemicube: 40, patchSize: 0.2 }, 0.03],
])('in %s quality, a floor', (_, options, tolerance) => {
  const direct = (scene) => lit(scene, options, 1);

  it('under the sky gets π times its radiance, in the first shot', () => {
    const { faces } = direct(floorUnder([{ type: 'sky', radiance: [1, 2, 3] }]));
    expectIrradiance(faces[0].radiosity, [Math.PI, 2 * Math.PI, 3 * Math.PI], 1e-3);
  });

  it('under a roof gets the sky that the roof leaves', () => {
    const { at } = lit(
      floorUnder([{ type: 'sky', radiance: grey(1) }], (build, black) =>
        build.box({ bottom: black }, [-0.5, 1, -0.5], [0.5, 1, 0.5]),
      ),
      options,
    );
    // The form factor to a unit square from one below its centre.
    expectIrradiance(at([0, 0, 0], UP), grey(Math.PI * (1 - 0.239456)), tolerance);
  });

  it('under the sun gets its irradiance times the sine of its altitude, and none in a shadow', () => {
    const sun = { type: 'sun', direction: [0.6, 0.8, 0], irradiance: [5, 4, 3] };
    const { at, faces } = direct(
      floorUnder([sun], (build, black) => build.box({ bottom: black }, [0.2, 0.8, -0.5], [1.2, 0.8, 0.5])),
    );
    expectIrradiance(at([1, 0, 0], UP), [4, 3.2, 2.4], 1e-5);
    expect(at([0.1, 0, 0], UP)).toEqual([0, 0, 0]);
    expectIrradiance(
      faces[0].radiosity,
      [4, 3.2, 2.4].map((value) => (value * 15) / 16),
      tolerance / 3,
    );
  });

  it('under a point light gets I cos θ ÷ d², and in all the share of its power that the solid angle says', () => {
    const { at, faces } = direct(floorUnder([{ type: 'point', position: [0, 2, 0], intensity: grey(7) }]));
    for (const x of [0, 0.7, 1.5])
      expectIrradiance(at([x, 0, 0], UP), grey((7 * 2) / (x * x + 4) ** 1.5), tolerance);
    // The floor is one side of a cube round the light.
    expectIrradiance(faces[0].radiosity, grey((7 * 4 * Math.PI) / 6 / 16), 1e-3);
  });

  it('under a spot light is lit within its beam only', () => {
    const spot = { axis: [0, -1, 0], innerAngle: 0.3, outerAngle: 0.5 };
    const { at } = direct(floorUnder([{ type: 'point', position: [0, 2, 0], intensity: grey(8), spot }]));
    expectIrradiance(at([0, 0, 0], UP), grey(2), tolerance);
    expect(at([1.4, 0, 0], UP)).toEqual([0, 0, 0]);
  });
});

describe('in standard quality', () => {
  const sun = { type: 'sun', direction: normalize([0.3, 1, 0.11]), irradiance: grey(1) };

  it('a glowing ball of many faces lights a floor as a point would', () => {
    const profile = Array.from({ length: 25 }, (_, ring) => [
      ring % 24 && 0.1 * Math.sin((Math.PI * ring) / 24),
      -0.1 * Math.cos((Math.PI * ring) / 24),
    ]);
    const scene = floorUnder([], (build) =>
      build.at([0, 1, 0], 0, () => build.lathe(build.material('ball', [0, 0, 0], grey(100)), profile, 48)),
    );
    const { at } = lit(scene, {}, 1);
    for (const x of [0, 0.6, 1.7])
      expectIrradiance(at([x, 0, 0], UP), grey((Math.PI * 100 * 0.1 ** 2) / (x * x + 1) ** 1.5), 0.025);
  });

  it('a slanted shadow has a straight edge, and a thin one is unbroken', () => {
    const { at } = lit(
      floorUnder([sun], (build, black) =>
        build.at([0.3, 1, 0.11], 17, () => {
          build.box({ bottom: black }, [-1.5, 0, 0], [1.5, 0, 0.8]);
          build.box({ bottom: black }, [-1.5, 0, -1.02], [1.5, 0, -0.98]);
        }),
      ),
      {},
      1,
    );
    const [cosine, sine] = [Math.cos((17 * Math.PI) / 180), Math.sin((17 * Math.PI) / 180)];
    const share = (x, z) =>
      at([x * cosine + z * sine, 0, z * cosine - x * sine], UP)[0] / REFLECTANCE[0] / sun.direction[1];
    const along = Array.from({ length: 175 }, (_, step) => -1.2 + 0.0137 * step);
    // On the edge itself a staircase is anything from dark to lit, which makes this about 0.3.
    const wobble = Math.hypot(...along.map((x) => share(x, 0) - 0.5)) / Math.sqrt(along.length);
    expect(wobble).toBeLessThan(0.15);
    expect(Math.max(...along.map((x) => share(x, -1)))).toBeLessThan(0.4);
  });

  it('a face that is lit on both sides reports its own area, and the mean of its sides', () => {
    const scene = {
      ...floorUnder([{ ...sun, direction: UP }]),
      sides: Uint8Array.of(Side.FRONT | Side.BACK),
    };
    const [{ area, radiosity }] = lit(scene, {}, 1).faces;
    expect(area).toBeCloseTo(16, 5);
    expectIrradiance(radiosity, grey(0.5), 1e-3);
  });

  it('the shade under a tight sleeve is not drawn out along the slivers of a roll', () => {
    const build = new SceneBuilder();
    const tube = (name, reflectance, radius, ...heights) =>
      build.lathe(
        build.material(name, reflectance),
        heights.map((height) => [radius, height]),
        40,
      );
    // Two materials, so that patches end where the sleeve does.
    tube('covered', REFLECTANCE, 0.1, 0, 0.5);
    tube('bare', REFLECTANCE, 0.1, 0.5, 1);
    tube('sleeve', grey(0), 0.1017, 0.5, 0);
    const { at } = lit({ ...build.scene('roll'), lights: [{ type: 'sky', radiance: grey(1) }] }, {}, 1);
    // From six times as far as the gap is wide, the sleeve hides next to none of the sky.
    expectIrradiance(at([0.1, 0.51, 0], [1, 0, 0]), grey(Math.PI), 0.1);
  });

  it('a prism with smooth normals is lit as the cylinder that it stands for', () => {
    const build = new SceneBuilder();
    build.lathe(
      build.material('prism', REFLECTANCE),
      [
        [1, 0],
        [1, 2],
      ],
      12,
    );
    const scene = build.scene('prism');
    const normals = Float32Array.from(scene.positions, (value, at) => (at % 3 === 1 ? 0 : value));
    const { at } = lit({ ...scene, normals, lights: [{ ...sun, direction: [1, 0, 0] }] }, {}, 1);
    for (const angle of [0, Math.PI / 6, Math.PI / 3]) {
      const normal = [Math.cos(angle), 0, Math.sin(angle)];
      expectIrradiance(at([normal[0], 1, normal[2]], normal), grey(normal[0]), 0.01);
    }
  });
});

it.each([{}, { quality: 'textbook', hemicube: 32 }])(
  'takes the light that a face passes on from its vertex colours, with %j',
  (options) => {
    const build = new SceneBuilder();
    build.box(build.material('glowing', grey(1), grey(1)), [0, 0, 0], [1, 1, 1], 'in');
    const scene = build.scene('furnace');
    // sRGB 188 is 0.503 of the light.
    const { faces } = lit({ ...scene, colors: new Uint8Array(scene.positions.length).fill(188) }, options);
    expect(faces[0].radiosity[0] / (Math.PI / (1 - 0.50289))).toBeCloseTo(1, 2);
  },
);
