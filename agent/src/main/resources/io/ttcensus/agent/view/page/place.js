// The reader's place on the page. A link leads to its subject, and Back, Forward and a reload to where the reader was.

const SETTLE_MILLIS = 200;

/** The section that each setting concerns. The setting `at` names one itself. */
const SUBJECTS = new Map(
  [
    ...["step", "zoom", "scale"].map((name) => [name, "step"]),
    ...["filter", "sort", "rows"].map((name) => [name, "rows"]),
    ...["axes", "families", "splits"].map((name) => [name, "fits"]),
    ["steps", "steps"],
    ["growing", "growth"],
    ["levers", "levers"],
  ].map(([name, section]) => /** @type {[string, string]} */ ([name, section])),
);

/** Where to go once the page has its content: a distance from the top, or a section's id. @type {number | string | undefined} */
let wanted;
/** @type {number | undefined} */
let settling;

/** Notes the place in the present history entry. */
export function leave() {
  if (wanted === undefined) {
    history.replaceState({ scrollY }, "");
  }
}

/** @param {URLSearchParams} settings of the address that has just been reached */
export function arrive(settings) {
  const subjects = [...settings].flatMap(([name, value]) => (name === "at" ? value : (SUBJECTS.get(name) ?? [])));
  clearTimeout(settling);
  wanted = history.state?.scrollY ?? subjects.at(-1) ?? 0;
}

/** Call it whenever content has been shown. It waits while some is still being fetched, since that moves the rest. */
export function settle() {
  if (
    wanted === undefined ||
    [...document.querySelectorAll("[aria-busy=true]")].some((each) => each.checkVisibility())
  ) {
    return;
  }
  const subject = typeof wanted === "string" ? document.getElementById(wanted) : null;
  if (subject?.checkVisibility()) {
    subject.scrollIntoView({ block: "start" });
    subject.tabIndex = -1;
    subject.focus({ preventScroll: true });
  } else {
    scrollTo(0, typeof wanted === "number" ? wanted : 0);
  }
  wanted = undefined;
}

history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(settling);
  settling = setTimeout(leave, SETTLE_MILLIS);
});
