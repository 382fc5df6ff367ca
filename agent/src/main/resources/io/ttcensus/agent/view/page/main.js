// Passes the latest report to the views, whenever it or the user's choice changes.
import { go, onChoice, setting } from "page/address.js";
import { showBreakdown } from "page/breakdown.js";
import { showCards } from "page/cards.js";
import { showCauses, showLimit } from "page/causes.js";
import { showChips } from "page/chips.js";
import { assignColours } from "page/colours.js";
import { byId } from "page/dom.js";
import { familiesView } from "page/families.js";
import { Feed } from "page/feed.js";
import { showHeadlines } from "page/headlines.js";
import { ladderView } from "page/ladder.js";
import { leversView } from "page/levers.js";
import { showLosses, showSource, showWarnings } from "page/notices.js";
import { showReplays } from "page/replays.js";
import { rooflineView } from "page/roofline.js";
import { rowsView } from "page/rows.js";
import { showAge, showStatus } from "page/status.js";
import { stepView } from "page/step.js";
import { stepsView } from "page/steps.js";
import { printable } from "page/units.js";
import { workloadChooser } from "page/workloads.js";

const feed = new Feed(render);
const choose = workloadChooser();
const windowChooser = /** @type {HTMLSelectElement} */ (byId("window"));
const views = [
  ladderView(),
  stepsView(),
  stepView(feed.isSaved),
  showCauses,
  leversView(),
  showBreakdown,
  showChips,
  rooflineView(),
  familiesView(),
  rowsView(),
  showReplays,
];

function render() {
  feed.follow();
  const report = feed.report;
  const workload = report && choose(report.workloads);
  showStatus(feed, workload);
  const span = setting("window") === "recent" ? "recent" : "all";
  if (windowChooser.value !== span) {
    windowChooser.value = span;
  }
  if (!report) {
    return;
  }
  document.title = workload ? `${printable(workload.name)} · ttcensus` : "ttcensus";
  byId("empty").hidden = Boolean(workload);
  byId("census").hidden = !workload;
  showLosses(workload);
  showLimit(workload);
  showWarnings(report, workload);
  showSource(report, workload);
  showCards(report.cards);
  if (workload) {
    assignColours(workload);
    showHeadlines(workload, feed.rates.get(workload.name) ?? [], report.source.recentSeconds);
    views.forEach((view) => view(workload));
  }
}

onChoice(render);
windowChooser.addEventListener("change", () => go({ window: windowChooser.value === "recent" ? "recent" : undefined }));
// The plots are drawn on canvases, so they must be redrawn when the colour scheme changes.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
setInterval(() => feed.failure && showAge(feed), 1000);
byId("links").hidden = feed.isSaved;
windowChooser.hidden = feed.isSaved;
render();
