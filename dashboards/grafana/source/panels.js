// The kinds of panel. Each takes a title and a description, then what it shows.

const AS_TABLE = { instant: true, range: false, format: "table" };
const legend = { showLegend: true, displayMode: "list", placement: "bottom", calcs: [] };
const refId = (index) => String.fromCharCode("A".charCodeAt(0) + index);

function panel(type, title, description, { targets, defaults, overrides = [], ...rest }) {
  return {
    type,
    title,
    description,
    targets: targets.map((target, index) => ({ refId: refId(index), ...target })),
    fieldConfig: { defaults, overrides },
    ...rest,
  };
}

/** One number. With `alarm` it turns red above zero. */
export function stat(title, description, unit, expr, { alarm = false } = {}) {
  const steps = [{ color: "text", value: null }, ...(alarm ? [{ color: "red", value: Number.MIN_VALUE }] : [])];
  return panel("stat", title, description, {
    targets: [{ expr, instant: true, range: false }],
    defaults: { unit, color: { mode: "thresholds" }, thresholds: { mode: "absolute", steps } },
    options: {
      reduceOptions: { calcs: ["lastNotNull"] },
      colorMode: "value",
      graphMode: "none",
      justifyMode: "auto",
      orientation: "auto",
      textMode: "value",
      wideLayout: true,
      showPercentChange: false,
      percentChangeColorMode: "standard",
    },
  });
}

/** `queries` maps each legend to its query. */
export function graph(title, description, unit, queries, { stacked = false } = {}) {
  return panel("timeseries", title, description, {
    targets: Object.entries(queries).map(([legendFormat, expr]) => ({ expr, legendFormat })),
    defaults: {
      unit,
      color: { mode: "palette-classic" },
      custom: { axisSoftMin: 0, fillOpacity: stacked ? 60 : 0, stacking: { mode: stacked ? "normal" : "none" } },
    },
    options: { legend, tooltip: { mode: "multi", sort: "desc" } },
  });
}

/** `columns` maps each heading to a unit and a query. The first column sorts. A null unit shows only labels. */
export function table(title, description, columns) {
  const entries = Object.entries(columns);
  const field = (index) => (entries.length === 1 ? "Value" : `Value #${refId(index)}`);
  const hidden = ["Time", ...entries.flatMap(([, [unit]], index) => (unit ? [] : [field(index)]))];
  return panel("table", title, description, {
    targets: entries.map(([, [, expr]]) => ({ expr, ...AS_TABLE })),
    transformations: [
      { id: "merge", options: {} },
      { id: "organize", options: { excludeByName: Object.fromEntries(hidden.map((name) => [name, true])) } },
    ],
    defaults: { custom: { align: "auto", cellOptions: { type: "auto" }, filterable: true, inspect: false } },
    overrides: entries
      .map(([heading, [unit]], index) => ({
        matcher: { id: "byName", options: field(index) },
        properties: [
          { id: "displayName", value: heading },
          { id: "unit", value: unit },
        ],
      }))
      .filter((override) => !hidden.includes(override.matcher.options)),
    options: { frameIndex: 0, showHeader: true, sortBy: [{ displayName: entries[0][0], desc: true }] },
  });
}

/** The buckets of a histogram of seconds. */
export function heatmap(title, description, expr) {
  return panel("heatmap", title, description, {
    targets: [{ expr, format: "heatmap", legendFormat: "{{le}}" }],
    defaults: { unit: "ops" },
    options: {
      calculate: false,
      color: { mode: "scheme", scheme: "Oranges", fill: "dark-orange", exponent: 0.5, steps: 64, reverse: false },
      exemplars: { color: "purple" },
      filterValues: { le: 1e-9 },
      legend: { show: true },
      showValue: "never",
      tooltip: { mode: "single" },
      yAxis: { unit: "s" },
    },
  });
}

/** Seconds against the label `tiles`. */
export function scatter(title, description, expr) {
  const named = (name) => ({ matcher: { id: "byName", options: name } });
  return panel("xychart", title, description, {
    targets: [{ expr, ...AS_TABLE }],
    transformations: [
      { id: "convertFieldType", options: { conversions: [{ targetField: "tiles", destinationType: "number" }] } },
    ],
    defaults: { unit: "s", custom: { show: "points", pointSize: { fixed: 8 }, axisSoftMin: 0 } },
    overrides: [{ ...named("tiles"), properties: [{ id: "unit", value: "none" }] }],
    options: {
      mapping: "manual",
      series: [{ frame: { matcher: { id: "byIndex", options: 0 } }, x: named("tiles"), y: named("Value") }],
      legend: { ...legend, showLegend: false },
      tooltip: { mode: "single", sort: "none" },
    },
  });
}
