/** Checks that the probe measures correctly on this host, with five numerical kernels of the kinds in SciMark 2. */
@NullMarked
package io.ttcensus.agent.cli.selftest;

import org.jspecify.annotations.NullMarked;
