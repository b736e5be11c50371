import { History } from '../../../core/animation/edits/history.js';
import type { InputFile } from '../../../core/formats/source.js';
import type { Box } from '../../../core/geometry/bounds.js';
import { emit } from '../../figure/events.js';
import type { InlineFile } from '../../figure/input-files/inline-files.js';
import type { Markup } from '../../figure/output/markup.js';
import type { OpenedSource } from '../../figure/input-files/opened-source.js';
import type { SourceChoice } from '../../figure/input-files/source.js';
import type { Stage, TaskContext } from '../../figure/stages/stage.js';
import type { ModeHost } from '../mode.js';
import { documentNameOf, fingerprint, newRevision, scopeOf, type DocumentName } from '../versions/drafts.js';
import { UserSettings } from '../versions/user-settings.js';
import { isAt, newVersion, type Home, type Version } from '../versions/versions.js';

/** What a file turned out to be: a whole document, or something to put into the present one. */
export type Opened<Doc> = { name: string; warnings: string[] } & (
  { document: Doc } | { addTo(document: Doc): Doc }
);

/** What a session needs to know of the documents that it holds. */
export interface DocumentKind<Doc> {
  /** For `cg-change`, storage and the names of files. */
  name: DocumentName;
  /** `blank`, another preset, or an empty string for the best one. */
  preset(name: string): Doc;
  /** `file` is undefined for a mesh. Whatever could fail must fail here, before the work is touched. */
  open(file: InputFile | undefined, source: OpenedSource, context: TaskContext): Promise<Opened<Doc>>;
  read(file: InputFile): Doc;
  write(document: Doc): string;
  bounds(document: Doc): Box;
  /** The document was changed by something other than an edit. */
  replaced?(): void;
}

interface Authored<Doc> {
  document: Doc;
  choice: SourceChoice;
  fileName?: string;
  home: Home;
  /** It was opened by a player, which neither keeps nor restores edits. */
  isReadOnly: boolean;
}

/** One step of the history. Undoing a replacement goes back to the other version, and so overwrites neither. */
interface Step<Doc> {
  document: Doc;
  version: Version;
  /** The author's document that the version belongs to. */
  original: Doc;
  /** The file that it was opened from, in this visit. */
  fileName?: string;
}

/** An editor's document: where it comes from, its history, and which of the user's versions it is. */
export class EditSession<Doc> {
  readonly #host: ModeHost;
  readonly #kind: DocumentKind<Doc>;
  readonly #loading: Stage<SourceChoice>;
  readonly #settings: UserSettings;
  #history: History<Step<Doc>> | undefined;
  #authored: Authored<Doc> | undefined;

  constructor(host: ModeHost, kind: DocumentKind<Doc>) {
    this.#host = host;
    this.#kind = kind;
    const { element, versions } = host;
    this.#loading = host.stage({
      inputs: () => [host.choice(), element.readonly],
      run: async ([choice, readonly], context) => {
        if (choice !== this.#loading.value) await this.#load(choice, context);
        else if (!readonly && this.#authored!.isReadOnly) await this.#adopt(this.#authored!, context);
        host.claim(choice);
        return choice;
      },
    });
    host.stage({
      inputs: () => {
        const { requested } = versions;
        const isOurs = requested && documentNameOf(requested.scope) === kind.name;
        return isOurs && this.#history && !this.#loading.busy ? [requested] : undefined;
      },
      run: ([requested]) => this.#openVersion(requested),
    });
    this.#settings = new UserSettings(host, () => {
      if (this.version && host.isShown() && !element.readonly)
        versions.update(this.version, { settings: this.#settings.values });
    });
  }

  get document(): Doc | undefined {
    return this.#history?.present.document;
  }

  get isLoading(): boolean {
    return this.#loading.busy;
  }

  get version(): Version | undefined {
    return this.#history?.present.version;
  }

  get fileName(): string | undefined {
    return this.#history?.present.fileName;
  }

  get history(): Pick<History<unknown>, 'canUndo' | 'canRedo'> | undefined {
    return this.#history;
  }

  get isEdited(): boolean {
    return this.document !== this.#authored?.document;
  }

  /** Edits that name the same `gesture` are undone together. */
  edit(document: Doc, gesture?: unknown): void {
    if (document === this.document) return;
    const history = this.#history!;
    history.commit({ ...history.present, document }, gesture);
    this.#edited();
  }

  cancel(gesture: unknown): void {
    this.#changeStep((history) => history.cancel(gesture));
  }

  undo(): void {
    this.#changeStep((history) => history.undo());
  }

  redo(): void {
    this.#changeStep((history) => history.redo());
  }

  revert(): void {
    if (this.isEdited) this.#replace(this.#authored!);
  }

  startAfresh(): void {
    this.#replace({ document: this.#kind.preset('blank') });
    this.#host.rig.resetByUser(this.#host.size());
  }

