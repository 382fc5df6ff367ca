#pragma once

#include <stdint.h>

/* For a submit whose number of copies the runtime takes from the environment. */
enum { COPIES_FROM_ENVIRONMENT = 0 };

/* How many copies the runtime really queues for a submit of this family that asked for `copies`. */
uint32_t ttcp_depth(const char *family, uint32_t copies);
