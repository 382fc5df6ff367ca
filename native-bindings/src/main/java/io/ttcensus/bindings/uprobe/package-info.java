/**
 * Uprobes on a process and its later threads: defined through tracefs, opened with {@code perf_event_open}, and read
 * from one ring buffer for each CPU. For x86-64.
 */
@NullMarked
package io.ttcensus.bindings.uprobe;

import org.jspecify.annotations.NullMarked;
