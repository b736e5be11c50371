import { isSidecarOf } from '../../formats/raster/sidecar-names.js';
import type { Role } from './sort-files.js';

/** The files of each raster, with its sidecars. */
type Rasters<File> = Record<'terrain' | 'drape', File[]>;

/**
 * What to open as the terrain and as the drape, with no files for one that stays as it is. A sidecar has no role, and
 * goes with the raster of its name, even if that came `earlier`.
 */
export function groupRasters<File extends { name: string }>(
  files: File[],
  roles: (Role | undefined)[],
  earlier: Partial<Rasters<File>>,
): Rasters<File> {
  const withRole = (role?: Role): File[] => files.filter((_, index) => roles[index] === role);
  const sidecars = withRole(undefined);
  const sidecarsOf = (rasters: File[]): File[] =>
    sidecars.filter((sidecar) => rasters.some(({ name }) => isSidecarOf(sidecar.name, name)));
  /** An earlier raster is opened again only for a sidecar that the other has not `taken`. */
  const reopened = (old: File[] = [], taken: File[]): File[] => {
    const kept = old.filter(({ name }) => !sidecars.some((sidecar) => sidecar.name === name));
    const added = sidecarsOf(kept);
    return added.every((sidecar) => taken.includes(sidecar)) ? [] : [...kept, ...added];
  };

  let [terrain, drape] = [withRole('terrain'), withRole('drape')].map((own) => [...own, ...sidecarsOf(own)]);
  if (terrain.length === 0) terrain = reopened(earlier.terrain, drape);
  if (drape.length === 0) drape = reopened(earlier.drape, terrain);
  // The reader of grids says what is wrong with a sidecar that has no raster.
  if (sidecars.length === files.length && terrain.length + drape.length === 0) terrain = files;
  return { terrain, drape };
}
