/** A figure has a few values in use at once, such as a view for each pane. One that is forgotten costs a rerun. */
const INTERNED_VALUES = 8;

/** Gives equal small values one identity, since stages and renderers compare by identity. */
export class Interned<Value> {
  readonly #recent = new Map<string, Value>();

  of(value: Value): Value {
    const key = JSON.stringify(value);
    const kept = this.#recent.get(key) ?? value;
    this.#recent.delete(key);
    this.#recent.set(key, kept);
    if (this.#recent.size > INTERNED_VALUES) this.#recent.delete(this.#recent.keys().next().value!);
    return kept;
  }
}

export const sameItems = (a: readonly unknown[] | undefined, b: readonly unknown[] | undefined): boolean =>
  a?.length === b?.length && (a ?? []).every((item, index) => Object.is(item, b![index]));

/** Calls `compute` again only when an argument is not the same as last time, as for uploads to the GPU. */
export function memoize<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last || !sameItems(last.args, args)) last = { args, result: compute(...args) };
    return last.result;
  };
}
