// What to fix: each lever's estimated saving, its changes and the variants that it concerns.
import { byId, el, withAttributes, slowStepNote, show } from "page/dom.js";
import { shortList } from "page/more.js";
import { count, unbroken } from "page/units.js";
import { variantFigures, variantId, variantName, variantsOf } from "page/variants.js";

const LEVERS_AT_FIRST = 4;
/** The best lever shows its code at once, unless it has more changes than this. */
const CHANGES_OPEN = 2;

/** The Clipboard API needs HTTPS, which most agents do not have. @param {HTMLButtonElement} button */
function copy(button) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", button.value);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

/** @returns {(workload: Workload) => void} */
export function leversView() {
  const list = byId("lever-list");
  const shorten = shortList("levers");
  /** Which levers are expanded, by name, since their order changes. @type {Map<string | undefined, boolean>} */
  const opened = new Map();
  /** The code that was copied last. @type {string | undefined} */
  let copied;
  list.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) {
      copied = copy(target) ? target.value : undefined;
      show(target, copied === undefined ? "Select it, and copy it by hand" : "Copied");
    }
  });

  return (workload) => {
    list.querySelectorAll("details").forEach((details) => opened.set(details.dataset.lever, details.open));
    const variants = new Map(variantsOf(workload).map((each) => [each.id, each]));

    /** @param {Lever} lever @param {string} noun @param {HTMLElement[]} lines */
    const expandable = (lever, noun, lines) => {
      const name = JSON.stringify([workload.name, lever.lever, lever.target, noun]);
      const details = el("details", el("summary", count(lines.length, noun)), el("ul", lines));
      details.toggleAttribute(
        "open",
        opened.get(name) ?? (noun === "change" && lever === workload.levers[0] && lines.length <= CHANGES_OPEN),
      );
      return withAttributes(details, { "data-lever": name });
    };
    const changeList = (/** @type {Lever} */ lever) => {
      const lines = (lever.changes ?? []).map((each) =>
        el(
          "li",
          el("p", each.variant.description),
          el("p", unbroken(`${each.sentence}.`), each.changesOutput && " It changes the model's output."),
          withAttributes(
            el(
              "pre.code",
              each.code
                .trimEnd()
                .split("\n")
                .map((line) => el("div", line)),
            ),
            { tabindex: "0" },
          ),
          withAttributes(el("button.tool.copy", each.code === copied ? "Copied" : "Copy the code"), {
            type: "button",
            value: each.code,
          }),
        ),
      );
      return lines.length > 0 && expandable(lever, "change", lines);
    };
    const variantList = (/** @type {Lever} */ lever) => {
      const lines = lever.variants
        .flatMap((each) => variants.get(variantId(each, each.description)) ?? [])
        .map((each) => el("li", el("p", variantName(each)), variantFigures(each, workload)));
      return expandable(lever, "variant", lines);
    };
    const note = workload.breakdown.meanNote;
    const worthwhile = workload.levers.filter((lever) => !lever.trifle).length;
    const items = shorten(workload.levers, Math.min(worthwhile, LEVERS_AT_FIRST)).map((lever) =>
      el(
        "li",
        el("div.heading", el("strong", unbroken(lever.price)), el(`span.name.${lever.lever}`, lever.lever)),
        el("p.advice", unbroken(lever.advice)),
        changeList(lever),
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
