/* Matches a name against a comma-separated list, and truncates a name between UTF-8 characters. */
#pragma once

#include "base/compiler.h"

/* A NULL list allows every name. An empty element allows none, so neither does ",". */
INTERNAL bool ttci_list_allows(const char *list, const char *name);
INTERNAL uint32_t ttci_truncated_length(const char *name, uint32_t max_bytes);

/* Copies a name into `size` bytes. One that is too long gets a hash for its middle, so that different names stay
 * different. */
INTERNAL void ttci_shorten(const char *name, char *into, size_t size);