  /** The author's source while it is what is shown, and otherwise the whole document inline. */
  addTo({ values }: Markup, document: Doc | undefined = this.document): Markup {
    const { children } = this.#host.source;
    if (!document) return { values, files: children };
    const { choice, document: original } = this.#authored!;
    const from = (src: string, preset: string | undefined, files: InlineFile[]): Markup => ({
      values: { ...values, src, preset },
      files,
    });
    // Any other child would be taken for the source.
    const posters = children.filter(({ name }) => name === values.poster);
    if (document === original && 'url' in choice) return from(choice.url, undefined, children);
    if (document === original && 'preset' in choice) return from('', choice.preset || undefined, posters);
    const inline = { name: `${this.#kind.name}.json`, text: this.#kind.write(document), isBase64: false };
    return from(inline.name, undefined, [inline, ...posters]);
  }

  #changeStep(move: (history: History<Step<Doc>>) => void): void {
    const history = this.#history!;
    const before = history.present;
    move(history);
    if (history.present === before) return;
    if (history.present.version !== before.version) {
      const { versions } = this.#host;
      // A blank document that was never touched is nobody's work.
      if (before.version.text === this.#kind.write(this.#kind.preset('blank')))
        versions.setText(before.version, '');
      versions.makeCurrent(history.present.version);
    }
    this.#kind.replaced?.();
    this.#edited();
  }

  #replace(
    { document, fileName }: Pick<Step<Doc>, 'document' | 'fileName'>,
    version = newVersion(this.#authored!.home),
  ): void {
    this.#changeStep((history) =>
      history.commit({ document, fileName, version, original: this.#authored!.document }),
    );
  }

  #edited(): void {
    const { status, element, versions } = this.#host;
    const { document, version, original } = this.#history!.present;
    versions.setText(version, document === original ? '' : this.#kind.write(document));
    versions.update(version, { settings: this.#settings.values });
    // The user has gone on from a file that would not open.
    status.setError(this.#loading, undefined);
    emit(element, 'cg-change', { name: this.#kind.name, value: document as object });
  }

  #read({ text }: Version): Doc {
    return this.#kind.read({ name: 'Your kept edits', bytes: new TextEncoder().encode(text) });
  }

  #openVersion(version: Version): void {
    const { versions } = this.#host;
    const document = this.#read(version);
    const { home } = this.#authored!;
    versions.request(undefined);
    if (version === this.version) return;
    this.#settings.restore(version.settings);
    if (isAt(version, home)) return this.#replace({ document }, version);
    // A copy comes here, so that the version still comes back where it was made.
    versions.update(version, { isAnswered: true });
    this.#replace({ document }, { ...version, ...home, revision: newRevision() });
  }

  async #open(choice: SourceChoice, context: TaskContext): Promise<Opened<Doc>> {
    const kind = this.#kind;
    if ('preset' in choice)
      return { name: choice.preset || kind.name, warnings: [], document: kind.preset(choice.preset) };
    const source = this.#host.source.open(choice, context);
    const { documentFileOf } = await import('./read-file.js');
    return kind.open(await documentFileOf(source, context), source, context);
  }

  async #load(choice: SourceChoice, context: TaskContext): Promise<void> {
    const { name, warnings, ...opened } = await this.#open(choice, context);
    context.signal.throwIfAborted();
    const announce = (): void =>
      this.#host.loaded({ name, warnings, bounds: this.#kind.bounds(this.document!) });
    // A file from the user is an edit of the author's version, and can be undone like any other.
    const isEdit = 'files' in choice && this.#history && !this.#host.element.readonly;
    if (isEdit && 'addTo' in opened) {
      this.edit(opened.addTo(this.document!));
      return this.#host.status.notify(...warnings);
    }
    const document = 'document' in opened ? opened.document : opened.addTo(this.#kind.preset('blank'));
    const fileName = 'preset' in choice ? undefined : name;
    if (!isEdit) return this.#adopt({ document, choice, fileName }, context, announce);
    this.#replace({ document, fileName });
    // The file has its own view, which announcing it brings.
    announce();
    this.#host.versions.update(this.version!, { settings: this.#settings.values });
  }

  /** Shows an author's version, or the user's kept edits of it. */
  async #adopt(
    { document: original, choice, fileName }: Omit<Authored<Doc>, 'home' | 'isReadOnly'>,
    { signal }: TaskContext,
    announce?: () => void,
  ): Promise<void> {
    const { element, status, versions } = this.#host;
    const home = {
      scope: scopeOf(element, this.#kind.name),
      source: fingerprint(this.#kind.write(original)),
    };
    const isReadOnly = element.readonly;
    if (!isReadOnly) await versions.lookUp();
    signal.throwIfAborted();
    const kept = isReadOnly ? undefined : versions.latestAt(home);
    let step = { document: original, version: newVersion(home), original, fileName };
    try {
      if (kept) step = { ...step, document: kept.text ? this.#read(kept) : original, version: kept };
      status.setError(this, undefined);
    } catch (thrown) {
      status.setError(this, thrown);
    }
    // Only what was edited in this visit can be undone: the first step is never the author's under kept edits.
    if (isReadOnly || this.#authored?.isReadOnly !== false) this.#history = new History(step);
    else this.#history!.commit(step);
    this.#authored = { document: original, choice, fileName, home, isReadOnly };
    versions.markSeen(step.version);
    this.#kind.replaced?.();
    announce?.();
    this.#settings.restore(step.version.settings);
  }
}
