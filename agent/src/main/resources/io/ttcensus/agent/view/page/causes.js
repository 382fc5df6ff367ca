// Why the time is spent: how far it is from the chip's limit, and one bar of its causes.
import { byId, el, withAttributes, heading, slowStepNote, show, sized } from "page/dom.js";
import { percent, time, unbroken } from "page/units.js";

/** @param {Workload | undefined} workload */
export function showLimit(workload) {
  show(byId("limit"), workload?.limits && unbroken(workload.limits.sentence));
}

/** @param {Workload} workload */
export function showCauses({ causes, chips, families, breakdown }) {
  // If no op has a variant, all the time is unexplained, and a bar would show nothing useful.
  byId("causes").hidden = !families.some((family) => family.rows.some((row) => row.variants?.length));
  const bar = causes.map(({ cause, share }) => withAttributes(sized(el(`i.${cause}`), share), { title: cause }));
  const lines = causes.map(({ cause, meaning, seconds, share }) =>
    el(
      `li.${cause}`,
      el("span.name", cause),
      el("span.note", meaning),
      el("span.time", time(seconds)),
      el("span.share", percent(share)),
    ),
  );
  show(
    byId("causes"),
    heading("Why it takes that long", `clean time in all${chips ? `, summed over ${chips.devices.length} chips` : ""}`),
    withAttributes(el("div.stack", bar), { "aria-hidden": "true" }),
    el("ol.parts", lines),
    slowStepNote(breakdown.meanNote && "These include slow steps."),
  );
}
