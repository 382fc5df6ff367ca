/*
 * The simulation's clock, which the linker gives to the probe in place of the kernel's. It moves only when it is told
 * to, so a busy host changes no figure.
 */
#pragma once

/* With 0 the clock keeps pace with real time. Otherwise it starts that long ago, and never waits. */
void clock_start(double seconds_ago);

void clock_pass(double seconds);

/* Since clock_start. */
double clock_seconds(void);
