import { FigureError } from '../core/errors.js';
import { extensionOf, type OpenedSource } from '../core/formats/archive/unpack.js';
import { GRID_EXTENSIONS, GRID_EXTENSIONS_BY_RANK } from '../core/formats/elevation/grid-file.js';
import { extensionsIn } from '../core/formats/elevation/open-grid.js';
import { FOREIGN_EXTENSIONS } from '../core/formats/mesh/foreign-formats.js';
import { CLOUD_EXTENSIONS, MESH_EXTENSIONS, TABLE_EXTENSIONS } from '../core/formats/mesh/mesh-file.js';
import { detectMeshFormat } from '../core/formats/mesh/mesh-formats.js';
import { summarizeQs } from '../core/formats/qs/qs-summary.js';
import { readGrid, type GridFile } from '../core/formats/read-grid.js';
import { openModelSource, readOpenedMesh, type MeshFile } from '../core/formats/read-mesh.js';
import { meanColor } from '../core/geometry/color/mean-color.js';
import { hasColor } from '../core/geometry/color/surface-color.js';
import { boundingBox } from '../core/geometry/bounds.js';
import { centerOf } from '../core/geometry/globe-lattice.js';
import { gridStatistics } from '../core/geometry/grid.js';
import { surfaceArea } from '../core/geometry/mesh/measure.js';
import { triangleCount, vertexCount } from '../core/geometry/mesh.js';
import { report, subcommand, type CommonOptions } from './command.js';
import { sourceAt } from './files.js';

const rangeOf = (values: Float32Array): number[] => [
  values.reduce((least, value) => Math.min(least, value)),
  values.reduce((most, value) => Math.max(most, value)),
];

function countEach(values: Uint8Array): Record<number, number> {
  const counts = new Uint32Array(256);
  for (const value of values) counts[value]++;
  return Object.fromEntries([...counts.entries()].filter(([, count]) => count > 0));
}

const describeMesh = ({ format, mesh, contractions, warnings }: MeshFile): object => ({
  format,
  vertices: vertexCount(mesh),
  triangles: triangleCount(mesh),
  contractions: contractions?.count,
  area: surfaceArea(mesh),
  bbox: boundingBox(mesh.positions),
  colors: hasColor(mesh),
  meanColor: meanColor(mesh)?.map(Math.round),
  normals: mesh.normals !== undefined,
  materials: mesh.materials?.length,
  textures: mesh.materials && new Set(mesh.materials.flatMap(({ texture }) => texture?.image ?? [])).size,
  intensity: mesh.intensities && rangeOf(mesh.intensities),
  classes: mesh.classes && countEach(mesh.classes),
  up: mesh.up,
  warnings,
});

const describeGrid = ({ format, grid, globe, assumed, warnings }: GridFile): object => ({
  format,
  columns: grid.columns,
  rows: grid.rows,
  ...gridStatistics(grid),
  cellSize: grid.cellSize,
  center: 'directions' in globe ? centerOf(globe) : undefined,
  assumed,
  warnings,
});

async function describeModel(opened: OpenedSource): Promise<object> {
  if (detectMeshFormat(opened.file) === 'qs') return { format: 'qs', ...(await summarizeQs(opened.file)) };
  return describeMesh(await readOpenedMesh(opened));
}

const MODEL_EXTENSIONS = [...MESH_EXTENSIONS, ...CLOUD_EXTENSIONS, ...FOREIGN_EXTENSIONS];
const ONLY_GRID_EXTENSIONS = GRID_EXTENSIONS_BY_RANK[0].filter(
  (ending) => !TABLE_EXTENSIONS.includes(ending),
);

async function describe(path: string): Promise<object> {
  const source = await sourceAt(path);
  const endings = [extensionOf(path), ...extensionsIn(source)];
  const holds = (wanted: readonly string[]): boolean => wanted.some((ending) => endings.includes(ending));
  // A model's archive may hold textures and notes, which a grid's endings match too.
  if (holds(MODEL_EXTENSIONS)) return describeModel(await openModelSource(source));
  if (
    holds(ONLY_GRID_EXTENSIONS) ||
    (endings.length > 2 && !holds(TABLE_EXTENSIONS) && holds(GRID_EXTENSIONS))
  )
    return describeGrid(await readGrid(source));

  const opened = await openModelSource(source);
  const format = detectMeshFormat(opened.file);
  if (format && format !== 'points') return describeModel(opened);
  try {
    return describeGrid(await readGrid(source));
  } catch (gridFailure) {
    if (!(gridFailure instanceof FigureError) || (!format && holds(GRID_EXTENSIONS))) throw gridFailure;
    // A table that is no grid is a cloud, unless it is a matrix with a fault.
    return describeModel(opened).catch((failure: FigureError) => {
      throw format && failure.code === 'unsupported' ? gridFailure : failure;
    });
  }
}

export const infoCommand = subcommand(
  'info',
  'print the counts and measures of a model, a point cloud or an elevation grid',
)
  .argument('<file>', 'a mesh, a point cloud, a .qs or an elevation file, which may be gzipped or zipped')
  .action(async (path: string, options: CommonOptions) => report(await describe(path), options));
