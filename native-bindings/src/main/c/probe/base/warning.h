/* Writes one line to stderr, without blocking or raising SIGPIPE. */
#pragma once

#include "base/compiler.h"

INTERNAL __attribute__((format(printf, 1, 2))) void ttci_warn(const char *format, ...);
