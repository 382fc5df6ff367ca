// A workload's variants, which the report keeps under their rows.
import { el } from "page/dom.js";
import { time, unbroken } from "page/units.js";

/** @typedef {Variant & { id: string }} NamedVariant */

/** @param {Key} key @param {string} description */
export function variantId(key, description) {
  return JSON.stringify([key.family, key.function, key.tiles, description]);
}

/** The costliest first. @param {Workload} workload @returns {NamedVariant[]} */
export function variantsOf({ families }) {
  return families
    .flatMap(({ family, rows }) =>
      rows.flatMap((row) =>
        (row.variants ?? []).map((each) => ({ ...each, id: variantId({ ...row, family }, each.description) })),
      ),
    )
    .sort((a, b) => b.seconds - a.seconds);
}

/** @param {Variant} variant */
export function variantName({ op, description }) {
  return `${op}: ${description}`;
}

/** @param {Variant} variant @param {Workload} workload */
export function variantFigures({ seconds, measures, place }, { chips }) {
  return el(
    "p.note",
    unbroken(`${time(seconds)} in all${chips ? ", over all chips" : ""}: ${measures}${place ? `; ${place}` : ""}`),
  );
}
