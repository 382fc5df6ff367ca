package io.ttcensus.agent.cli;

import java.util.concurrent.Callable;

/** One of the program's commands. Calling it gives the exit status. */
abstract class Subcommand implements Callable<Integer> {
    /** Set before the command line is parsed. */
    @SuppressWarnings("NullAway.Init")
    Console console;
}
