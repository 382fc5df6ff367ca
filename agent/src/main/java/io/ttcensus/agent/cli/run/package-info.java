/** Starts a program and collects what it and its children record, with or without an agent. */
@NullMarked
package io.ttcensus.agent.cli.run;

import org.jspecify.annotations.NullMarked;
