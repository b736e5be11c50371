import type { View } from '../../core/geometry/camera.js';
import { add } from '../../core/geometry/vector.js';
import type { Outlines } from '../../core/radiosity/display/outlines.js';
import type { Drawing } from '../../core/radiosity/display/surfaces.js';
import type { RoomSettings, SavedRoom } from '../../core/radiosity/files/saved-room.js';
import { cornerIrradiance, type RoomMesh } from '../../core/radiosity/solution.js';
import type { Handle } from '../../core/threads/handle.js';
import type { OutlineService } from '../../workers/outlines.worker.js';
import type { RoomWriterService } from '../../workers/roomwriter.worker.js';
import type { Point } from '../figure/screen-space.js';
import type { World } from '../figure/camera/camera-rig.js';
import type { LoadDetail } from '../figure/events.js';
import { memoize } from '../figure/memo.js';
import type { Exporter } from '../figure/output/output.js';
import type { Pipeline } from '../figure/stages/pipeline.js';
import { inOwnWorker } from '../figure/input-files/reader.js';
import { hasWord } from '../figure/settings/settings.js';
import type { Stage } from '../figure/stages/stage.js';
import { cutawayFor, NO_CUTAWAY, type Cutaway } from './cutaway.js';
import type { PointFacts } from './picking.js';
import type { Layer, RoomPicture } from './renderer.js';
import type { LoadedRoom } from './room-loader.js';
import { roomWorld } from './room-world.js';

export interface Viewing extends Required<Pick<RoomSettings, 'shading' | 'cutaway' | 'up'>> {
  exposure: number | undefined;
  navigation: string;
  show: string;
}

/** A room on screen, with the settings for its light. */
export interface ShownRoom {
  room: SavedRoom;
  drawing: Drawing;
  loaded: LoadedRoom;
  settings: RoomSettings;
}

interface MeshOutlines {
  mesh: RoomMesh;
  lines: Outlines;
  layer: Layer;
}

interface RoomViewParts {
  pipeline: Pipeline;
  shown(): ShownRoom | undefined;
  view(): View | undefined;
  picked(facts: PointFacts | undefined): void | Promise<void>;
}

/** What both elements make of a lit room and their viewing settings. */
export class RoomView {
  readonly #viewing: Viewing;
  readonly #parts: RoomViewParts;
  readonly #shown: () => ShownRoom | undefined;
  readonly #world = memoize(roomWorld);
  readonly #irradiance = memoize(cornerIrradiance);
  readonly #outlines: Stage<MeshOutlines>;
  readonly #glassLayer: Stage<Layer>;
  #click: Point | undefined;

