/*
 * The pn_tt adapter. The linker's --wrap sends the runtime's calls through the functions in wrap_*.c.
 *
 * The Makefile compiles each wrapper into an object of its own, so that the linker takes from the archive only those
 * that the program calls: a runtime that lacks some of the functions still links. A wrapper is inline, so it
 * is emitted only in the object for which the Makefile declares it extern.
 */
#pragma once

#include <stdint.h>

/* Declares the runtime's function as __real_NAME, and begins the definition of its wrapper. */
#define WRAP(result, name, ...)                                                                                        \
    result __real_##name(__VA_ARGS__);                                                                                 \
    inline result __wrap_##name(__VA_ARGS__)
