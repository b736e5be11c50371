// The solvers themselves, on a scene just as it is: no survey chooses its sides or gives it light.
import { faceMeans } from '../../../src/core/radiosity/display/face-means.js';
import { radiosityAt } from '../../../src/core/radiosity/display/probing.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { createSolver } from '../../../src/core/radiosity/solve.js';
import { runUntil } from '../../../src/core/radiosity/solver.js';
import { finish } from '../../../src/core/work.js';

export const illuminationOf = (scene, materials = scene.materials) => ({
  materials,
  lights: scene.lights ?? [],
});

export const started = (scene, options?, materials?) =>
  finish(finish(createSolver(scene, options)).start(illuminationOf(scene, materials)));

export function advanced(run, lastShot?) {
  finish(runUntil(run, lastShot));
  return run;
}

/** With `at`, the radiosity that smooth shading shows at a place. */
export function pictureOf(run) {
  const solution = finish(run.solution());
  const edited = { scene: run.scene, materials: run.illumination.materials };
  const surface = new RoomSurface(solution.mesh);
  const at = (position, normal) => radiosityAt(surface.nearest(position, normal), edited, solution.lighting);
  return { ...solution, ...edited, faces: faceMeans(edited, solution, run.areas()), at };
}

export const lit = (scene, options?, lastShot?) => pictureOf(advanced(started(scene, options), lastShot));

/** The greatest relative difference between the faces' means. It is NaN if any of them is. */
export const worstDifference = (a, b) =>
  Math.max(
    ...a.faces.flatMap(({ radiosity }, face) =>
      radiosity.map((value, channel) => {
        const other = b.faces[face].radiosity[channel];
        return value === other ? 0 : Math.abs(value / other - 1);
      }),
    ),
  );
