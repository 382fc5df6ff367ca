/** The command line: one class to a command. */
@NullMarked
package io.ttcensus.cli;

import org.jspecify.annotations.NullMarked;
