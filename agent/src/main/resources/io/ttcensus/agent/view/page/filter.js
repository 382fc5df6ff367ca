// Matches rows against a filter. Text matches any part of a name; a number must match whole, with or without commas.

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
}

/** @param {string} word */
function patternOf(word) {
  const before = /^\d/.test(word) ? String.raw`(?<!\d\.?)` : "";
  const after = /(^|\/)[\d.]+$/.test(word) ? String.raw`(?!\.?\d)` : "";
  return new RegExp(before + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after);
}

/** @param {string} filter @returns {(name: string, cells: string[]) => boolean} whether a row has every word of it */
export function matcher(filter) {
  const words = plain(filter).split(/\s+/).filter(Boolean);
  const patterns = words.map(patternOf);
  return (name, cells) => {
    const figures = plain(cells.join(" ")).split(" ");
    return words.every((word, at) => patterns[at].test(plain(name)) || figures.includes(word));
  };
}
