import { isSidecarOf } from '../../core/formats/raster/sidecar-names.js';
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

  /** A sidecar goes with the raster of its name, even if that came earlier. */
  #giveRoles({ files, byUser }: Batch, roles: (Role | undefined)[]): void {
    const { source, status } = this.#host;
    const sidecars = files.filter((_, index) => !roles[index]);
    const used = new Set<File>();
    const filesFor = (role: Role, earlier: File[] = []): File[] => {
      const own = files.filter((_, index) => roles[index] === role);
      const rasters =
        own.length > 0
          ? own
          : earlier.filter(({ name }) => !sidecars.some((sidecar) => sidecar.name === name));
      const beside = sidecars.filter((sidecar) =>
        rasters.some(({ name }) => isSidecarOf(sidecar.name, name)),
      );
      if (own.length === 0 && beside.every((sidecar) => used.has(sidecar))) return [];
      for (const sidecar of beside) used.add(sidecar);
      return [...rasters, ...beside];
    };
    const { choice } = source;
    // The new rasters take their sidecars before an earlier one can.
    const hasDrape = roles.includes('drape');
    const newDrape = hasDrape ? filesFor('drape') : [];
    let terrain = filesFor('terrain', choice && 'files' in choice ? choice.files : []);
    const drape = hasDrape ? newDrape : filesFor('drape', this.#layers.drape.opened?.files);
    // The reader of grids says what is wrong with a sidecar that has no raster.
    if (sidecars.length === files.length && used.size === 0) terrain = files;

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
