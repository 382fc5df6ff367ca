// Sums over the report's counts. Fits and prices are the agent's alone.

/** @template T @param {T[]} items @param {(item: T) => number} value */
export function sum(items, value) {
  return items.reduce((soFar, item) => soFar + value(item), 0);
}

/** @param {Workload} workload @param {keyof Tally} field */
export function total(workload, field) {
  return sum(workload.families, (family) => family[field]);
}

/** The whole amount where no tokens were counted. @param {Workload} workload @param {number} amount */
export function perToken(workload, amount) {
  return amount / (workload.tokens || 1);
}

/** What follows a figure from `perToken`. @param {Workload} workload */
export function basis(workload) {
  return workload.tokens > 0 ? "a token" : "in all";
}

/**
 * Chips work side by side, so with several it is the slowest one's part that a step waits for.
 * @param {Workload} workload @param {OnChips[]} rows @param {keyof Tally} field
 */
export function onSlowestChip(workload, rows, field) {
  const tallies = rows.flatMap((row) => row.devices);
  const waitedFor = tallies.filter((tally) => !workload.chips || tally.device === workload.chips.slowestDevice);
  return sum(waitedFor, (tally) => tally[field]);
}

/** @param {Workload} workload */
export function rowsOf(workload) {
  return workload.families.flatMap((family) => family.rows);
}

/** Unbatched and batched recoveries together. @param {Workload} workload */
export function recoverySeconds(workload) {
  const brackets = rowsOf(workload).flatMap((row) => [row, ...row.batches]);
  return onSlowestChip(workload, brackets, "recoveredSeconds");
}

/** The families with their clean time on the slowest chip, costliest first. @param {Workload} workload */
export function rankedFamilies(workload) {
  return workload.families
    .map((family) => ({ family, seconds: onSlowestChip(workload, family.rows, "seconds") }))
    .sort((a, b) => b.seconds - a.seconds);
}
