/** What steps show: their pace, where their time goes, which ones are slow and why, and hangs. */
@NullMarked
package io.ttcensus.census.steps;

import org.jspecify.annotations.NullMarked;
