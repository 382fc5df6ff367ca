// What to fix: each lever's estimated saving, and the variants that it concerns.
import { byId, el, withAttributes, slowStepNote, show } from "page/dom.js";
import { shortList } from "page/more.js";
import { count, unbroken } from "page/units.js";
import { variantFigures, variantId, variantName, variantsOf } from "page/variants.js";

const LEVERS_AT_FIRST = 4;

/** @returns {(workload: Workload) => void} */
export function leversView() {
  const list = byId("lever-list");
  const shorten = shortList("levers");
  /** Which levers are expanded, by name, since their order changes. @type {Map<string | undefined, boolean>} */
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
      return withAttributes(details, { "data-lever": name });
    };
    const note = workload.breakdown.meanNote;
    const worthwhile = workload.levers.filter((lever) => !lever.trifle).length;
    const items = shorten(workload.levers, Math.min(worthwhile, LEVERS_AT_FIRST)).map((lever) =>
      el(
        "li",
        el("div.heading", el("strong", unbroken(lever.price)), el(`span.name.${lever.lever}`, lever.lever)),
        el("p.advice", unbroken(lever.advice)),
        lever.variants.length > 0 && variantList(lever),
      ),
    );
    show(
      list,
      el("p.note", workload.whyNoLever),
      el("ol", items),
      slowStepNote(note && `Of the clean time that these savings are based on, ${note}.`),
    );
    show(byId("levers-scope"), workload.chips && ", on the slowest chip");
  };
}
