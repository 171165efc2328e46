// Formatting of numbers and lists.

export const significanceLevel = 0.05;

export function formatNumber(value: number, digitCount = 3): string {
  if (Number.isNaN(value)) return "";
  if (Number.isInteger(value)) return value.toLocaleString("en-US");
  if (Math.abs(value) < 1e-4) return value.toExponential(digitCount - 2);
  return value.toLocaleString("en-US", { maximumSignificantDigits: digitCount });
}

export function formatPercent(fraction: number): string {
  if (Number.isNaN(fraction)) return "";
  return `${(100 * fraction).toFixed(fraction > 0 && fraction < 0.0095 ? 1 : 0)}%`;
}

/** Uses two significant digits, or more if rounding would reach `level` from above. */
export function formatPValue(p: number, level = significanceLevel): string {
  return formatNumber(p, p > level && p < 1.05 * level ? 4 : p < 1e-4 ? 3 : 2);
}

/** Returns "1 gene" or "2,500 genes". */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Returns "a, b and c", or "a, b and 7 more" if `items` exceed `maxCount` by more than one. */
export function formatList(items: string[], maxCount = Number.POSITIVE_INFINITY): string {
  const remainder = `${formatNumber(items.length - maxCount)} more`;
  return new Intl.ListFormat("en-GB").format(
    items.length > maxCount + 1 ? [...items.slice(0, maxCount), remainder] : items,
  );
}

export function quoteName(name: string): string {
  return `“${name}”`;
}

export function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function uncapitalizeText(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
