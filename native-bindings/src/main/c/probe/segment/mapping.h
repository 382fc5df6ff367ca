/*
 * Maps the segment's file piece by piece, as it fills. A mapping of the whole sparse file would all be pinned by
 * mlockall, and would count against RLIMIT_AS. A piece never moves, so pointers to records stay valid.
 */
#pragma once

#include "base/compiler.h"

#include <stddef.h>

/* The parts of the file that each fill from their own start. */
enum area { AREA_RECORDS, AREA_STEP_PAGES, AREAS };

INTERNAL uint32_t ttci_offset(const void *record);
INTERNAL void *ttci_at(size_t offset);

/* The rest need the lock, and set errno when they return false. */
INTERNAL bool ttci_map_area(enum area area, int file, size_t start, size_t end);

/* Makes the bytes writable, and contiguous in memory. `from` must not be below that of an earlier call for the area. */
INTERNAL bool ttci_reserve(enum area area, size_t from, size_t until);

/* Writes the areas to another file, and maps that. ttci_finish_copy must follow, even if this fails. */
INTERNAL bool ttci_copy_areas(int file);
INTERNAL void ttci_finish_copy(bool is_wanted); /* puts the copy at the areas' addresses, or discards it */

INTERNAL void ttci_unmap_areas(void);
INTERNAL void ttci_forget_areas(void); /* for a forked child, which does not inherit them */
