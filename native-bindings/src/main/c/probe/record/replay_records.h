/* The records that a replay writes. They are made ahead, so that a replay takes no lock. */
#pragma once

#include "record/entry.h"

INTERNAL extern struct events_record *_Atomic ttci_events;
INTERNAL extern struct successions_record *_Atomic ttci_successions;

/* Makes those that are missing: from spare space if `quota` is NULL, and otherwise from that for rows. */
INTERNAL void ttci_make_replay_records(struct entry *entry, struct quota *quota);

INTERNAL void ttci_forget_replays(void);
