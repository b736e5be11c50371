// One lighting of a room. The method is the loop in `#solve`; the rest reports on it to the figure.
import { scale, vectorAt } from '../../geometry/vector.js';
import type { Work } from '../../work.js';
import { ambientAndExposure, setsExposure } from '../display/exposure.js';
import type { ShootingState } from '../files/saved-room.js';
import { channelSum, type Scene } from '../scene/scene.js';
import type { RoomMesh, Solution } from '../solution.js';
import type {
  HemicubeView,
  Illumination,
  MeshAreas,
  PatchFacts,
  SolverRun,
  SolverStatus,
} from '../solver.js';
import { Convergence } from './convergence.js';
import type { FormFactors } from './form-factors.js';
import type { DisplayMesh } from './mesh/display-mesh.js';
import { Shooting } from './shooting.js';
import type { Substructure } from './substructure.js';

/** All that is computed before the first shot. It does not depend on colours, so it serves any number of runs. */
export interface Prepared {
  mesh: Substructure;
  formFactors: FormFactors;
  display: DisplayMesh;
  /** The packed RGB irradiance on each element from suns, skies and point lights, if there are any. */
  fromLights: Float64Array | undefined;
}

export class TextbookRun implements SolverRun {
  readonly scene: Scene;
  readonly steps: Work<void>;
  readonly patchCount: number;
  readonly mesh: RoomMesh;

  readonly #prepared: Prepared;
  readonly #light: Shooting;
  readonly #convergence: Convergence;

  constructor(
    prepared: Prepared,
    readonly illumination: Illumination,
    resumed?: ShootingState,
  ) {
    const { mesh, formFactors, fromLights } = prepared;
    this.scene = mesh.room.scene;
    this.patchCount = mesh.patches.length;
    this.mesh = prepared.display.mesh;
    this.#prepared = prepared;
    this.#light = new Shooting(mesh, illumination.materials, fromLights, resumed);
    this.#convergence = new Convergence(mesh, this.#light, formFactors.cube);
    this.steps = this.#solve();
  }

  /** Progressive refinement. Each `yield` lets a figure show the shot, or pause. */
  *#solve(): Work<void> {
    const light = this.#light;
    const { formFactors } = this.#prepared;
    if (light.awaitsLights) {
      light.shootLights();
      yield this.status;
    }
    while (!this.#convergence.isReached) {
      const patch = light.brightestPatch();
      light.shoot(patch, formFactors.rowOf(patch));
      this.#convergence.checkAbsorption();
      yield this.status;
    }
  }

  get status(): SolverStatus {
    const { isReached, fraction } = this.#convergence;
    const { shots, unshotShare } = this.#light;
    return {
      phase: isReached ? 'done' : 'shoot',
      fraction,
      shots,
      unshot: unshotShare,
      keptBytes: this.#prepared.formFactors.bytes,
    };
  }

  get state(): ShootingState {
    return this.#light.state;
  }

  get shooters(): Uint32Array {
    const { lastPatch } = this.#light;
    return Uint32Array.from(lastPatch === undefined ? [] : [lastPatch]);
  }

  /** Irradiance is received power over area: for each element, which is drawn, and each patch, which sets the exposure. */
  // eslint-disable-next-line require-yield
  *solution(): Work<Solution> {
    const { mesh, display } = this.#prepared;
    const { received, reflectances, unshotTotal, lightsPower } = this.#light;
    const areas = Float64Array.from(mesh.patches, ({ area }) => area);
    const elements = Float32Array.from(
      received,
      (power, at) => power / mesh.elements[Math.floor(at / 3)].area,
    );
    const irradiance = new Float64Array(3 * areas.length);
    received.forEach((power, at) => {
      const patch = mesh.patchOf[Math.floor(at / 3)];
      irradiance[3 * patch + (at % 3)] += power / areas[patch];
    });
    const aids = ambientAndExposure(this.scene, this.illumination.materials, {
      areas: areas.map((area, patch) => (setsExposure(this.scene, mesh.patches[patch].face) ? area : 0)),
      materials: Uint32Array.from(mesh.patches, ({ material }) => material),
      reflectances,
      irradiance,
      unshotPower: unshotTotal,
      lightsPower: channelSum(lightsPower),
    });
    return { mesh: display.mesh, lighting: { elements, vertices: display.atVertices(elements), ...aids } };
  }

  areas(): MeshAreas {
    const { room, elements } = this.#prepared.mesh;
    return {
      elements: elements.map(({ area }) => area * room.size ** 2),
      faces: room.faceAreas.map((area) => area * room.size ** 2),
      coveringFaces: room.coveringFaces,
    };
  }

  patchAt(patch: number): PatchFacts {
    const { patches, room } = this.#prepared.mesh;
    const { face, area } = patches[patch];
    const { emissions, reflectances, unshot } = this.#light;
    return {
      face,
      area: area * room.size ** 2,
      emission: vectorAt(emissions, patch),
      reflectance: vectorAt(reflectances, patch),
      unshot: scale(vectorAt(unshot, patch), area > 0 ? 1 / area : 0),
    };
  }

  formFactorsFrom(patch: number): Map<number, number> {
    const { formFactors, mesh } = this.#prepared;
    const { elements, factors } = formFactors.rowOf(patch);
    const sums = new Map<number, number>();
    elements.forEach((element, entry) =>
      sums.set(mesh.patchOf[element], (sums.get(mesh.patchOf[element]) ?? 0) + factors[entry]),
    );
    return sums;
  }

  hemicubeOn(patch: number): HemicubeView {
    const { formFactors, mesh } = this.#prepared;
    const { room, elements, patchOf } = mesh;
    const { eye, uAxis, vAxis, normal } = mesh.patches[patch].hemicubeFrame!;
    const { cube } = formFactors;
    const items = formFactors.render(patch);
    const densities = new Float32Array(elements.length);
    items.forEach((element, cell) => {
      if (element >= 0) densities[element] += cube.weights[cell] / elements[element].area / room.size ** 2;
    });
    const patches = items.map((element) => (element < 0 ? element : patchOf[element]));
    const faces = items.map((element) => (element < 0 ? element : elements[element].facet.face));
    return { cube, center: scale(eye, room.size), uAxis, vAxis, normal, patches, faces, densities };
  }
}