  constructor(viewing: Viewing, parts: RoomViewParts) {
    this.#viewing = viewing;
    this.#parts = parts;
    this.#shown = parts.shown;
    this.#outlines = parts.pipeline.add({
      inputs: () => {
        const room = this.#shown()?.room;
        return room && this.#outlined(room) ? ([room.solution.mesh, room.scene.sides] as const) : undefined;
      },
      run: async ([mesh, sides], { signal }): Promise<MeshOutlines> => {
        if (this.#outlines.value?.mesh === mesh) return this.#outlines.value;
        const [lines, { outlineLayer }] = await Promise.all([
          inOwnWorker(
            () => import('#workers/outlines'),
            signal,
            (outliner: Handle<OutlineService>) => outliner.run({}, 'outlines', mesh, sides),
          ),
          import('./outline-layer.js'),
        ]);
        return { mesh, lines, layer: outlineLayer };
      },
    });
    this.#glassLayer = parts.pipeline.add({
      inputs: () => (this.#shown()?.drawing.glass.batches.length ? [] : undefined),
      run: async () => (await import('./glass-layer.js')).glassLayer,
    });
    parts.pipeline.add({ inputs: () => this.#click && [this.#click], run: ([click]) => this.#answer(click) });
  }

  get world(): World | undefined {
    const shown = this.#shown();
    const { navigation, cutaway } = this.#viewing;
    return (
      shown &&
      this.#world(shown.room.scene, shown.loaded.survey, shown.room.solution.mesh.origin, navigation, cutaway)
    );
  }

  get counts(): { patches: number; elements: number; shots: number; unshot: number } {
    const { solution, state } = this.#shown()?.room ?? {};
    const shots = state?.history.length ?? 0;
    return {
      patches: (state?.unshot.length ?? 0) / 3,
      elements: solution?.mesh.faces.length ?? 0,
      shots,
      unshot: shots > 0 ? state!.history[shots - 1] : 1,
    };
  }

  /** The exposure's slider lies round the automatic value, whatever the scale of the light. */
  get sliders(): Record<string, [number, number]> {
    const exposure = this.#shown()?.room.solution.lighting.exposure;
    return exposure ? { exposure: [exposure / 32, exposure * 32] } : {};
  }

  /** Of the file's own scene. */
  loadDetail({ file, survey }: LoadedRoom, warnings: string[]): LoadDetail {
    const { faces, materials, positions } = file.scene;
    return {
      name: file.name,
      warnings,
      bounds: survey?.whole.box ?? this.world!.box,
      vertices: positions.length / 3,
      faces: faces.ends.length,
      materials: materials.length,
    };
  }

  picture(view: View | undefined): RoomPicture | undefined {
    const shown = this.#shown();
    if (!shown || !view) return undefined;
    const { room, drawing } = shown;
    const { shading, exposure = room.solution.lighting.exposure } = this.#viewing;
    const [kinds, made] = [this.#outlined(room), this.#outlines.value];
    const outlines = kinds && made?.mesh === room.solution.mesh ? { ...kinds, ...made } : undefined;
    return {
      view,
      surfaces: drawing.surfaces,
      glass: drawing.glass,
      materials: room.materials,
      textures: room.scene.textures,
      irradiance: this.#irradiance(room.solution, shading === 'flat'),
      exposure,
      cutaway: this.#cutaway(view),
      outlines,
      layers: [this.#glassLayer.value, outlines?.layer].filter((layer) => layer !== undefined),
    };
  }

  /** The figure settles once `picked` has heard of it. */
  pick({ x, y }: Point): void {
    this.#click = { x, y };
    this.#parts.pipeline.reviewSoon();
  }

  /** With `atOnce`, a room that is still being lit is saved as it stands. */
  exporters(atOnce: boolean): Record<string, Exporter> {
    const exporter = (extension: 'json' | 'glb', label: string): Exporter => ({
      label,
      extension,
      atOnce,
      run: (_, { signal }) => this.write(extension, signal),
    });
    return { json: exporter('json', 'Scene with its light'), glb: exporter('glb', 'Lit mesh') };
  }

  write(format: 'json' | 'glb', signal = new AbortController().signal): Promise<Blob> {
    const { room, settings } = this.#shown()!;
    const { up, exposure, shading, cutaway } = this.#viewing;
    return inOwnWorker(
      () => import('#workers/roomwriter'),
      signal,
      (writer: Handle<RoomWriterService>) =>
        writer.run({}, format, room, { ...settings, up, exposure, shading, cutaway }),
    );
  }

  async #answer(click: Point): Promise<void> {
    const { factsAt } = await import('./picking.js');
    const [room, view] = [this.#shown()?.room, this.#parts.view()];
    if (!room || !view) return;
    const seen = { view, cutaway: this.#cutaway(view), isFlat: this.#viewing.shading === 'flat' };
    await this.#parts.picked(factsAt(room, seen, click));
  }

  /** Undefined if neither kind of border is drawn. */
  #outlined({ state, isFinished }: SavedRoom): { patches: boolean; elements: boolean } | undefined {
    const { show } = this.#viewing;
    // Before the first shot all is black but the lamps, so the patches show the room.
    const isUnlit =
      state.history.length === 0 && state.unshot.length > 0 && !isFinished && !hasWord(show, 'ambient');
    const [patches, elements] = [hasWord(show, 'patches') || isUnlit, hasWord(show, 'elements')];
    return patches || elements ? { patches, elements } : undefined;
  }

  #cutaway({ eye }: View): Cutaway {
    const {
      room,
      loaded: { survey },
    } = this.#shown()!;
    const isCut = room.scene.sides && this.#viewing.cutaway === 'auto' && this.#viewing.navigation !== 'walk';
    const { origin } = room.solution.mesh;
    return isCut && survey ? cutawayFor(survey.inside, add(eye, origin), origin) : NO_CUTAWAY;
  }
}
