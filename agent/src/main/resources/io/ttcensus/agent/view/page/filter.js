// Matches rows against a filter. Text matches any part of a name, a number must match whole, and a number with a unit
// matches the figures of its own kind that round to it.

const UNITS = new Map([
  ["s", 1],
  ["ms", 1e-3],
  ["us", 1e-6],
  ["ns", 1e-9],
  ["ps", 1e-12],
  ["%", 0.01],
]);
const QUANTITY = /(?<=^|\s)(\d+\.?|\d*\.(\d+))\s*([mµμunp]?s|%)(?:ecs?)?(?=\s|$)/g;

/** @typedef {{ text: string, value?: number, kind?: "time" | "share" }} Cell */

/** Without commas between thousands, and with a point for a decimal comma. @param {string} text */
function plain(text) {
  return text
    .toLowerCase()
    .replace(/(?<=\d)(?<!(?:^|\s)0),(?=\d{3}(?!\d))/g, "")
    .replace(/(?<=\d),(?=\d)/g, ".");
}

/** @param {string} word */
function patternOf(word) {
  const before = /^\d/.test(word) ? String.raw`(?<!\d\.?)` : "";
  const after = /(^|\/)[\d.]+$/.test(word) ? String.raw`(?!\.?\d)` : "";
  return new RegExp(before + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after);
}

/** @param {RegExpExecArray} typed @returns {(cell: Cell) => boolean} */
function quantityTest([, digits, decimals = "", unit]) {
  const size = UNITS.get(unit.replace(/[µμ]/, "u")) ?? 1;
  // A little over a half, so that a figure which was rounded up to be shown still matches.
  const margin = 0.500001 * 10 ** -decimals.length;
  return ({ value = NaN, kind }) =>
    kind === (unit === "%" ? "share" : "time") && Math.abs(value / size - Number(digits)) <= margin;
}

/** @param {string} filter @returns {(name: string, cells: Cell[]) => boolean} whether a row has every part of it */
export function matcher(filter) {
  const quantities = [...plain(filter).matchAll(QUANTITY)].map((typed) => ({
    text: typed[0],
    test: quantityTest(typed),
  }));
  const words = plain(filter).replace(QUANTITY, " ").split(/\s+/).filter(Boolean);
  const patterns = words.map(patternOf);
  return (name, cells) => {
    const figures = plain(cells.map((cell) => cell.text).join(" "))
      .replaceAll("µ", "u")
      .split(" ");
    return (
      quantities.every(({ text, test }) => cells.some(test) || patternOf(text).test(plain(name))) &&
      words.every((word, at) => patterns[at].test(plain(name)) || figures.includes(word.replace(/[µμ]/, "u")))
    );
  };
}
