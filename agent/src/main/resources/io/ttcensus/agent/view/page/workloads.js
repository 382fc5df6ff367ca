// Which workload is shown: the one that the address names, or else the one that decodes.
import { go, imply, setting } from "page/address.js";
import { byId, el, show } from "page/dom.js";

/** Decode comes before prefill and whatever else has ops, and an empty workload is last. @param {Workload} workload */
function merit({ role, steps, families }) {
  return steps > 0 && role !== "prefill" ? 2 : Math.sign(families.length);
}

/** Of equal ones, one that is at work, and then the one that started last. @param {Workload[]} workloads */
function best(workloads) {
  const atWork = (/** @type {Workload} */ { now }) => (now && now.state !== "idle" ? 1 : 0);
  const started = (/** @type {Workload} */ { settings }) => (settings ? Date.parse(settings.started) : 0);
  return workloads.toSorted((a, b) => merit(b) - merit(a) || atWork(b) - atWork(a) || started(b) - started(a)).at(0);
}

/** @param {string | undefined} missing @param {Workload | undefined} shown */
function showMissing(missing, shown) {
  byId("missing").hidden = missing === undefined;
  show(
    byId("missing"),
    `The workload "${missing}" is not here: it has expired, or was never counted here.`,
    shown && ` This is "${shown.name}".`,
  );
}

/** @returns {(workloads: Workload[]) => Workload | undefined} */
export function workloadChooser() {
  const chooser = /** @type {HTMLSelectElement} */ (byId("workload"));
  /** @type {Workload[]} */
  let listed = [];
  /** The page's own choice, which yields only to one of more merit. @type {string | undefined} */
  let own;
  /** An earlier choice of its own that has gone. @type {string | undefined} */
  let lost;
  const find = (/** @type {string | undefined} */ name) => listed.find((each) => each.name === name);
  chooser.addEventListener("change", () =>
    go({ workload: listed[chooser.selectedIndex].name, step: undefined, zoom: undefined, scale: undefined }),
  );

  function ownChoice() {
    const [held, other] = [find(own), best(listed)];
    lost = held ? lost : (own ?? lost);
    const workload = held && other && merit(held) >= merit(other) ? held : other;
    own = workload?.name;
    return workload;
  }

  return (workloads) => {
    listed = workloads;
    const named = setting("workload");
    const workload = find(named) ?? ownChoice();
    const wanted = named ?? lost;
    showMissing(find(wanted) ? undefined : wanted, workload);
    imply(workload ? { workload: workload.name } : {});
    chooser.hidden = !workload;
    show(
      chooser,
      workloads.map((each) => el("option", each.name)),
    );
    const index = workloads.findIndex((each) => each === workload);
    if (chooser.selectedIndex !== index) {
      chooser.selectedIndex = index;
    }
    return workload;
  };
}
