import type { ReactiveController } from 'lit';
import { FigureError } from '../../../core/errors.js';
import type { FigureHost } from '../host.js';
import { inlineFilesOf, type InlineFile } from './inline-files.js';
import { Interned, sameItems } from '../memo.js';
import {
  findInlineFile,
  openLocation,
  resolveUrl,
  type FileLocation,
  type OpenedSource,
  type UrlLocation,
} from './opened-source.js';
import type { SettingStore } from '../settings/setting-store.js';
import type { TaskContext } from '../stages/stage.js';

export type SourceChoice = FileLocation | { preset: string };

/** The source that last loaded, and the name of its main file. A failed load leaves it in place. */
interface ShownSource {
  choice?: SourceChoice;
  name?: string;
}

/** Decides where an element's input comes from: given files, `src`, `preset`, a child, or the best preset. */
export class SourceController implements ReactiveController {
  /** The user chose the current source, so the author's camera is not meant for it. */
  byUser = false;
  /** The user has opened files since the source was last set, for this input or another of the element's. */
  hasUserFiles = false;
  /** The source that the cameras were last put back for, which may be on screen before it has loaded. */
  viewed: { choice?: SourceChoice; byUser?: boolean } = {};
  shown: ShownSource = {};
  /** The files that are written inside the element's tag. */
  children: InlineFile[] = [];

  readonly #host: FigureHost;
  readonly #settings: SettingStore;
  readonly #locations = new Map<string, UrlLocation>();
  readonly #presets = new Interned<SourceChoice>();
  /** The URLs that have been given as a program's result. Such a child is never the source, even once that is unset. */
  readonly #results = new Set<string>();
  #observer?: MutationObserver;
  /** Whatever was set after `src`, and so outranks it. */
  #later: FileLocation | 'preset' | undefined;

  constructor(host: FigureHost, settings: SettingStore) {
    this.#host = host;
    this.#settings = settings;
    host.addController(this);
    settings.listen(({ name }) => {
      const [{ control }, value] = [settings.declared[name], settings.values[name] as string];
      if (control.kind === 'url' && control.holds === 'result' && value) this.#results.add(value);
      if (name !== 'src' && name !== 'preset') return;
      const later = name === 'preset' && host.preset && host.hasUpdated ? 'preset' : undefined;
      this.byUser = this.hasUserFiles = false;
      if (later === this.#later) return;
      this.#later = later;
      host.changed();
    });
  }

  /** The same object until the source changes. Undefined only for an element with no source and no presets. */
  get choice(): SourceChoice | undefined {
    const { src, preset } = this.#host;
    if (typeof this.#later === 'object') return this.#later;
    if (src && !this.#later) return this.locate(src);
    const child = preset ? undefined : this.#firstUnclaimedChild();
    if (child) return this.locate(child.name);
    const { control } = this.#settings.declared.preset;
    const name = preset ?? ('options' in control ? control.options.at(0) : undefined);
    return name === undefined ? undefined : this.#presets.of({ preset: name });
  }

  /** The location that a URL attribute names. It is the same object until the inline children change. */
  locate(url: string): UrlLocation {
    if (!this.#locations.has(url)) this.#locations.set(url, { url });
    return this.#locations.get(url)!;
  }

  showsSameAs(other: SourceController): boolean {
    return sameItems(this.#identity, other.#identity);
  }

  open(location: FileLocation, context: TaskContext): OpenedSource {
    return openLocation(location, this.children, context);
  }

  load(source: string | URL | File | Iterable<File>): void {
    if (typeof source === 'string' || source instanceof URL) {
      this.#host.src = String(source);
      this.#locations.set(this.#host.src, { url: this.#host.src, isFresh: true });
    } else {
      const files = source instanceof Blob ? [source] : Array.from(source ?? []);
      if (files.length === 0 || !files.every((file) => file instanceof Blob)) {
        throw new FigureError('attribute', 'load() takes a URL, a File or a list of Files.');
      }
      this.#later = { files };
      this.byUser = false;
    }
    this.#host.changed();
  }

  hostConnected(): void {
    this.#observer = new MutationObserver(() => {
      if (document.readyState !== 'loading') this.readChildren();
    });
    this.#observer.observe(this.#host, { childList: true, characterData: true, subtree: true });
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
  }

  readChildren(): void {
    const children = inlineFilesOf(this.#host);
    const contents = (files: InlineFile[]): unknown[] => files.flatMap(Object.values);
    if (sameItems(contents(children), contents(this.children))) return;
    this.children = children;
    this.#locations.clear();
    this.#host.changed();
  }

  get #identity(): unknown[] {
    const choice = this.viewed.choice ?? this.choice;
    if (!choice || 'preset' in choice) return [choice?.preset];
    if ('files' in choice) return choice.files;
    return [findInlineFile(this.children, choice.url)?.text ?? resolveUrl(choice.url)?.href ?? choice.url];
  }

  /** A child that another attribute names, such as a poster, is not the source. */
  #firstUnclaimedChild(): InlineFile | undefined {
    const { declared, values } = this.#settings;
    const claimed = Object.keys(declared)
      .filter((name) => declared[name].control.kind === 'url' && values[name])
      .map((name) => String(values[name]))
      .concat(...this.#results)
      .map((url) => findInlineFile(this.children, url));
    return this.children.find((child) => !child.isPacked && !claimed.includes(child));
  }
}
