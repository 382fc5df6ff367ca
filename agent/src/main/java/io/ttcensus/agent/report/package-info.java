/** The report: a census with its origin and its answers, and its JSON form, which the saved state shares. */
@NullMarked
package io.ttcensus.agent.report;

import org.jspecify.annotations.NullMarked;
