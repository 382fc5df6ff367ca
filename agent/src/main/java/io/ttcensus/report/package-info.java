/** A census with its origin, where it is loaded from, and its JSON form. */
@NullMarked
package io.ttcensus.report;

import org.jspecify.annotations.NullMarked;
