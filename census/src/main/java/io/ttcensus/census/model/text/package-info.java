/** Names, lists of names, and figures as they are written for people. */
@NullMarked
package io.ttcensus.census.model.text;

import org.jspecify.annotations.NullMarked;
