#include "segment/prune.h"

#include "base/memory.h"
#include "segment/layout.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_DEAD_SEGMENTS = 2048,
    TEMPORARY_SECONDS = 60,
    HEX_ID_LENGTH = 2 * ID_BYTES,
    NAME_SIZE = HEX_ID_LENGTH + sizeof SEGMENT_SUFFIX,
};

struct found {
    char name[NAME_SIZE];
    uint64_t made_nanos;
    size_t bytes;
};

struct listing {
    struct found *files;
    size_t count;
    size_t capacity;
    size_t bytes;
};

static bool is_id_then(const char *name, const char *rest) {
    return strspn(name, "0123456789abcdef") == HEX_ID_LENGTH && strcmp(name + HEX_ID_LENGTH, rest) == 0;
}

static bool is_dead(int directory, const char *name) {
    int file = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    bool dead = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
    close(file);
    return dead;
}

/* Optional records and timelines do not count. Otherwise they would cause unread rows to be pruned. */
static size_t row_bytes(int directory, const struct found *found) {
    struct header header;
    int file = openat(directory, found->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return found->bytes;
    }
    bool whole = pread(file, &header, sizeof header, 0) == sizeof header;
    close(file);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t optional = whole ? ((size_t)header.optional_bytes + header.step_page_bytes + page - 1) / page * page : 0;
    return optional < found->bytes ? found->bytes - optional : 0;
}

static bool lengthen(struct listing *listing) {
    size_t capacity = 2 * listing->capacity + 1024;
    struct found *files = ttci_allocate(capacity * sizeof *files);
    if (files == NULL) {
        return false;
    }
    for (size_t i = 0; i < listing->count; i++) {
        files[i] = listing->files[i];
    }
    ttci_free(listing->files, listing->capacity * sizeof *files);
    listing->files = files;
    listing->capacity = capacity;
    return true;
}

static void add_to_listing(struct listing *listing, int directory, const char *name) {
    size_t prefix = strlen(SEGMENT_TEMPORARY_PREFIX);
    bool temporary = strncmp(name, SEGMENT_TEMPORARY_PREFIX, prefix) == 0 && is_id_then(name + prefix, "");
    struct stat status;
    if (!(temporary || is_id_then(name, SEGMENT_SUFFIX)) ||
        fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return;
    }
    if (temporary) {
        /* Left by a process killed while it started. It holds no sample. */
        if (time(NULL) - status.st_mtim.tv_sec > TEMPORARY_SECONDS && is_dead(directory, name)) {
            unlinkat(directory, name, 0);
        }
        return;
    }
    if (listing->count < listing->capacity || lengthen(listing)) {
        struct found *file = &listing->files[listing->count++];
        memcpy(file->name, name, NAME_SIZE);
        file->made_nanos = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
        file->bytes = (size_t)status.st_blocks * 512;
        listing->bytes += file->bytes;
    }
}

static int newest_first(const void *one, const void *other) {
    uint64_t first = ((const struct found *)one)->made_nanos;
    uint64_t second = ((const struct found *)other)->made_nanos;
    return (first < second) - (first > second);
}

uint32_t ttci_prune(int directory) {
    struct listing listing = {0};
    /* Not readdir, which calls malloc and needs another file descriptor. */
    _Alignas(struct dirent64) char entries[4096];
    for (long bytes; (bytes = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < bytes; at += ((const struct dirent64 *)(entries + at))->d_reclen) {
            add_to_listing(&listing, directory, entries + at + offsetof(struct dirent64, d_name));
        }
    }

    uint32_t pruned = 0;
    if (listing.count > MAX_DEAD_SEGMENTS || listing.bytes > MAX_DEAD_BYTES) {
        qsort(listing.files, listing.count, sizeof *listing.files, newest_first);
        size_t dead = 0;
        size_t dead_bytes = 0;
        for (size_t i = 0; i < listing.count; i++) {
            if (is_dead(directory, listing.files[i].name)) {
                dead_bytes += row_bytes(directory, &listing.files[i]);
                /* The newest stays, since one segment's rows can be more than the cap. */
                bool over = ++dead > MAX_DEAD_SEGMENTS || (dead > 1 && dead_bytes > MAX_DEAD_BYTES);
                pruned += over && unlinkat(directory, listing.files[i].name, 0) == 0;
            }
        }
    }
    ttci_free(listing.files, listing.capacity * sizeof *listing.files);
    return pruned;
}
