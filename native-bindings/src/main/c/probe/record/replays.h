/* Replays and failures: their counts, what came before them, and the latest few in full. */
#pragma once

#include "base/clocks.h"
#include "base/compiler.h"
#include "record/threads.h"

INTERNAL uint32_t ttci_key_before(const struct entry *entry); /* on its chip, or 0 when it is not known */
INTERNAL bool ttci_add_unclean(struct entry *entry, femtos time, uint64_t rearms, bool failed, uint32_t after);
