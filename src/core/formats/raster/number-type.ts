/** As a `DataView` names them. */
export type NumberType = `${'Int' | 'Uint'}${8 | 16 | 32}` | `Float${32 | 64}`;

export const bytesOf = (type: NumberType | 'BigUint64'): number => Number(/\d+/.exec(type)) / 8;
