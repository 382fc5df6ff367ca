// The costliest families each have a colour, and keep it when they change places.
import { rankedFamilies } from "./totals.js";

export const COLOURED = 8;

/** @type {(string | undefined)[]} */
let owners = Array.from({ length: COLOURED }, () => undefined);

/** @param {Workload} workload */
export function dealColours(workload) {
  const names = rankedFamilies(workload)
    .slice(0, COLOURED)
    .map(({ family }) => family.family);
  const newcomers = names.filter((name) => !owners.includes(name));
  owners = owners.map((owner) => (owner !== undefined && names.includes(owner) ? owner : newcomers.shift()));
}

/** The class that sets `--colour`. @param {string} family */
export function colourOf(family) {
  return owners.includes(family) ? `colour${owners.indexOf(family)}` : "rest";
}
