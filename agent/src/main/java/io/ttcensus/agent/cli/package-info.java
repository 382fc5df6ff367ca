/** The command line: one class to a command. */
@NullMarked
package io.ttcensus.agent.cli;

import org.jspecify.annotations.NullMarked;
