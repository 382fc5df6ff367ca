/* The environment's variables, read once at start-up. */
#pragma once

#include "base/compiler.h"

struct settings {
    bool disabled;
    const char *directory;
    const char *runs; /* folders, one to a line, that are to get a link to the segment; or NULL */
    const char *workload;
    const char *build;             /* the program's own name for its version, or NULL */
    const char *schedstat;         /* the file that has the calling thread's wait for a CPU */
    const char *recorded_families; /* NULL allows every name */
    const char *batch_families;
    const char *batch_depth_text;
    uint32_t batch_depth;
    bool is_batch_depth_invalid;
    uint32_t max_keys;
    uint32_t name_bytes;
};

INTERNAL extern struct settings ttci_settings; /* constant after start-up */
INTERNAL void ttci_read_settings(void);
