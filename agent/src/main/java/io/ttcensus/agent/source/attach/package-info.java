/**
 * Times a program that has no probe in it. A spec names its functions, uprobes report their calls, and the calls are
 * paired into descriptors and recorded through this process's own probe.
 */
@NullMarked
package io.ttcensus.agent.source.attach;

import org.jspecify.annotations.NullMarked;
