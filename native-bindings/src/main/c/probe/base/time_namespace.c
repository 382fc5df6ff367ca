#include "base/time_namespace.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int64_t ttci_monotonic_offset_nanos(void) {
    /* The file describes the namespace of the process's children, which is another one after it has called unshare. */
    struct stat own;
    struct stat children;
    if (stat("/proc/self/ns/time", &own) != 0 || stat("/proc/self/ns/time_for_children", &children) != 0 ||
        own.st_ino != children.st_ino) {
        return 0;
    }
    char text[128] = "";
    int file = open("/proc/self/timens_offsets", O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && read(file, text, sizeof text - 1) > 0;
    close(file);
    /* Its first line is "monotonic SECONDS NANOSECONDS". */
    char *rest = text + strcspn(text, " ");
    int64_t seconds = is_read ? strtoll(rest, &rest, 10) : 0;
    return seconds * 1000000000 + strtoll(rest, NULL, 10);
}
