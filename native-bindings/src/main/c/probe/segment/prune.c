#include "segment/prune.h"

#include "base/memory.h"
#include "segment/layout.h"
#include "segment/names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ENDED_BYTES = 64 << 20, SHARES_OF_FILE_SYSTEM = 8, TEMPORARY_SECONDS = 60, BLOCK_BYTES = 512 };
enum { READ_ONLY = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC };

enum tally { TALLY_SEGMENTS, TALLY_TIMELINES, TALLIES };
static const char *const TALLY_PREFIXES[TALLIES] = {SEGMENTS_TALLY_PREFIX, TIMELINES_TALLY_PREFIX};

/* One of this user's segments. */
struct found {
    char name[NAME_SIZE];
    uint64_t modified_nanos;
    size_t bytes;
    bool is_spared;
    bool has_timelines;
};

struct listing {
    int directory;
    struct found *files;
    size_t count;
    size_t capacity;
    uint64_t own_bytes; /* of those files */
    uint64_t all_bytes; /* of every user's segments */
    char tallies[TALLIES][NAME_SIZE];
};

static bool is_locked(int file, short against) {
    struct flock lock = {.l_type = against, .l_whence = SEEK_SET};
    return fcntl(file, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

/* Whether no process writes to it. It also finds whether it has timelines. */
static bool has_ended(int directory, struct found *found) {
    int file = openat(directory, found->name, READ_ONLY);
    if (file < 0) {
        return false;
    }
    struct header header;
    found->has_timelines = pread(file, &header, sizeof header, 0) == sizeof header && header.magic == SEGMENT_MAGIC &&
                           header.version <= SEGMENT_VERSION && header.step_page_bytes > 0;
    bool is_running = is_locked(file, F_RDLCK);
    close(file);
    return !is_running;
}

static bool lengthen(struct listing *listing) {
    size_t capacity = 2 * listing->capacity + 256;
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

static void add_to_listing(struct listing *listing, const char *name) {
    struct stat status;
    if (strlen(name) >= NAME_SIZE || fstatat(listing->directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode)) {
        return;
    }
    /* A second link is that of a "ttcensus run". */
    struct found found = {.modified_nanos =
                              (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec,
                          .bytes = (size_t)status.st_blocks * BLOCK_BYTES,
                          .is_spared = status.st_nlink > 1};
    memcpy(found.name, name, strlen(name));
    bool is_segment = is_name_of(name, "", SEGMENT_SUFFIX);
    listing->all_bytes += is_segment ? found.bytes : 0;
    if (status.st_uid != geteuid()) {
        return;
    }
    if (is_segment && (listing->count < listing->capacity || lengthen(listing))) {
        listing->files[listing->count++] = found;
        listing->own_bytes += found.bytes;
    }
    /* Left by a process that was killed while it started. It holds no sample. */
    if (is_name_of(name, SEGMENT_TEMPORARY_PREFIX, "") && time(NULL) - status.st_mtim.tv_sec > TEMPORARY_SECONDS &&
        has_ended(listing->directory, &found)) {
        unlinkat(listing->directory, name, 0);
    }
    for (int tally = 0; tally < TALLIES; tally++) {
        if (is_name_of(name, TALLY_PREFIXES[tally], "")) {
            memcpy(listing->tallies[tally], found.name, NAME_SIZE);
        }
    }
}

/* Not readdir, which calls malloc and needs another file descriptor. */
static void list(struct listing *listing) {
    _Alignas(struct dirent64) char entries[4096];
    for (long bytes; (bytes = syscall(SYS_getdents64, listing->directory, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < bytes; at += ((const struct dirent64 *)(entries + at))->d_reclen) {
            add_to_listing(listing, entries + at + offsetof(struct dirent64, d_name));
        }
    }
}

static int oldest_first(const void *one, const void *other) {
    uint64_t first = ((const struct found *)one)->modified_nanos;
    uint64_t second = ((const struct found *)other)->modified_nanos;
    return (first > second) - (first < second);
}

/* Leaves the ended segments in the listing, oldest first. */
static void keep_ended(struct listing *listing, const char *exiting) {
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        struct found found = listing->files[i];
        bool is_own = exiting != NULL && strcmp(found.name, exiting) == 0;
        found.is_spared |= is_own;
        if (is_own || has_ended(listing->directory, &found)) {
            listing->files[kept++] = found;
        } else {
            listing->own_bytes -= found.bytes;
        }
    }
    listing->count = kept;
    if (kept > 0) {
        qsort(listing->files, kept, sizeof *listing->files, oldest_first);
        listing->files[kept - 1].is_spared = true;
    }
}

/*
 * The id tells an agent whether it had already read the segment. Appending is atomic, so probes that prune at the same
 * time need no lock. A random name cannot be taken first.
 */
static void count(struct listing *listing, enum tally tally, const struct found *found) {
    char *name = listing->tallies[tally];
    uint8_t id[ID_BYTES];
    if (name[0] == '\0' && choose_id(id)) {
        write_name(name, TALLY_PREFIXES[tally], id, "");
    }
    int file =
        openat(listing->directory, name, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644);
    if (file >= 0) {
        fchmod(file, 0644); /* whatever the umask */
        while (write(file, found->name, (size_t)2 * ID_BYTES) < 0 && errno == EINTR) {
        }
        close(file);
    }
}

static void set_bytes(struct listing *listing, struct found *found, size_t bytes) {
    listing->own_bytes -= found->bytes - bytes;
    listing->all_bytes -= found->bytes - bytes;
    found->bytes = bytes;
}

/* Returns whether it was this probe that removed it. */
static bool remove_segment(struct listing *listing, struct found *found) {
    set_bytes(listing, found, 0);
    found->is_spared = true;
    return unlinkat(listing->directory, found->name, 0) == 0;
}

/* The header says first that the pages are gone, so that no reader touches them. Returns whether this probe said it. */
static bool punch_timelines(int file, off_t file_bytes) {
    struct header *header = mmap(NULL, sizeof *header, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (header == MAP_FAILED) {
        return false;
    }
    bool is_first = atomic_exchange(&header->step_page_bytes, 0) > 0;
    off_t records_end = (off_t)load_relaxed(&header->high_water);
    munmap(header, sizeof *header);
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, records_end, file_bytes - records_end);
    return is_first;
}

/* The file is read-only but for this moment, and keeps the time at which its program ended. */
static bool remove_timelines(struct listing *listing, struct found *found) {
    struct stat before;
    struct stat after;
    fchmodat(listing->directory, found->name, 0644, 0);
    int file = openat(listing->directory, found->name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    fchmodat(listing->directory, found->name, 0444, 0);
    if (file < 0) {
        return false;
    }
    bool is_first = fstat(file, &before) == 0 && punch_timelines(file, before.st_size);
    struct timespec modified = {(time_t)(found->modified_nanos / 1000000000U),
                                (long)(found->modified_nanos % 1000000000U)};
    futimens(file, (struct timespec[]){modified, modified});
    if (fstat(file, &after) == 0) {
        set_bytes(listing, found, (size_t)after.st_blocks * BLOCK_BYTES);
    }
    close(file);
    return is_first;
}

static bool is_saved(const struct listing *listing, const struct found *found) {
    char mark[sizeof SAVED_PREFIX + NAME_SIZE];
    snprintf(mark, sizeof mark, SAVED_PREFIX "%s", found->name);
    struct stat status;
    return fstatat(listing->directory, mark, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* The oldest segment from `*next` on that may be given up, or NULL once the rest fit. */
static struct found *next_to_go(const struct listing *listing, size_t *next, uint64_t most_bytes) {
    while (*next < listing->count && listing->files[*next].is_spared) {
        ++*next;
    }
    return *next < listing->count && listing->own_bytes > most_bytes ? &listing->files[(*next)++] : NULL;
}

/* Nothing unsaved goes while all segments together take less than `spared_bytes`. */
static void give_up(struct listing *listing, uint64_t most_bytes, uint64_t spared_bytes) {
    struct found *found = NULL;
    for (size_t next = 0; (found = next_to_go(listing, &next, most_bytes)) != NULL;) {
        if (is_saved(listing, found)) {
            remove_segment(listing, found);
        }
    }
    for (size_t next = 0;
         listing->all_bytes >= spared_bytes && (found = next_to_go(listing, &next, most_bytes)) != NULL;) {
        if (found->has_timelines && remove_timelines(listing, found)) {
            count(listing, TALLY_TIMELINES, found);
        }
    }
    for (size_t next = 0;
         listing->all_bytes >= spared_bytes && (found = next_to_go(listing, &next, most_bytes)) != NULL;) {
        if (remove_segment(listing, found)) {
            count(listing, TALLY_SEGMENTS, found);
        }
    }
}

void ttci_prune(int directory, const char *exiting) {
    /* A ramfs, or a tmpfs without a limit, reports no size. */
    struct statvfs space;
    bool has_size = fstatvfs(directory, &space) == 0 && space.f_blocks > 0;
    uint64_t size = has_size ? (uint64_t)space.f_blocks * space.f_frsize : UINT64_MAX;
    uint64_t most_bytes = min_of(MAX_ENDED_BYTES, size / SHARES_OF_FILE_SYSTEM);

    struct listing listing = {.directory = directory};
    list(&listing);
    if (listing.own_bytes > most_bytes) {
        keep_ended(&listing, exiting);
        /* An agent holds a read lock on the folder. */
        give_up(&listing, most_bytes, is_locked(directory, F_WRLCK) ? size / 2 : 0);
    }
    ttci_free(listing.files, listing.capacity * sizeof *listing.files);
}
