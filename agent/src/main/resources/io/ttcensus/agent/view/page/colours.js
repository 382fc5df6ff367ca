// The costliest families each have a colour, and keep it when their order changes.

export const COLOURED = 8;

/** @type {(string | undefined)[]} */
let owners = Array.from({ length: COLOURED }, () => undefined);

/** @param {Workload} workload */
export function assignColours(workload) {
  const names = familyNames(workload).slice(0, COLOURED);
  const newcomers = names.filter((name) => !owners.includes(name));
  owners = owners.map((owner) => (owner !== undefined && names.includes(owner) ? owner : newcomers.shift()));
}

/** The class that sets `--colour`. @param {string} family */
export function colourOf(family) {
  return owners.includes(family) ? `colour${owners.indexOf(family)}` : "rest";
}

/** The costliest first. @param {Workload} workload */
export function familyNames({ breakdown }) {
  return breakdown.parts.filter((part) => part.kind === "family").map((part) => part.name);
}
