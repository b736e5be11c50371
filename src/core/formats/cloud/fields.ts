// What the named fields of a point mean. PLY, PCD and the headings of text files draw on the same names.
import type { Vertices } from '../../geometry/mesh/attributes.js';
import { packColors, unitNormals } from '../mesh/mesh-parts.js';
import { isFloat, NumberType } from '../numbers.js';

export interface Field {
  /** In lower case. */
  name: string;
  type: NumberType;
}

/** The field at `place` goes into `values`, at `first` and then every `step` places. */
export interface Column {
  place: number;
  values: Float64Array | Float32Array | Uint32Array | Uint8Array;
  first: number;
  step: number;
}

export const COLOR_NAMES = ['red green blue', 'diffuse_red diffuse_green diffuse_blue', 'r g b'];
const NORMAL_NAMES = ['nx ny nz', 'normal_x normal_y normal_z'];
const UV_NAMES = ['texture_u texture_v', 's t', 'u v'];
const INTENSITY_NAMES = ['intensity', 'scalar_intensity', 'reflectance', 'scalar_reflectance', 'i'];
const CLASS_NAMES = [
  'classification',
  'scalar_classification',
  'class',
  'scalar_class',
  'label',
  'scalar_label',
];
/** PCL packs alpha, red, green and blue into 32 bits, and often calls those a float. */
export const PACKED_COLOR_NAMES = ['rgb', 'rgba'];

/** The constant spherical harmonic, 1 / (2√π), whose coefficients are a Gaussian splat's base colour. */
const SH_CONSTANT = 0.28209479177387814;

/** The places of the first group of names, such as `x y z`, that the fields have in full. */
export const findFields = (fields: Field[], groups: string[]): number[] | undefined =>
  groups
    .map((group) => group.split(' ').map((name) => fields.findIndex((field) => field.name === name)))
    .find((places) => !places.includes(-1));

/** The value of a full channel, unless the values go higher. */
export const leastColorScale = ({ type }: Field): 1 | 255 => (isFloat(type) ? 1 : 255);

function unpackColors(packed: Uint32Array): Uint8Array {
  const colors = new Uint8Array(3 * packed.length);
  for (let at = 0; at < colors.length; at++) colors[at] = packed[Math.floor(at / 3)] >> (16 - 8 * (at % 3));
  return colors;
}

export interface VertexColumns {
  /** For the reader to fill. The first three are x, y and z. */
  columns: Column[];
  /** Packed uv, as the file writes them, if they were asked for and are there. */
  uvs?: Float32Array;
  finish(): Vertices;
}

/** Room for `count` points with these fields. Undefined if x, y or z is not among them. */
export function vertexColumns(
  fields: Field[],
  count: number,
  { wantsUvs = false } = {},
): VertexColumns | undefined {
  const columns: Column[] = [];
  /** Makes room for the first of `groups` that the fields have, and adds its columns. */
  function claim<Values extends Column['values']>(
    Type: new (length: number) => Values,
    groups: string[],
  ): Values | undefined {
    const places = findFields(fields, groups);
    if (!places) return undefined;
    const values = new Type(places.length * count);
    columns.push(...places.map((place, first) => ({ place, values, first, step: places.length })));
    return values;
  }
  function claimColors(): (() => Uint8Array) | undefined {
    const places = findFields(fields, COLOR_NAMES);
    if (places?.every((place) => fields[place].type === NumberType.Uint8)) {
      const bytes = claim(Uint8Array, COLOR_NAMES)!;
      return () => bytes;
    }
    const plain = claim(Float32Array, COLOR_NAMES);
    if (plain) return () => packColors(plain, leastColorScale(fields[places![0]]));
    if (harmonics)
      return () =>
        new Uint8Array(Uint8ClampedArray.from(harmonics, (dc) => 255 * (0.5 + SH_CONSTANT * dc)).buffer);
    const packed = claim(Uint32Array, PACKED_COLOR_NAMES);
    return packed && (() => unpackColors(packed));
  }

  const positions = claim(Float64Array, ['x y z']);
  if (!positions) return undefined;
  const harmonics = claim(Float32Array, ['f_dc_0 f_dc_1 f_dc_2']);
  const logits = harmonics && claim(Float32Array, ['opacity']);
  const normals = claim(Float32Array, NORMAL_NAMES);
  const colors = claimColors();
  const intensities = claim(Float32Array, INTENSITY_NAMES);
  const classes = claim(Uint8Array, CLASS_NAMES);
  return {
    columns,
    uvs: wantsUvs ? claim(Float32Array, UV_NAMES) : undefined,
    finish: () => ({
      positions,
      normals: normals && unitNormals(normals),
      colors: colors?.(),
      intensities: intensities?.map((value) => (Number.isFinite(value) ? value : 0)),
      classes,
      opacities: logits?.map((logit) => 1 / (1 + Math.exp(-logit)) || 0),
    }),
  };
}
