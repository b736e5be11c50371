import { html, nothing, type TemplateResult } from 'lit';
import { Lightbulb, Trash2 } from 'lucide';
import {
  cameraBasis,
  projectPoint,
  unprojectPoint,
  type Camera,
  type Size,
} from '../../core/geometry/camera.js';
import { add, addScaled, scale, subtract, toDegrees, type Vec3 } from '../../core/geometry/vector.js';
import { slide } from '../../core/radiosity/display/collision.js';
import type { SurfacePoint } from '../../core/radiosity/display/room-surface.js';
import type { LightSettings } from '../../core/radiosity/prepare.js';
import { applyEdits } from '../../core/radiosity/scene/edited-materials.js';
import { describeLamps, parseLamps } from '../../core/radiosity/scene/light-settings.js';
import type { PointLight } from '../../core/radiosity/scene/lights.js';
import { describeEdits } from '../../core/radiosity/scene/material-edits.js';
import { MAX_EMISSION, type Material, type Rgb } from '../../core/radiosity/scene/scene.js';
import { toYUp } from '../../core/radiosity/scene/up-axis.js';
import type { Survey } from '../../core/radiosity/survey/findings.js';
import type { Point } from '../figure/screen-space.js';
import { surfaceOf } from '../radiosity/picking.js';
import type { ShownRoom } from '../radiosity/room-view.js';
import { handle } from './handle.js';
import { materialPanel } from './material-panel.js';
import { lightControls, roundedColor } from './panel-controls.js';
import { sunDial } from './sun-dial.js';

interface LightEditorParts {
  settings: Required<Pick<LightSettings, 'sun' | 'lamps' | 'materials'>>;
  shown(): ShownRoom;
  survey(): Survey;
  /** The sun that the room was given, if it has no light of its own. */
  addedSun(): string | undefined;
  camera(): Camera & Size;
  change(name: 'sun' | 'lamps' | 'materials', value: string): void;
  requestUpdate(): void;
}

const WARM_WHITE: Rgb = [1, 0.87, 0.7];
/** As shares of the storey's height: how far from the clicked surface a lamp is put, and how near it may be moved. */
const STAND_OFF = 0.25;
const CLEARANCE = 0.03;
/** A new lamp gives the room's usual irradiance at this many storey heights. */
const LAMP_REACH = 0.4;
/** A material that becomes a lamp adds this share of the usual irradiance, unless it is smaller than this. */
const NEW_LAMP = { share: 0.4, leastArea: 0.003 };

/** The panel's rows for the sun, the lamps and the materials, and the handles by which lamps are moved. */
export class LightEditor {
  /** The next click adds a lamp. */
  isPlacing = false;

  readonly #parts: LightEditorParts;

  constructor(parts: LightEditorParts) {
    this.#parts = parts;
  }

  /** They follow the attribute, which is ahead of the picture, unless that names what the scene lacks. */
  get #materials(): Material[] {
    const { scene, materials } = this.#parts.shown().room;
    try {
      return applyEdits(scene.materials, this.#parts.settings.materials);
    } catch {
      return materials;
    }
  }

  get #lamps(): PointLight[] {
    return parseLamps(this.#parts.settings.lamps)!;
  }

  /** The irradiance that the automatic exposure shows as a well-lit wall. */
  get #usualIrradiance(): number {
    return 2 / this.#parts.shown().room.solution.lighting.exposure;
  }

  get #usualIntensity(): Rgb {
    return this.#warmWhite(this.#usualIrradiance * (LAMP_REACH * this.#parts.survey().inside.height) ** 2);
  }

  panel(): TemplateResult {
    const { settings, shown, addedSun, camera, change, requestUpdate } = this.#parts;
    const [{ room }, survey] = [shown(), this.#parts.survey()];
    const own = room.scene.materials;
    const [east, , south] = toYUp(cameraBasis(camera()).forward, survey.up);
    const togglePlacing = (): void => {
      this.isPlacing = !this.isPlacing;
      requestUpdate();
    };
    const emissionFor = (material: number): Rgb => {
      const area = Math.max(NEW_LAMP.leastArea, ...(survey.landings[material] ?? []));
      return this.#warmWhite((NEW_LAMP.share * this.#usualIrradiance) / Math.PI / area);
    };
    return html`<div class="rows" role="group" aria-label="Lights">
        ${sunDial(settings.sun || (addedSun() ?? ''), toDegrees(Math.atan2(east, -south)), (sun) => change('sun', sun))}
        ${this.#lamps.map((lamp, index) => this.#lampRows(lamp, index))}
        <button type="button" class="action" aria-pressed=${this.isPlacing} @click=${togglePlacing}>
          ${this.isPlacing ? 'Click where it goes' : 'Add a lamp'}
        </button>
      </div>
      ${materialPanel(own, this.#materials, emissionFor, (edited) => change('materials', describeEdits(own, edited)))}`;
  }

  /** A lamp is moved across the line of sight, and stops at walls. */
  handles(): unknown {
    const camera = this.#parts.camera();
    return this.#lamps.map((lamp, index) => {
      const [x, y, depth] = projectPoint(camera, lamp.position);
      const moveTo = (point: Point): void => {
        const step = subtract(unprojectPoint(camera, point.x, point.y, depth), lamp.position);
        this.#setLamps(this.#lamps.with(index, { ...lamp, position: this.#moved(lamp.position, step) }));
      };
      return depth > 0 ? handle(`Move lamp ${index + 1}`, Lightbulb, { x, y }, moveTo) : nothing;
    });
  }

  /** Adds a lamp in front of a point of a surface. */
  place({ position, normal }: Pick<SurfacePoint, 'position' | 'normal'>): void {
    const { height } = this.#parts.survey().inside;
    const start = addScaled(position, normal, (CLEARANCE * height) / 4);
    this.isPlacing = false;
    const lamp = {
      position: this.#moved(start, scale(normal, STAND_OFF * height)),
      intensity: this.#usualIntensity,
    };
    this.#setLamps([...this.#lamps, { type: 'point', ...lamp }]);
  }

  #lampRows(lamp: PointLight, index: number): TemplateResult[] {
    const name = `Lamp ${index + 1}`;
    const recolor = (intensity: Rgb): void => this.#setLamps(this.#lamps.with(index, { ...lamp, intensity }));
    const remove = (): void => this.#setLamps(this.#lamps.toSpliced(index, 1));
    const button = { name: 'remove', label: `Remove lamp ${index + 1}`, icon: Trash2, run: remove };
    return lightControls(name, lamp.intensity, this.#usualIntensity, recolor, button);
  }

  /** Rounded to a thousandth of the storey's height or less, which keeps the attribute short. */
  #moved(from: Vec3, step: Vec3): Vec3 {
    const { height } = this.#parts.survey().inside;
    const to = add(
      from,
      slide(
        surfaceOf(this.#parts.shown().room.solution.mesh),
        from,
        step,
        CLEARANCE * height,
        this.#parts.camera().up,
      ),
    );
    const unit = 10 ** (Math.floor(Math.log10(height)) - 3);
    return to.map((value) => Number((unit * Math.round(value / unit)).toPrecision(15))) as Vec3;
  }

  #warmWhite(power: number): Rgb {
    return roundedColor(scale(WARM_WHITE, Math.min(MAX_EMISSION, power)));
  }

  #setLamps(lamps: PointLight[]): void {
    this.#parts.change('lamps', describeLamps(lamps));
  }
}
