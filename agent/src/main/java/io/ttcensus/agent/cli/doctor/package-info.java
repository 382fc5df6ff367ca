/** Examines a host for what would keep the agent or the probe from working. It changes nothing and opens no card. */
@NullMarked
package io.ttcensus.agent.cli.doctor;

import org.jspecify.annotations.NullMarked;
