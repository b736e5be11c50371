// One lighting of a room: shots, then the final gather, and the picture at any point.
import { vectorAt } from '../../geometry/vector.js';
import type { Work } from '../../work.js';
import { ambientAndExposure, setsExposure } from '../display/exposure.js';
import type { ShootingState } from '../files/saved-room.js';
import type { Rgb, Scene } from '../scene/scene.js';
import type { RoomMesh, Solution } from '../solution.js';
import type {
  HemicubeView,
  Illumination,
  MeshAreas,
  PatchFacts,
  SolverRun,
  SolverStatus,
} from '../solver.js';
import type { LitMesh } from './direct/lit-mesh.js';
import type { FinalGather } from './final-gather.js';
import { hemicubeOnPatch } from './hemicube-view.js';
import type { Room } from './room.js';
import { Shooting } from './shooting.js';
import { addGathered } from './smoothing/interpolation.js';

export class StochasticRun implements SolverRun {
  readonly scene: Scene;
  readonly steps: Work<void>;
  readonly mesh: RoomMesh;
  readonly patchCount: number;

  readonly #room: Room;
  readonly #lit: LitMesh;
  readonly #light: Shooting;
  #gathered: { by: FinalGather; irradiance: Float32Array } | undefined;

  constructor(
    room: Room,
    lit: LitMesh,
    readonly illumination: Illumination,
    finalGather: (light: Shooting) => Work<FinalGather>,
  ) {
    this.scene = room.surface.scene;
    this.patchCount = room.patches.count;
    this.#room = room;
    this.mesh = lit.mesh;
    this.#lit = lit;
    this.#light = new Shooting(room, lit, illumination);
    this.steps = this.#solve(finalGather);
  }

  *#solve(finalGather: (light: Shooting) => Work<FinalGather>): Work<void> {
    yield* this.#light.shootToTheEnd();
    const gather = yield* finalGather(this.#light);
    this.#gathered = { by: gather, irradiance: yield* gather.solve(this.#light) };
  }

  get status(): SolverStatus {
    const { isConverged, fraction, shots, unshotShare } = this.#light;
    const keptBytes = this.#room.rows.targets.byteLength + (this.#gathered?.by.bytes ?? 0);
    return {
      phase: this.#gathered ? 'done' : isConverged ? 'gather' : 'shoot',
      fraction,
      shots,
      unshot: unshotShare,
      keptBytes,
    };
  }

  get state(): ShootingState {
    const { areas } = this.#room.patches;
    const unshot = this.#light.unshot.map((radiosity, at) => radiosity * areas[Math.floor(at / 3)]);
    return { history: Float32Array.from(this.#light.history), received: [], unshot };
  }

  get shooters(): Uint32Array {
    return this.#light.brightestShooters();
  }

  *solution(): Work<Solution> {
    const [room, lit, light] = [this.#room, this.#lit, this.#light];
    const { materials } = this.illumination;
    const { patches } = room;
    const irradiance = { vertices: light.directAt('vertices'), elements: light.directAt('elements') };
    const gathered = this.#gathered?.irradiance ?? light.gathered;
    const aids = ambientAndExposure(this.scene, materials, {
      areas: patches.areas.map((area, patch) =>
        room.isHidden[patch] || !setsExposure(this.scene, this.#faceOf(patch)) ? 0 : area,
      ),
      materials: patches.materials,
      reflectances: light.reflectances,
      irradiance: light.shots > 0 ? gathered.map((value, at) => value + light.direct[at]) : gathered,
      unshotPower: light.powerOf(light.unshot),
      lightsPower: light.lightsPower,
    });
    yield* addGathered(room, lit, { irradiance: gathered, noise: this.#gathered?.by.noise }, irradiance);
    return { mesh: lit.mesh, lighting: { ...irradiance, ...aids } };
  }

  areas(): MeshAreas {
    const { surface, coveringFaces } = this.#room;
    const inSceneUnit = (area: number): number => area * surface.size ** 2;
    return {
      elements: Float64Array.from(this.#lit.elements.areas, inSceneUnit),
      faces: surface.faceAreas.map(inSceneUnit),
      coveringFaces,
    };
  }

  patchAt(patch: number): PatchFacts {
    const { patches, surface } = this.#room;
    const light = this.#light;
    return {
      face: this.#faceOf(patch),
      area: patches.areas[patch] * surface.size ** 2,
      emission: vectorAt(light.emissions, patch).map((radiosity) => radiosity / Math.PI) as Rgb,
      reflectance: vectorAt(light.reflectances, patch),
      unshot: vectorAt(light.unshot, patch),
    };
  }

  formFactorsFrom(patch: number): Map<number, number> {
    const { starts, targets } = this.#room.rows;
    const rays = targets.subarray(starts[patch], starts[patch + 1]);
    const factors = new Map<number, number>();
    for (const target of rays)
      if (target < this.patchCount) factors.set(target, (factors.get(target) ?? 0) + 1 / rays.length);
    return factors;
  }

  /** That of its first element. */
  #faceOf(patch: number): number {
    const { patches, surface, mesh } = this.#room;
    return surface.faces[mesh.triangles[patches.elements[patches.elementStarts[patch]]]];
  }

  hemicubeOn(patch: number): HemicubeView {
    return hemicubeOnPatch(this.#room, this.#lit.mesh, patch);
  }
}
