// What to fix, as the agent priced it, and the variants that each change concerns.
import { byId, el, having, shortList, show } from "page/dom.js";
import { count, unbroken } from "page/units.js";
import { variantFigures, variantId, variantName, variantsOf } from "page/variants.js";

const LEVERS_AT_FIRST = 4;

/** @param {() => void} redraw @returns {(workload: Workload) => void} */
export function leversView(redraw) {
  const list = byId("lever-list");
  const shorten = shortList(byId("all-levers"), LEVERS_AT_FIRST, "levers", redraw);
  /** By name and not by place, since levers change places. @type {Map<string | undefined, boolean>} */
  const opened = new Map();

  return (workload) => {
    list.querySelectorAll("details").forEach((details) => opened.set(details.dataset.lever, details.open));
    const variants = new Map(variantsOf(workload).map((each) => [each.id, each]));

    const variantList = (/** @type {Lever} */ lever) => {
      const name = JSON.stringify([workload.name, lever.lever, lever.target]);
      const lines = lever.variants
        .flatMap((each) => variants.get(variantId(each, each.description)) ?? [])
        .map((each) => el("li", el("p", variantName(each)), variantFigures(each, workload)));
      const details = el("details", el("summary", count(lines.length, "variant")), el("ul", lines));
      details.toggleAttribute("open", opened.get(name) ?? false);
      return having(details, { "data-lever": name });
    };
    const items = shorten(workload.levers.filter((lever) => !lever.trifle)).map((lever) =>
      el(
        "li",
        el("div.heading", el("strong", unbroken(lever.price)), el(`span.name.${lever.lever}`, lever.lever)),
        el("p.advice", unbroken(lever.advice)),
        lever.variants.length > 0 && variantList(lever),
      ),
    );
    show(list, items.length > 0 ? el("ol", items) : el("p.note", workload.whyNoLever));
  };
}
