// Which workload is shown: the one that the URL names, or else the one that decodes.
import { go, setting } from "page/address.js";
import { byId, el, show } from "page/dom.js";

/** Decode comes before prefill and whatever else has ops, and an empty workload is last. @param {Workload} workload */
function priority({ role, steps, families }) {
  return steps > 0 && role !== "prefill" ? 2 : Math.sign(families.length);
}

/** Ties go to an active workload, and then to the one that started last. @param {Workload[]} workloads */
function best(workloads) {
  const active = (/** @type {Workload} */ { now }) => (now && now.state !== "idle" ? 1 : 0);
  const started = (/** @type {Workload} */ { settings }) => (settings ? Date.parse(settings.started) : 0);
  return workloads
    .toSorted((a, b) => priority(b) - priority(a) || active(b) - active(a) || started(b) - started(a))
    .at(0);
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

/** @returns {(report: Report | undefined) => Workload | undefined} */
export function workloadChooser() {
  const chooser = /** @type {HTMLSelectElement} */ (byId("workload"));
  /** @type {Workload[]} */
  let listed = [];
  /** The automatic choice, which only a workload of higher priority replaces. @type {string | undefined} */
  let automatic;
  /** An earlier automatic choice that has expired. @type {string | undefined} */
  let lost;
  /** The name of the report that those are of. @type {string | undefined} */
  let source;
  const find = (/** @type {string | undefined} */ name) => listed.find((each) => each.name === name);
  chooser.addEventListener("change", () =>
    go({
      workload: listed[chooser.selectedIndex].name,
      step: undefined,
      zoom: undefined,
      scale: undefined,
      at: undefined,
    }),
  );

  function automaticChoice() {
    const [held, other] = [find(automatic), best(listed)];
    lost = held ? lost : (automatic ?? lost);
    const workload = held && other && priority(held) >= priority(other) ? held : other;
    automatic = workload?.name;
    return workload;
  }

  return (report) => {
    if (!report || report.source.name !== source) {
      automatic = lost = undefined;
    }
    source = report?.source.name;
    const workloads = report?.workloads ?? [];
    listed = workloads;
    const named = setting("workload");
    const workload = find(named) ?? automaticChoice();
    const wanted = named ?? lost;
    showMissing(!report || find(wanted) ? undefined : wanted, workload);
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
