const DEFAULT_DIGITS = 3;
/** Smaller numbers are easier to read with an exponent, and longer ones with commas. */
const LEAST_PLAIN = 1e-4;
const LEAST_GROUPED = 1e4;

function numberInProse(value: number, digits: number | undefined): string {
  if (value === 0 || !Number.isFinite(value)) return String(value);
  if (Math.abs(value) < LEAST_PLAIN) return value.toExponential((digits ?? DEFAULT_DIGITS) - 1);
  const precision = digits
    ? { minimumSignificantDigits: digits, maximumSignificantDigits: digits }
    : Math.abs(value) >= 10 ** (DEFAULT_DIGITS - 1)
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: DEFAULT_DIGITS };
  return value.toLocaleString('en-US', { ...precision, useGrouping: Math.abs(value) >= LEAST_GROUPED });
}

/** A value as running text. Without `digits`, whole numbers keep all of theirs. A dash stands for no value. */
export function formatValue(value: unknown, digits?: number, isPercent = false): string {
  if (typeof value === 'number')
    return isPercent ? `${numberInProse(100 * value, digits)}%` : numberInProse(value, digits);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string') return value;
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return '–';
  return Array.from(value as unknown[], (item) => formatValue(item, digits, isPercent)).join(', ');
}
