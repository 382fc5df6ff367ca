// Writes the dashboards of source/ as JSON. Usage: node build.js [FOLDER]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cards } from "./source/cards.js";
import { decode } from "./source/decode.js";
import { family } from "./source/family.js";

const folder = process.argv[2] ?? fileURLToPath(new URL("dashboards", import.meta.url));
for (const dashboard of [decode, family, cards]) {
  writeFileSync(join(folder, `${dashboard.uid}.json`), `${JSON.stringify(dashboard, null, 2)}\n`);
}
