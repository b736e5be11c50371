// A path tracer for large rooms with every kind of light. It has no mesh, no patches and no form factors. With the
// solver it shares only the scene, and the ray caster, which other tests hold to brute force.
import { boundingBox, boxCenter } from '../../../src/core/geometry/bounds.js';
import { RayCaster } from '../../../src/core/geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../../src/core/geometry/bvh/triangle-bvh.js';
import {
  addScaled,
  cross,
  distance,
  dot,
  length,
  normalize,
  perpendicular,
  scale,
  subtract,
  vectorAt,
} from '../../../src/core/geometry/vector.js';
import { spotFactor } from '../../../src/core/radiosity/scene/lights.js';
import { Tints } from '../../../src/core/radiosity/scene/tints.js';
import { litTriangles } from '../../../src/core/radiosity/scene/triangles.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';

const sum = (color) => color[0] + color[1] + color[2];
const times = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];

class RoomTracer {
  constructor({ scene, materials, lights }) {
    const { vertices, faces } = litTriangles(scene);
    const box = boundingBox(scene.positions);
    this.origin = boxCenter(box);
    const positions = scene.positions.map((value, at) => value - this.origin[at % 3]);
    this.caster = new RayCaster(finish(buildTriangleBvh(positions, vertices)));
    this.gap = 1e-5 * distance(box.min, box.max);
    this.triangles = Array.from(faces, (face, index) => {
      const corners = [...vertices.subarray(3 * index, 3 * index + 3)];
      const [a, b, c] = corners.map((vertex) => vectorAt(positions, vertex));
      const [ab, ac] = [subtract(b, a), subtract(c, a)];
      const [area, normal] = [length(cross(ab, ac)) / 2, normalize(cross(ab, ac))];
      const [perB, perC] = [scale(cross(ac, normal), 0.5 / area), scale(cross(normal, ab), 0.5 / area)];
      return {
        face,
        corners,
        a,
        ab,
        ac,
        perB,
        perC,
        area,
        normal,
        tangent: perpendicular(normal),
        material: materials[scene.faceMaterials[face]],
      };
    });
    let power = 0;
    this.lamps = this.triangles
      .filter(({ material }) => sum(material.emission) > 0)
      .map((triangle) => ({ triangle, upTo: (power += triangle.area * sum(triangle.material.emission)) }));
    Object.assign(this, { scene, lights, power, tints: new Tints(scene), random: seededRandom(1) });
    this.sky = lights.find(({ type }) => type === 'sky')?.radiance ?? [0, 0, 0];
  }

  /** The front that a ray meets; null for a back, and undefined for the sky. Places are relative to `origin`. */
  hit(from, direction) {
    const index = this.caster.nearest(from[0], from[1], from[2], direction[0], direction[1], direction[2]);
    if (index < 0 || this.caster.isBack) return index < 0 ? undefined : null;
    const triangle = this.triangles[index];
    return {
      triangle,
      point: addScaled(addScaled(from, direction, this.caster.distance), triangle.normal, this.gap),
    };
  }

  colorAt(color, { triangle: { face, corners, a, perB, perC, material }, point }) {
    const [offset, tint] = [subtract(point, a), [1, 1, 1]];
    this.tints[color](face, corners[0], corners[1], corners[2], dot(offset, perB), dot(offset, perC), tint);
    return times(tint, material[color]);
  }

  /** The file's own normal, where it has one. */
  smoothNormal({ triangle: { corners, a, perB, perC, normal }, point }) {
    const [b, c] = [perB, perC].map((per) => dot(subtract(point, a), per));
    const given =
      this.scene.normals &&
      [1 - b - c, b, c].reduce(
        (mean, weight, at) => addScaled(mean, vectorAt(this.scene.normals, corners[at]), weight),
        [0, 0, 0],
      );
    return given && length(given) > 0 ? scale(normalize(given), Math.sign(dot(given, normal))) : normal;
  }

