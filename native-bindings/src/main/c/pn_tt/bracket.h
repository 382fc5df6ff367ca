/*
 * The pn_tt adapter. The linker's --wrap sends the runtime's calls through it, and it works out what happened inside
 * each bracket that the runtime reports to its own census.
 *
 * Each wrapper has a file to itself, so that the linker takes from the archive only those that the program calls: a
 * runtime that lacks one of the functions still links.
 */
#ifndef TTCENSUS_PN_TT_BRACKET_H
#define TTCENSUS_PN_TT_BRACKET_H

#include <stdint.h>

/* For a submit whose number of copies the runtime takes from the environment. */
enum { COPIES_FROM_ENVIRONMENT = 0 };

/* A descriptor is about to be queued. */
void ttcp_queueing(uint32_t copies);

/* A call that queues and waits has returned this result, which is returned again. */
int ttcp_waited(int result);

/* A resident program is about to be started. */
void ttcp_starting(void);

/* The runtime has stopped its stopwatch. `stated_rearms` is NULL unless it called the bracket a recovery itself. */
void ttcp_report(const char *family, const char *function, uint32_t tiles, double seconds,
                 const uint64_t *stated_rearms);

/* How many copies the runtime really queues for a submit of this family that asked for `copies`. */
uint32_t ttcp_depth(const char *family, uint32_t copies);

#endif
