// Gets the report, from the document or else from the agent, and hands it to the views.
import { showBreakdown } from "page/breakdown.js";
import { showCards } from "page/cards.js";
import { showCauses, showLimit } from "page/causes.js";
import { showChips } from "page/chips.js";
import { dealColours } from "page/colours.js";
import { byId, el, show } from "page/dom.js";
import { familiesView } from "page/families.js";
import { RATES_KEPT, showHeadlines } from "page/headlines.js";
import { ladderView } from "page/ladder.js";
import { leversView } from "page/levers.js";
import { showLosses, showSource, showWarnings } from "page/notices.js";
import { showReplays } from "page/replays.js";
import { rooflineView } from "page/roofline.js";
import { rowsView } from "page/rows.js";
import { printable } from "page/units.js";

const POLL_MILLIS = 1000;
const PATIENCE_MILLIS = 10000;

const saved = document.getElementById("report");
const chooser = /** @type {HTMLSelectElement} */ (byId("workload"));
const views = [
  ladderView(),
  showCauses,
  leversView(render),
  showBreakdown,
  showChips,
  rooflineView(),
  familiesView(render),
  rowsView(render),
  showReplays,
];

/** @type {Report | undefined} */
let latest = saved ? JSON.parse(saved.textContent) : undefined;
/** @type {string | undefined} */
let chosenName;
/** By workload, its tokens a second at each poll. @type {Map<string, number[]>} */
let rates = new Map();
let reachable = true;

/** At first, the workload that started last. It then stays chosen, whatever comes and goes. @param {Workload[]} workloads */
function choose(workloads) {
  const started = (/** @type {Workload} */ each) => (each.settings ? Date.parse(each.settings.started) : 0);
  const workload =
    workloads.find((each) => each.name === chosenName) ?? workloads.toSorted((a, b) => started(b) - started(a)).at(0);
  chosenName = workload?.name;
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
}

/** @param {Workload | undefined} workload */
function showStatus(workload) {
  const live = { unknown: "Connected", running: "Running", idle: "Idle" }[workload?.now?.state ?? "unknown"];
  const status = saved ? "Saved report" : reachable ? live : "Unreachable";
  byId("status").dataset.status = status;
  show(byId("status"), status);
  byId("unreachable").hidden = reachable;
  document.body.classList.toggle("stale", !reachable);
}

function render() {
  const workload = choose(latest?.workloads ?? []);
  showStatus(workload);
  if (!latest) {
    return;
  }
  document.title = workload ? `${printable(workload.name)} · ttcensus` : "ttcensus";
  byId("empty").hidden = Boolean(workload);
  byId("census").hidden = !workload;
  showLosses(workload);
  showLimit(workload);
  showWarnings(latest, workload);
  showSource(latest, workload);
  showCards(latest.cards);
  if (workload) {
    dealColours(workload);
    showHeadlines(workload, rates.get(workload.name) ?? []);
    views.forEach((view) => view(workload));
  }
}

/** @returns {Promise<Report>} */
async function fetchReport() {
  // Relative, since a proxy may serve the agent under a prefix.
  const response = await fetch("api/v1/census", { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (!response.ok) {
    throw new Error(`status ${response.status}`);
  }
  return response.json();
}

async function poll() {
  try {
    const report = await fetchReport();
    rates = new Map(
      report.workloads.map(({ name, now }) => [
        name,
        now ? [...(rates.get(name) ?? []), now.tokensPerSecond ?? 0].slice(-RATES_KEPT) : [],
      ]),
    );
    latest = report;
    reachable = true;
  } catch (error) {
    reachable = false;
    rates.clear();
    show(
      byId("unreachable"),
      `The agent is unreachable (${error instanceof Error ? error.message : "no answer"}), and the page keeps trying.`,
      latest?.source.at && ` These figures are from ${latest.source.at}.`,
    );
  }
  setTimeout(pollWhenSeen, POLL_MILLIS);
  render();
}

/** A tab that nobody looks at costs the agent nothing. */
function pollWhenSeen() {
  if (document.hidden) {
    document.addEventListener("visibilitychange", pollWhenSeen, { once: true });
  } else {
    poll();
  }
}

chooser.addEventListener("change", () => {
  chosenName = latest?.workloads[chooser.selectedIndex].name;
  render();
});
// The plots are painted, so they do not follow the style sheet by themselves.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
byId("links").hidden = Boolean(saved);
if (saved) {
  render();
} else {
  poll();
}
