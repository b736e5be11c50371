// The adaptive arithmetic code in which LASzip (Isenburg, 2013, after Said, 2004) writes its table of chunks.
// laz-perf reads that table only from a file that is whole in its memory, and does not hand it out.
// Every constant here is fixed by the format.

const SYMBOL_BITS = 15;
const BIT_BITS = 13;
const SHORTEST_INTERVAL = 2 ** 24;

/** Learns how often each symbol comes, and turns that into `starts`, their cumulative shares, ever more seldom. */
export class SymbolModel {
  readonly starts: Uint32Array;
  readonly #counts: Uint32Array;
  #period: number;
  #untilUpdate: number;

  constructor(symbolCount: number) {
    this.starts = new Uint32Array(symbolCount);
    this.#counts = new Uint32Array(symbolCount).fill(1);
    this.#updateStarts();
    this.#untilUpdate = this.#period = (symbolCount + 6) >> 1;
  }

  count(symbol: number): void {
    this.#counts[symbol]++;
    if (--this.#untilUpdate > 0) return;
    this.#updateStarts();
    this.#untilUpdate = this.#period = Math.min((5 * this.#period) >> 2, 8 * (this.starts.length + 6));
  }

  #updateStarts(): void {
    const counts = this.#counts;
    const total = (): number => counts.reduce((sum, count) => sum + count);
    if (total() > 2 ** SYMBOL_BITS) counts.forEach((count, symbol) => (counts[symbol] = (count + 1) >> 1));
    const scale = Math.floor(2 ** 31 / total());
    for (let symbol = 0, sum = 0; symbol < counts.length; sum += counts[symbol++])
      this.starts[symbol] = (scale * sum) >>> (31 - SYMBOL_BITS);
  }
}

export class BitModel {
  zeroShare = 2 ** (BIT_BITS - 1);
  #zeros = 1;
  #total = 2;
  #period = 4;
  #untilUpdate = 4;

  count(bit: number): void {
    if (bit === 0) this.#zeros++;
    if (--this.#untilUpdate > 0) return;
    this.#total += this.#period;
    if (this.#total > 2 ** BIT_BITS) {
      this.#zeros = (this.#zeros + 1) >> 1;
      this.#total = Math.max((this.#total + 1) >> 1, this.#zeros + 1);
    }
    this.zeroShare = (this.#zeros * Math.floor(2 ** 31 / this.#total)) >>> (31 - BIT_BITS);
    this.#untilUpdate = this.#period = Math.min((5 * this.#period) >> 2, 64);
  }
}

class ArithmeticDecoder {
  readonly #bytes: Uint8Array;
  #at = 0;
  /** The code is `#value` into an interval of `#length`. */
  #value = 0;
  #length = 2 ** 32 - 1;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    while (this.#at < 4) this.#takeByte();
  }

  symbol(model: SymbolModel): number {
    const { starts } = model;
    const unit = this.#length >>> SYMBOL_BITS;
    const symbol = starts.findLastIndex((start) => start * unit <= this.#value);
    this.#narrow(
      starts[symbol] * unit,
      symbol + 1 < starts.length ? starts[symbol + 1] * unit : this.#length,
    );
    model.count(symbol);
    return symbol;
  }

  bit(model: BitModel): number {
    const border = model.zeroShare * (this.#length >>> BIT_BITS);
    const bit = Number(this.#value >= border);
    this.#narrow(bit ? border : 0, bit ? this.#length : border);
    model.count(bit);
    return bit;
  }

  /** A number whose bits are all equally likely. */
  raw(bitCount: number): number {
    if (bitCount > 19) return this.raw(16) + 2 ** 16 * this.raw(bitCount - 16);
    const unit = this.#length >>> bitCount;
    const number = Math.floor(this.#value / unit);
    this.#narrow(number * unit, (number + 1) * unit);
    return number;
  }

  #narrow(start: number, end: number): void {
    this.#value -= start;
    for (this.#length = end - start; this.#length < SHORTEST_INTERVAL; this.#length *= 256) this.#takeByte();
  }

  #takeByte(): void {
    if (this.#at >= this.#bytes.length) throw new RangeError('The code ends early');
    this.#value = (256 * this.#value + this.#bytes[this.#at++]) >>> 0;
  }
}

/** The bits of a difference that have a model. Lower ones are raw. */
const MODELLED_BITS = 8;

/** Reads 32-bit integers of two series. Each is written as its bit length and then its difference from the last. */
export function integerSeries(bytes: Uint8Array): (series: 0 | 1) => number {
  const decoder = new ArithmeticDecoder(bytes);
  const lengths = [new SymbolModel(33), new SymbolModel(33)];
  const zeroOrOne = new BitModel();
  const highBits: SymbolModel[] = [];
  const previous = [0, 0];

  function difference(bitCount: number): number {
    if (bitCount === 0) return decoder.bit(zeroOrOne);
    if (bitCount === 32) return -(2 ** 31);
    const rawCount = Math.max(0, bitCount - MODELLED_BITS);
    const high = decoder.symbol((highBits[bitCount] ??= new SymbolModel(2 ** (bitCount - rawCount))));
    const code = high * 2 ** rawCount + (rawCount && decoder.raw(rawCount));
    return code >= 2 ** (bitCount - 1) ? code + 1 : code + 1 - 2 ** bitCount;
  }

  return (series) =>
    (previous[series] = (previous[series] + difference(decoder.symbol(lengths[series]))) >>> 0);
}