  /** One estimate of the irradiance from every light but the sky. */
  direct(point, normal) {
    const reaches = (towards, far?) =>
      !this.caster.isBlocked(point[0], point[1], point[2], towards[0], towards[1], towards[2], far);
    let total = [0, 0, 0];
    for (const light of this.lights) {
      if (light.type === 'sun' && dot(light.direction, normal) > 0 && reaches(light.direction))
        total = addScaled(total, light.irradiance, dot(light.direction, normal));
      if (light.type !== 'point') continue;
      const towards = subtract(subtract(light.position, this.origin), point);
      const share =
        (spotFactor(light, ...normalize(scale(towards, -1))) * dot(towards, normal)) / length(towards) ** 3;
      if (share > 0 && reaches(towards, 1)) total = addScaled(total, light.intensity, share);
    }
    if (this.power === 0) return total;
    const wanted = this.random() * this.power;
    const { triangle } = this.lamps.find(({ upTo }) => upTo >= wanted);
    const [outwards, across] = [Math.sqrt(this.random()), this.random()];
    const onLamp = addScaled(
      addScaled(triangle.a, triangle.ab, outwards * across),
      triangle.ac,
      outwards * (1 - across),
    );
    const towards = subtract(addScaled(onLamp, triangle.normal, this.gap), point);
    const [arriving, leaving] = [dot(towards, normal), -dot(towards, triangle.normal)];
    if (arriving <= 0 || leaving <= 0 || !reaches(towards, 1)) return total;
    const share =
      (arriving * leaving * this.power) / (dot(towards, towards) ** 2 * sum(triangle.material.emission));
    return addScaled(total, this.colorAt('emission', { triangle, point: onLamp }), share);
  }

  /** The first directions are a lattice, which finds a window far better than chance does. */
  irradianceAt(start, paths) {
    const [normal, turn] = [this.smoothNormal(start), this.random()];
    let total = [0, 0, 0];
    for (let path = 0; path < paths; path++) {
      total = addScaled(total, this.direct(start.point, normal), 1 / paths);
      let [here, weight] = [start, [1, 1, 1]];
      for (
        let [s, t] = [(path + 0.5) / paths, turn + (path * (Math.sqrt(5) - 1)) / 2];
        ;
        [s, t] = [this.random(), this.random()]
      ) {
        const { normal: up, tangent } = here.triangle;
        const [radius, angle] = [Math.sqrt(s), 2 * Math.PI * t];
        const sideways = addScaled(
          scale(tangent, radius * Math.cos(angle)),
          cross(up, tangent),
          radius * Math.sin(angle),
        );
        here = this.hit(here.point, addScaled(sideways, up, Math.sqrt(1 - s)));
        if (here === undefined) total = addScaled(total, times(weight, this.sky), Math.PI / paths);
        if (!here) break;
        weight = times(weight, this.colorAt('reflectance', here));
        total = addScaled(total, times(weight, this.direct(here.point, here.triangle.normal)), 1 / paths);
        const survival = Math.min(1, 1.5 * Math.max(...weight));
        if (this.random() >= survival) break;
        weight = scale(weight, 1 / survival);
      }
    }
    return total;
  }

  /** Points that are seen from a place of the scene, in seeded directions all round. */
  seenFrom(eye, count) {
    const [seen, random] = [[], seededRandom(2)];
    while (seen.length < count) {
      const direction = [0, 1, 2].map(() => 2 * random() - 1);
      const hit = length(direction) <= 1 && this.hit(subtract(eye, this.origin), direction);
      if (hit) seen.push(hit);
    }
    return seen;
  }
}

/** The relative errors of a solution's brightness at points that are seen from `eye`, least first. */
export function errorsSeenFrom(eye, lit, surface, lighting, { points, paths }) {
  const tracer = new RoomTracer(lit);
  return tracer
    .seenFrom(eye, points)
    .map((hit) => {
      const { vertices, weights } = surface.nearest(
        addScaled(hit.point, tracer.origin, 1),
        hit.triangle.normal,
      );
      const ours = vertices.reduce(
        (total, vertex, corner) => total + weights[corner] * sum(vectorAt(lighting.vertices, vertex)),
        0,
      );
      const theirs = sum(tracer.irradianceAt(hit, paths));
      return ours === theirs ? 0 : Math.abs(ours / theirs - 1);
    })
    .sort((a, b) => a - b);
}
