/* Stands in for open, ioctl and close on a card's node. The node is a plain file that holds a struct script, and every
 * call adds a line to the file of the same name with ".calls" appended. */
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FD = 1000, GET_DEVICE_INFO = 0xFA00, GET_DRIVER_INFO = 0xFA05, REPLY_BYTES = 32, PATH_BYTES = 4096 };

/* A reply starts with its own size, as a u32. */
static struct script {
    uint8_t open_errno;
    uint8_t ioctl_errno;
    uint8_t device_reply[REPLY_BYTES];
    uint8_t driver_reply[REPLY_BYTES];
} script;

static char journal[PATH_BYTES];

static void note(const char *call, unsigned long argument, const uint8_t *bytes, size_t count) {
    FILE *file = fopen(journal, "a");
    if (file == NULL) {
        return;
    }
    (void)fprintf(file, "%s 0x%lX%s", call, argument, count > 0 ? " " : "");
    for (size_t i = 0; i < count; i++) {
        (void)fprintf(file, "%02x", bytes[i]);
    }
    (void)fputc('\n', file);
    (void)fclose(file);
}

static int fail(int cause) {
    errno = cause;
    return -1;
}

int open(const char *path, int flags, ...) {
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return -1;
    }
    size_t scripts = fread(&script, sizeof script, 1, file);
    (void)fclose(file);
    if (scripts != 1) {
        return fail(EIO);
    }
    (void)snprintf(journal, sizeof journal, "%s.calls", path);
    note("open", (unsigned long)flags, NULL, 0);
    return script.open_errno != 0 ? fail(script.open_errno) : FD;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    uint8_t *buffer = va_arg(arguments, uint8_t *);
    va_end(arguments);
    if (fd != FD) {
        return fail(EBADF);
    }
    if (request != GET_DEVICE_INFO && request != GET_DRIVER_INFO) {
        return fail(EINVAL);
    }
    if (script.ioctl_errno != 0) {
        return fail(script.ioctl_errno);
    }

    const uint8_t *reply = request == GET_DEVICE_INFO ? script.device_reply : script.driver_reply;
    uint32_t room;
    uint32_t size;
    memcpy(&room, buffer, sizeof room);
    memcpy(&size, reply, sizeof size);
    memset(buffer + sizeof room, 0, room);
    memcpy(buffer + sizeof room, reply, size < room ? size : room);
    note("ioctl", request, buffer, sizeof room + room);
    return 0;
}

int close(int fd) {
    if (fd != FD) {
        return fail(EBADF);
    }
    note("close", 0, NULL, 0);
    return 0;
}
