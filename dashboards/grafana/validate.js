// Checks dashboards against the types that Grafana publishes. Usage: node validate.js FILE...
// It prints one line for each fault, and exits with 1 if there is any.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

const target = new URL("../target/", import.meta.url);
const require = createRequire(target);
const Ajv = require("ajv");
const { createGenerator } = require("ts-json-schema-generator");

// The dashboard's own type lets a panel have any options, so each kind of panel is checked against its own type.
const KINDS_WITH_FIELDS = ["timeseries", "table", "heatmap", "xychart"];
const KINDS = [...KINDS_WITH_FIELDS, "stat"];

function loadSchema() {
  const raw = "./node_modules/@grafana/schema/dist/types/raw";
  const lines = [
    `import { Dashboard, Panel, RowPanel } from '${raw}/dashboard/x/types.gen';`,
    ...KINDS.map((kind) => `import * as ${kind} from '${raw}/composable/${kind}/panelcfg/x/types.gen';`),
    "export interface Parts {",
    "dashboard: Dashboard; panel: Panel; row: RowPanel;",
    ...KINDS.map((kind) => `${kind}Options: ${kind}.Options;`),
    ...KINDS_WITH_FIELDS.map((kind) => `${kind}Fields: ${kind}.FieldConfig;`),
    "}",
  ];
  const path = fileURLToPath(new URL("parts.ts", target));
  writeFileSync(path, lines.join("\n"));
  const generator = createGenerator({ path, skipTypeCheck: true, expose: "none", topRef: false, jsDoc: "none" });
  return generator.createSchema("Parts");
}

const ajv = new Ajv({ allErrors: true, strict: false }).addSchema(loadSchema(), "parts");

function faults(part, value, place) {
  const validate = ajv.getSchema(`parts#/properties/${part}`);
  if (!validate) {
    return [`${place} has no schema: ${part}`];
  }
  return validate(value)
    ? []
    : validate.errors.map((error) => `${place}${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
}

function panelFaults(panel, place) {
  if (panel.type === "row") {
    return faults("row", panel, place);
  }
  const custom = panel.fieldConfig?.defaults?.custom;
  return [
    ...faults("panel", panel, place),
    ...faults(`${panel.type}Options`, panel.options, `${place}/options`),
    ...(custom ? faults(`${panel.type}Fields`, custom, `${place}/fieldConfig/defaults/custom`) : []),
  ];
}

for (const file of process.argv.slice(2)) {
  const { panels, ...rest } = JSON.parse(readFileSync(file, "utf8"));
  const name = `${basename(file)}#`;
  for (const fault of [
    ...faults("dashboard", rest, name),
    ...panels.flatMap((panel, index) => panelFaults(panel, `${name}/panels/${index}`)),
  ]) {
    console.log(fault);
    process.exitCode = 1;
  }
}
