import type { WorkerPool, Workers } from '../../core/threads/pool.js';
import type { Handle } from '../../core/threads/handle.js';
import type { Comparer, GivenSettings, Summary } from '../../workers/compare/comparer.js';
import type { CompareService, Kind } from '../../workers/compare/service.js';
import type { NamedBlob } from '../../workers/reader-host.js';
import { encodeInlineFile, type InlineFile } from '../figure/input-files/inline-files.js';
import type { Markup } from '../figure/output/markup.js';
import { sameItems } from '../figure/memo.js';
import { findInlineFile, type FileLocation } from '../figure/input-files/opened-source.js';
import type { Stage, StageContext } from '../figure/stages/stage.js';
import type { workerPool } from '../figure/stages/workers.js';
import type { ComparisonHost, Subject } from './subject.js';

/** The settings that say what the checked program was given. A change to one checks the file again. */
export const GIVEN_SETTINGS: Record<Kind, string[]> = {
  radiosity: ['compareAs', 'hemicube'],
  splat: [],
  refine: ['camera', 'up', 'compareSize', 'pixelError', 'criteria'],
  trace: ['compareAs', 'camera', 'sun', 'exaggeration', 'traversal'],
  morph: ['t'],
  motion: [],
};

/** The settings that mean nothing without their file. */
const OWN_SETTINGS = ['compare', 'compareAs', 'compareCamera', 'finding'];

export interface Checked extends Summary {
  location: FileLocation;
  files: NamedBlob[];
  subject: Subject;
  comparer: Handle<Comparer>;
}

/** A browser will not read a chosen file again once its program has rewritten it, so its bytes are kept. */
const inMemory = async ({ name, blob }: NamedBlob): Promise<NamedBlob> => ({
  name,
  blob: new Blob([await blob.arrayBuffer()]),
});

let pool: WorkerPool<CompareService> | undefined;

/** The compared file, from `compare` or from the user, and the stage that checks it. */
export class CheckedFile {
  readonly #host: ComparisonHost;
  readonly #workers: Workers<CompareService>;
  readonly #stage: Stage<Checked | undefined>;
  /** Files that the user chose. They outrank `compare` until that is set again. */
  #chosen: FileLocation | undefined;
  /** Of the model that the file was first checked against. */
  #identity: unknown[] | undefined;
  /** `hasUserFiles`, which keeps steps from changing the inputs, is set only for `#chosen`, and ends with that. */
  #hasSetUserFiles = false;

  constructor(host: ComparisonHost, createPool: typeof workerPool) {
    this.#host = host;
    this.#workers = host.workersIn((pool ??= createPool(() => import('#workers/compare'))));
    host.settings.listen(({ name }) => name === 'compare' && this.#choose(undefined));
    host.addEventListener('cg-load', () => host.status.setError(this, undefined));
    this.#stage = host.stage({
      inputs: () => {
        const location = this.#location;
        if (!location) return [];
        const subject = host.comparedSubject();
        const given = subject && GIVEN_SETTINGS[subject.kind].map((name) => host.settings.values[name]);
        return subject && [location, ...subject.identity, ...(subject.inputs ?? []), ...given!];
      },
      run: (_, context) => this.#run(context),
    });
  }

  /** The last file that could be checked. */
  get current(): Checked | undefined {
    return this.#location && this.#stage.value;
  }

  open(files: File[]): void {
    this.#choose({ files });
  }

  /** Gives the figure back as it was. */
  close(): void {
    for (const name of OWN_SETTINGS)
      if (name in this.#host.settings.declared) this.#host.settings.assign(name, undefined);
  }

  /** Names the file that is shown in a copied tag. The user's goes inline. */
  async addTo(markup: Markup): Promise<Markup> {
    const { location, files, name } = this.current!;
    let added: InlineFile[];
    let compare: string;
    if ('url' in location) {
      const child = findInlineFile(this.#host.source.children, location.url);
      [added, compare] = [child ? [child] : [], location.url];
    } else {
      added = await Promise.all(files.map((file) => encodeInlineFile(`compare/${file.name}`, file.blob)));
      compare = (added.find((file) => file.name === `compare/${name}`) ?? added[0]).name;
    }
    const others = markup.files.filter((other) => !added.some((file) => file.name === other.name));
    return {
      ...markup,
      values: { ...markup.values, compare },
      files: [...others, ...added.map((file) => ({ ...file, isPacked: true }))],
    };
  }

  get #location(): FileLocation | undefined {
    const { compare, source } = this.#host;
    return this.#chosen ?? (compare ? source.locate(compare) : undefined);
  }

  #choose(files: FileLocation | undefined): void {
    const { source, status } = this.#host;
    const hadUserFiles = source.hasUserFiles && !this.#hasSetUserFiles;
    this.#hasSetUserFiles = !!files && !hadUserFiles;
    source.hasUserFiles = hadUserFiles || !!files;
    this.#chosen = files;
    this.#identity = undefined;
    status.setError(this, undefined);
    this.#host.changed();
  }

  /** Checks the file, unless its model has gone. A file that cannot be checked leaves the last comparison on show. */
  async #run(context: StageContext): Promise<Checked | undefined> {
    const host = this.#host;
    const [location, last] = [this.#location, this.#stage.value];
    if (!location) return void this.#workers.release();
    const subject = host.comparedSubject()!;
    if (this.#identity && !sameItems(this.#identity, subject.identity)) return void this.close();
    // A file that came with a model that failed to load is not meant for the one that is left on show.
    const hasLostModel = host.status.error && host.source.shown.choice !== host.source.choice;
    if (!this.#identity && 'url' in location && hasLostModel) return undefined;
    this.#identity = subject.identity;
    const isNew = location !== last?.location;
    try {
      const checked = await this.#check(location, subject, isNew ? undefined : last.files, context);
      if (isNew && 'files' in location) host.settings.assign('finding', undefined);
      return checked;
    } catch (thrown) {
      if (context.signal.aborted) throw thrown;
      // The last comparison stays on show, but never over another model.
      if (last && !sameItems(last.subject.identity, subject.identity)) this.#stage.value = undefined;
      if (!isNew || 'url' in location) throw thrown;
      // The user's new file is at fault, so the choice goes back to the one before.
      this.#choose(last && 'files' in last.location ? last.location : undefined);
      host.status.setError(this, thrown);
      // The inputs have changed, so the stage takes this for superseded work and keeps its value.
      throw thrown;
    }
  }

  async #check(
    location: FileLocation,
    subject: Subject,
    known: NamedBlob[] | undefined,
    context: StageContext,
  ): Promise<Checked> {
    const { source, settings, rig } = this.#host;
    const { signal, progress, lifetime } = context;
    const model = await subject.model({ signal, progress });
    const opened = source.open(location, context);
    const files = known ?? (await Promise.all((await opened.files()).map(inMemory)));
    await rig.arrival;
    const comparer = this.#workers.first.hold(
      lifetime,
      'compare',
      subject.kind,
      model,
      { ...settings.values } as unknown as GivenSettings,
      files,
      opened.findCompanion,
      async (size) => rig.camera(size)!,
    );
    progress({ phase: 'check', fraction: 0 });
    return { ...(await comparer.run({ signal }, 'summary')), location, files, subject, comparer };
  }
}
