// The parts that all dashboards have: variables, links and the layout of panels.

const GRID_WIDTH = 24;
const GRAFANA_VERSION = "12.4.3";
const datasource = { type: "prometheus", uid: "$datasource" };

/** Grafana escapes a value for a regular expression only in a multi-value variable. */
export function variable(name, label, series, { all = true } = {}) {
  return {
    type: "query",
    name,
    label,
    datasource,
    query: `label_values(${series}, ${name})`,
    // Grafana does not escape a double quote or a line break, and either would end the string in a query.
    regex: '/^[^"\\n]*$/',
    multi: true,
    allowCustomValue: false,
    refresh: 2,
    sort: 7,
    ...(all && { includeAll: true, allValue: ".*", current: { text: "All", value: "$__all" } }),
  };
}

export const instanceVariable = variable("instance", "Instance", "ttcensus_segments_live");
export const workloadVariable = variable("workload", "Workload", 'ttcensus_workload_info{instance=~"$instance"}');

/** Each line is a heading, or panels that share the width equally. */
function layOut(lines) {
  const panels = [];
  let y = 0;
  for (const line of lines) {
    if (typeof line === "string") {
      panels.push({
        type: "row",
        title: line,
        collapsed: false,
        panels: [],
        gridPos: { x: 0, y, w: GRID_WIDTH, h: 1 },
      });
      y += 1;
      continue;
    }
    const w = GRID_WIDTH / line.length;
    const h = line.every((panel) => panel.type === "stat") ? 4 : 9;
    for (const [index, panel] of line.entries()) {
      // Without a version, Grafana assumes that the options are from an old release and migrates them.
      panels.push({ ...panel, datasource, pluginVersion: GRAFANA_VERSION, gridPos: { x: index * w, y, w, h } });
    }
    y += h;
  }
  return panels.map((panel, index) => ({ id: index + 1, ...panel }));
}

export function dashboard({ uid, title, description, variables, lines }) {
  return {
    uid,
    title,
    description,
    tags: ["ttcensus"],
    schemaVersion: 42,
    graphTooltip: 1,
    refresh: "30s",
    time: { from: "now-30m", to: "now" },
    links: [
      {
        type: "dashboards",
        title: "ttcensus",
        tags: ["ttcensus"],
        icon: "dashboard",
        tooltip: "",
        asDropdown: false,
        includeVars: true,
        keepTime: true,
        targetBlank: false,
      },
    ],
    templating: {
      list: [{ type: "datasource", name: "datasource", label: "Data source", query: "prometheus" }, ...variables],
    },
    panels: layOut(lines),
  };
}
