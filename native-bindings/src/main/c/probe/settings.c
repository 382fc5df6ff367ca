/* The environment, name lists, and the probe's one way to speak. */
#include "probe.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void ttci_warn(const char *format, ...) {
    char line[1024] = "ttcensus: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';

    /* The caller may hold the probe's lock, so a stderr that nobody reads must not be waited for. */
    if (poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) != 1) {
        return;
    }

    /* A closed pipe on stderr must not kill the program. */
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    if (write(STDERR_FILENO, line, length) < 0 && errno == EPIPE && !sigismember(&before, SIGPIPE)) {
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0, 0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* A copy, because the program may change its environment. */
static const char *text(const char *variable, const char *otherwise) {
    const char *value = secure_getenv(variable);
    value = value != NULL && value[0] != '\0' ? strdup(value) : NULL;
    return value != NULL ? value : otherwise;
}

static const char *name_list(const char *variable) {
    const char *list = secure_getenv(variable);
    return list != NULL && list[strspn(list, ",")] != '\0' ? text(variable, NULL) : NULL;
}

static uint32_t number(const char *variable, uint32_t least, uint32_t most, uint32_t otherwise, bool quiet) {
    const char *value = secure_getenv(variable);
    if (value == NULL || value[0] == '\0') {
        return otherwise;
    }
    unsigned long parsed = value[strspn(value, "0123456789")] == '\0' ? strtoul(value, NULL, 10) : 0;
    if (parsed >= least && parsed <= most) {
        return (uint32_t)parsed;
    }
    if (!quiet) {
        ttci_warn("%s is not a whole number from %u to %u, so %u is used", variable, least, most, otherwise);
    }
    return otherwise;
}

void ttci_read_settings(struct settings *settings) {
    const char *disable = secure_getenv("TTCENSUS_DISABLE");
    bool off = disable != NULL && disable[0] != '\0' && strcmp(disable, "0") != 0 && strcasecmp(disable, "false") != 0;
    *settings = (struct settings){
        .disabled = off,
        .directory = text("TTCENSUS_DIR", "/dev/shm/ttcensus"),
        .runs = text("TTCENSUS_RUNS", NULL),
        .workload = text("TTCENSUS_WORKLOAD", program_invocation_short_name),
        .recorded_families = name_list("TTCENSUS_FAMILY"),
        .batch_families = name_list("PN_TT_ONCARD_BATCH_FAMILY"),
        .batch_depth = number("PN_TT_ONCARD_BATCH", 1, 64, 1, true),
        .max_keys = number("TTCENSUS_MAX_KEYS", 1, 65536, 4096, off),
        .name_bytes = number("TTCENSUS_NAME_BYTES", 4, 1024, 63, off),
    };
}

bool ttci_list_allows(const char *list, const char *name) {
    if (list == NULL) {
        return true;
    }
    size_t length = name == NULL ? 0 : strlen(name);
    while (length > 0 && *list != '\0') {
        size_t element = strcspn(list, ",");
        if (element == length && memcmp(list, name, length) == 0) {
            return true;
        }
        list += element + (list[element] == ',');
    }
    return false;
}

uint32_t ttci_truncated_length(const char *name, uint32_t max_bytes) {
    uint32_t length = (uint32_t)strnlen(name, max_bytes);
    /* A character has at most three continuation bytes. More of them are not UTF-8, and may be cut anywhere. */
    for (int back = 0; back < 3 && length > 1 && (name[length] & 0xC0) == 0x80; back++) {
        length--;
    }
    return length;
}
