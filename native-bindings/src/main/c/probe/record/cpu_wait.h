/* Asks the kernel how long a thread has waited for a CPU, so that a busy host is not mistaken for a slow card. */
#pragma once

#include "record/step.h"
#include "record/threads.h"

/* Fills in the step's CPU wait. It makes system calls, but at most once in 10 ms on each thread. */
INTERNAL void ttci_measure_cpu_wait(struct thread_rows *rows, struct step *step);
