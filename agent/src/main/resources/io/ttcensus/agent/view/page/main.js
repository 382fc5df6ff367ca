// Passes the latest answer to the view that the address names, whenever either changes.
import { go, imply, onChoice, setting } from "page/address.js";
import { attentionView } from "page/attention.js";
import { showBreakdown } from "page/breakdown.js";
import { showCards } from "page/cards.js";
import { showCauses, showLimit } from "page/causes.js";
import { showChips } from "page/chips.js";
import { assignColours } from "page/colours.js";
import { byId } from "page/dom.js";
import { downloadsView } from "page/downloads.js";
import { familiesView } from "page/families.js";
import { Feed } from "page/feed.js";
import { showHeadlines } from "page/headlines.js";
import { historyView } from "page/history.js";
import { hostView } from "page/host.js";
import { ladderView } from "page/ladder.js";
import { latencyView } from "page/latency.js";
import { leversView } from "page/levers.js";
import { showLosses, showSource, showWarnings } from "page/notices.js";
import { settle } from "page/place.js";
import { showReplays } from "page/replays.js";
import { rooflineView } from "page/roofline.js";
import { currentView, isSaved, showNavigation } from "page/routes.js";
import { rowsView } from "page/rows.js";
import { splitView } from "page/split.js";
import { showAge, showStatus } from "page/status.js";
import { stepView } from "page/step.js";
import { stepsView } from "page/steps.js";
import { printable } from "page/units.js";
import { workloadChooser } from "page/workloads.js";

/** @type {Host} */
const NOTHING = { source: { kind: "", name: "", warnings: [] }, attention: [], workloads: [], shrunkWorkloads: 0 };

const feed = new Feed(render);
const choose = workloadChooser();
const windowChooser = /** @type {HTMLSelectElement} */ (byId("window"));
const showHost = hostView();
const showHistory = historyView();

const workloadViews = [
  ladderView(),
  downloadsView(),
  attentionView(),
  latencyView(),
  stepsView(),
  stepView(),
  showCauses,
  leversView(),
  showBreakdown,
  showChips,
  rooflineView(),
  familiesView(),
  splitView(),
  rowsView(),
  showReplays,
];

/** What every view has around it. @param {Report | Host} figures @param {Workload | undefined} workload */
function showFrame(figures, workload) {
  const name = workload?.name ?? (currentView() === "history" ? "History" : figures.source.host);
  const isOfAgent = figures.source.kind === "agent";
  document.title = name ? `${printable(name)} · ttcensus` : "ttcensus";
  showNavigation();
  showStatus(feed, figures, workload);
  windowChooser.hidden = isSaved || !isOfAgent || currentView() !== "workload";
  const span = setting("window") === "recent" ? "recent" : "all";
  if (windowChooser.value !== span) {
    windowChooser.value = span;
  }
  byId("empty").hidden = !isOfAgent || figures.workloads.length > 0;
  showLosses(workload);
  showLimit(workload);
  showWarnings(figures, workload);
  showSource(figures, workload);
  showCards(figures.cards);
}

function render() {
  feed.follow();
  const view = currentView();
  const host = view === "host" ? /** @type {Host | undefined} */ (feed.answer) : undefined;
  const report = view === "workload" ? /** @type {Report | undefined} */ (feed.answer) : undefined;
  const workload = choose(report);
  imply(workload ? { workload: workload.name } : {});
  showFrame(report ?? host ?? NOTHING, workload);
  byId("host").hidden = !host;
  byId("history").hidden = view !== "history";
  byId("census").hidden = !workload;
  if (host) {
    showHost(host);
  } else if (view === "history") {
    showHistory(/** @type {EntryList | undefined} */ (feed.answer));
  } else if (report && workload) {
    assignColours(workload);
    showHeadlines(workload, feed.rates.get(workload.name) ?? [], report.source);
    workloadViews.forEach((each) => each(workload));
  }
  byId("content").ariaBusy = String(feed.isWaiting);
  settle();
}

onChoice(render);
windowChooser.addEventListener("change", () => go({ window: windowChooser.value === "recent" ? "recent" : undefined }));
// The plots are drawn on canvases, so they must be redrawn when the colour scheme changes.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
setInterval(() => feed.failure && showAge(feed), 1000);
byId("links").hidden = isSaved;
render();
