// Figures and names, written as the command line writes them.

const TIME_UNITS = ["s", "ms", "µs", "ns", "ps", "fs"];

// Intl rounds the shortest decimal form, as Java does. toFixed rounds the binary value, and differs on ties.
const SCIENTIFIC = new Intl.NumberFormat("en-US", { notation: "scientific", maximumSignificantDigits: 4 });
const FOUR_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4, useGrouping: false });
const DECIMALS = [0, 1, 2, 3].map(
  (digits) => new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);

/** Four significant digits, in the unit that leaves 1 to 999 of it: "738.2 µs". @param {number} seconds */
export function time(seconds) {
  if (seconds === 0) {
    return "0";
  }
  const [digits, exponent] = SCIENTIFIC.format(seconds).split("E").map(Number);
  const unit = Math.min(Math.max(Math.ceil(-exponent / 3), 0), TIME_UNITS.length - 1);
  const shifted = exponent + 3 * unit;
  return `${DECIMALS[Math.min(Math.max(3 - shifted, 0), 3)].format(digits * 10 ** shifted)} ${TIME_UNITS[unit]}`;
}

/** For an axis: "1.5 ms". @param {number} seconds */
export function shortTime(seconds) {
  return time(seconds).replace(/\.?0+ (?<=\.\d+ )/, " ");
}

/** A rough duration: "12 s", "5 min", "3 h". @param {number} seconds */
export function duration(seconds) {
  const [size, unit] = seconds < 120 ? [1, "s"] : seconds < 7200 ? [60, "min"] : [3600, "h"];
  return `${count(seconds / size)} ${unit}`;
}

/** "2026-01-05 03:12:44.180", in UTC. @param {string} instant */
export function moment(instant) {
  return new Date(instant).toISOString().slice(0, -1).replace("T", " ");
}

/** @param {number} value @param {string} [noun] */
export function count(value, noun) {
  return DECIMALS[0].format(value) + (noun ? ` ${noun}${value === 1 ? "" : "s"}` : "");
}

/** A rate or an average, to four digits and without needless zeros. @param {number} value */
export function number(value) {
  return Math.abs(value) >= 1000 ? count(value) : FOUR_DIGITS.format(value);
}

/** @param {number} ratio */
export function percent(ratio) {
  return Number.isFinite(ratio) ? `${DECIMALS[Math.abs(ratio) < 10 ? 1 : 0].format(100 * ratio)}%` : "-";
}

/** @param {number | undefined} value @param {(value: number) => string} format */
export function ifKnown(value, format, otherwise = "-") {
  return value === undefined ? otherwise : format(value);
}

/** A sentence in which no line breaks between a time and its unit. @param {string} sentence */
export function unbroken(sentence) {
  return sentence.replace(/(?<=\d) (?=[mµnpf]?s\b)/g, "\u00a0");
}

/** @param {Key} key */
export function keyName(key) {
  return [key.family, key.function, key.tiles].filter((part) => part !== undefined).join("/");
}

/** A row in words, without the parts that it lacks: "GridSample, 2,464 tiles". @param {Key} key */
export function rowName(key) {
  const name = key.function === "-" ? key.family : `${key.family}/${key.function}`;
  return key.tiles === undefined ? name : `${name}, ${count(key.tiles, "tile")}`;
}

/** Spells out the characters that would hide or reorder the text around them. @param {string} text */
export function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.codePointAt(0)?.toString(16).padStart(4, "0")}`,
  );
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((soFar, value) => soFar + value, 0);
}

/** The time per token where tokens were counted, and otherwise the total. @param {Cost} cost */
export function shownSeconds(cost) {
  return cost.secondsPerToken ?? cost.seconds;
}

/** The words that follow a figure from `shownSeconds`. @param {Workload} workload */
export function basis(workload) {
  return workload.tokens > 0 ? "a token" : "in all";
}

/** The words that follow a figure that is summed over chips. @param {Workload} workload */
export function overChips({ chips }) {
  return chips ? `, over all ${chips.devices.length} chips` : "";
}
