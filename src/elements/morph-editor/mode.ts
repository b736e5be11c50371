import type { LitElement } from 'lit';
import type { Size } from '../../core/geometry/camera.js';
import type { Workers } from '../../core/threads/pool.js';
import type { MorphService } from '../../workers/morph-service.js';
import type { Subject } from '../comparison/subject.js';
import type { CameraRig, World } from '../figure/camera/camera-rig.js';
import type { LoadDetail, Stats } from '../figure/events.js';
import type { Drag, Pointer } from '../figure/interaction/input.js';
import type { Markup } from '../figure/output/markup.js';
import type { Exporter } from '../figure/output/output.js';
import type { SettingStore } from '../figure/settings/setting-store.js';
import type { SettingValue, ValuesOf } from '../figure/settings/settings.js';
import type { SourceChoice, SourceController } from '../figure/input-files/source.js';
import type { Stage, TaskContext } from '../figure/stages/stage.js';
import type { Status } from '../figure/status.js';
import type { Point } from '../figure/screen-space.js';
import type { Extras } from '../ui/chrome.js';
import type { Version, Versions } from './versions/versions.js';
import type { Playback } from './playback.js';
import type { PictureAt, Picture } from './scene.js';
import type { settings } from './settings.js';

export type MorphElement = LitElement & ValuesOf<typeof settings> & { play(): void; pause(): void };

/** What the element lends to one of its modes. */
export interface ModeHost {
  element: MorphElement;
  settings: SettingStore;
  source: SourceController;
  status: Status;
  rig: CameraRig;
  workers: Workers<MorphService>;
  playback: Playback;
  versions: Versions;
  isShown(): boolean;
  isEditable(): boolean;
  isDragging(): boolean;
  size(): Size;
  /** The element's source, or the last one before it if another mode has read that. */
  choice(): SourceChoice;
  /** Marks a source as read by this mode. */
  claim(choice: SourceChoice): void;
  /** A stage that runs only while this mode is shown. It never waits its turn: `paused` holds only the playing. */
  stage<const Inputs extends readonly unknown[], Value>(spec: {
    inputs(): Inputs | undefined;
    run(inputs: Inputs, context: TaskContext): Value | Promise<Value>;
  }): Stage<Value>;
  /** Makes files that the user gave the element's source. */
  openByUser(files: File[]): void;
  changed(): void;
  loaded(detail: LoadDetail): void;
  changeByUser(name: string, value: SettingValue): void;
  offers(tool: string): boolean;
  showVideoMenu(): void;
}

/** One of the element's three modes. Each keeps its state while another is shown. */
export interface Mode {
  readonly stats: Stats;
  /** How long playback takes unless `duration` says otherwise. */
  readonly seconds: number;
  /** The line of the user's work that an editor shows. */
  readonly version?: Version;
  /** What saved files are named after. */
  readonly fileName: string | undefined;
  world(size: Size): World | undefined;
  /** For saved pictures and videos: no selection, and no aids to editing. */
  pictures(size: Size, purpose: 'picture' | 'video'): PictureAt | undefined;
  picture(size: Size): Picture | undefined;
  extras(): Extras;
  exporters(): Record<string, Exporter>;
  completeMarkup(markup: Markup): Promise<Markup>;
  comparedSubject?(): Subject | undefined;
  openFiles(files: File[], at?: Point): void;
  /** The pointer is over the picture, or has left it. Returns a CSS cursor. */
  hover(at: Point | undefined): string | undefined;
  grab(pointer: Pointer): Drag | undefined;
  pick?(pointer: Pointer): void;
  /** A key pressed while the focus is anywhere in the element but a text box. True if it was used. */
  shortcut?(event: KeyboardEvent): boolean;
}
