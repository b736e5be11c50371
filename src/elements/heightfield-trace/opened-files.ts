import { groupRasters } from '../../core/heightfield/map/group-rasters.js';
import type { Role } from '../../core/heightfield/map/sort-files.js';
import type { TraceHost } from './host.js';
import { runLayersTask, type Layers } from './layers.js';

interface Batch {
  files: File[];
  byUser: boolean;
}

/** These can only be terrains, so they need no look inside. */
const GRID_NAME = /\.(hf|dem|hgt|asc|flt|bil|r16|r32|raw|pgm|xyz|csv|tsv)(\.gz)?$/i;

/** Takes files that are dropped, opened or loaded, together or one after another, and gives each its role. */
export class OpenedFiles {
  readonly #host: TraceHost;
  readonly #layers: Layers;
  /** Those that are yet to be sorted, in the order in which they came. */
  #waiting: Batch[] = [];

  constructor(host: TraceHost, layers: Layers) {
    this.#host = host;
    this.#layers = layers;
    host.stage({
      inputs: () => [this.#waiting[0]],
      run: async ([batch], context) => {
        if (!batch) return;
        const sort = async (): Promise<(Role | undefined)[]> =>
          runLayersTask(host.source.open({ files: batch.files }, context), context, { task: 'sort' });
        // Reading files that cannot even be sorted fails in the same way, and is reported.
        const roles = await sort().catch(() => batch.files.map((): Role => 'terrain'));
        context.signal.throwIfAborted();
        if (this.#waiting[0] !== batch) return;
        this.#waiting.shift();
        this.#giveRoles(batch, roles);
      },
    });
    host.settings.listen(({ name }) => {
      // A source that is chosen later outranks them.
      if ((name === 'src' || name === 'preset') && this.#waiting.splice(0).length > 0) host.changed();
    });
  }

  open(files: File[], byUser: boolean): void {
    if (this.#waiting.length > 0 || !files.every(({ name }) => GRID_NAME.test(name)))
      this.#waiting.push({ files, byUser });
    else
      this.#giveRoles(
        { files, byUser },
        files.map(() => 'terrain'),
      );
    this.#host.changed();
  }

  #giveRoles({ files, byUser }: Batch, roles: (Role | undefined)[]): void {
    const { source, status } = this.#host;
    const { choice } = source;
    const { terrain, drape } = groupRasters(files, roles, {
      terrain: choice && 'files' in choice ? choice.files : [],
      drape: this.#layers.drape.opened?.files,
    });

    // What was wrong with earlier files is not news about these.
    status.dismiss();
    if (terrain.length > 0) {
      source.load(terrain);
      source.byUser = byUser;
    }
    if (drape.length > 0) this.#layers.drape.open(drape);
    for (const role of ['overlay', 'scene'] as const) {
      if (roles.includes(role)) this.#layers[role].open(files.filter((_, index) => roles[index] === role));
    }
  }
}
