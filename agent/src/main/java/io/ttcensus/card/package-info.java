/** Finds the cards and polls their sysfs and procfs files, without disturbing them or believing impossible values. */
@NullMarked
package io.ttcensus.card;

import org.jspecify.annotations.NullMarked;
