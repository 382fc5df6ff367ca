/** Starts a program and collects what it and its children record, with or without an agent. */
@NullMarked
package io.ttcensus.run;

import org.jspecify.annotations.NullMarked;
