#include "segment/segment.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/time_namespace.h"
#include "base/warning.h"
#include "segment/prune.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <unistd.h>

enum {
    MIN_POOL_BYTES = 8 << 20,
    /* With the optional records and timelines, the file must stay within the 256 MiB that every release reads. */
    MAX_POOL_BYTES = 160 << 20,
    /* For one workload's rows: 87,000 pairs of a key and a chip. */
    MIN_QUOTA_BYTES = 16 << 20,
    QUOTA_BYTES_PER_KEY = 2048,
    QUOTAS_IN_POOL = 4,
    MAX_RESERVED_FOR_OTHERS = 32 << 20,
    /* Reserved for workloads and their names, so that a loss can always be counted. */
    ESSENTIAL_BYTES = MAX_WORKLOADS * 512,
    /* The limits for step logs and growth records, without and with timelines. The end of each is reserved for logs. */
    MAX_LOG_BYTES = 6 << 20,
    MAX_STEP_BYTES = 18 << 20,
    RESERVED_FOR_LOGS = 1 << 20,
    /* For the records that are made ahead of replays. */
    MAX_REPLAY_BYTES = 24 << 20,
    /* Beyond the pool: every spec at its longest, every variant record with its counters, and those two. */
    OPTIONAL_BYTES = MAX_SPECS * (MAX_SPEC_BYTES + 1 + RECORD_ALIGNMENT) + MAX_VARIANT_RECORDS * 3 * RECORD_ALIGNMENT +
                     MAX_LOG_BYTES + MAX_REPLAY_BYTES,
    STEP_AREA_BYTES = 17 << 20,
    SMALLEST_PAGE_BYTES = 4096,
    NAME_SIZE = 64,
    RETRY_NANOS = 1000000000,
};

uint32_t ttci_generation;

static struct header *header;
static size_t file_bytes;
static size_t pool_bytes; /* the space for rows: the file's size without that for optional records */
static size_t quota_bytes;
static size_t used_bytes;

static size_t checked_bytes; /* how much of optional records the filesystem was found to have space for */
static size_t log_bytes;
static size_t replay_bytes;
static word retry_nanos; /* when a segment may next be made, or 0 if that has not failed */
static atomic_bool full;

bool ttci_may_open_segment(void) {
    uint64_t retry = load_relaxed(&retry_nanos);
    return !ttci_settings.disabled && (retry == 0 || now_nanos() >= retry);
}

bool ttci_is_full(const struct quota *quota) {
    return load_relaxed(&full) || (quota != NULL && load_relaxed(&quota->is_exhausted));
}

static size_t aligned(size_t bytes) {
    return (bytes + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
}

static void *start_record(enum record_kind kind, size_t bytes) {
    struct record *record = ttci_at(used_bytes);
    *record = (struct record){kind, (uint32_t)bytes};
    used_bytes += bytes;
    return record;
}

static const char *shortage(void) {
    switch (errno) {
    case ENOSPC:
        return "TTCENSUS_DIR has no space left";
    case ENOMEM:
    case EAGAIN:
        return OUT_OF_MEMORY;
    default:
        return "mremap refused to map more of the segment, as it does under Valgrind";
    }
}

static void *append(enum record_kind kind, size_t bytes, size_t limit) {
    bytes = aligned(bytes);
    bool fits = used_bytes - header->optional_bytes + bytes <= limit;
    if (!fits || !ttci_reserve(AREA_RECORDS, used_bytes, used_bytes + bytes)) {
        if (!atomic_exchange(&full, true)) {
            ttci_warn("new rows are dropped from now on: %s",
                      fits ? shortage() : "the segment is full. Use fewer workloads or threads in one process");
        }
        return NULL;
    }
    return start_record(kind, bytes);
}

/* A workload's quota is at most half of what the other workloads have left. */
static size_t limit_of(const struct quota *quota) {
    size_t left = pool_bytes - (used_bytes - header->optional_bytes - quota->bytes);
    left -= left / 2 < MAX_RESERVED_FOR_OTHERS ? left / 2 : MAX_RESERVED_FOR_OTHERS;
    return left < quota_bytes ? left : quota_bytes;
}

bool ttci_has_space_for_rows(const struct quota *quota) {
    return quota->bytes < limit_of(quota);
}

/* Other records may exceed the quota by a quarter, so that existing rows can still count their replays. */
void *ttci_append(struct quota *quota, enum record_kind kind, size_t bytes) {
    if (quota != NULL && quota->bytes + bytes > limit_of(quota) / 4 * 5) {
        store_relaxed(&quota->is_exhausted, true);
    }
    void *record = ttci_is_full(quota) ? NULL : append(kind, bytes, pool_bytes - ESSENTIAL_BYTES);
    if (record != NULL && quota != NULL) {
        quota->bytes += aligned(bytes);
    }
    return record;
}

void *ttci_add_record(struct quota *quota, enum record_kind kind, size_t bytes, struct references references) {
    if (ttci_is_full(quota)) {
        return NULL;
    }
    ttci_lock();
    struct record *record = ttci_append(quota, kind, bytes);
    if (record != NULL) {
        memcpy(record + 1, &references, sizeof references);
        ttci_publish();
    }
    ttci_unlock();
    return record;
}

void *ttci_append_essential(enum record_kind kind, size_t bytes) {
    return append(kind, bytes, pool_bytes);
}

/* Whether the filesystem would still hold a pool of rows, and all the rows that pruning keeps. */
static bool has_free_space(size_t bytes) {
    if (!ttci_has_spare_address_space(bytes)) {
        return false;
    }
    struct statvfs space;
    /* A ramfs, or a tmpfs without a limit, reports no size. */
    return statvfs(ttci_settings.directory, &space) != 0 || space.f_blocks == 0 ||
           (uint64_t)space.f_bavail * space.f_frsize >= bytes + MIN_POOL_BYTES + MAX_DEAD_BYTES;
}

static bool has_optional_area(void) {
    return file_bytes > pool_bytes;
}

static bool steps_may_take(size_t bytes) {
    return header->step_page_bytes + log_bytes + bytes <= MAX_STEP_BYTES;
}

bool ttci_take_step_pages(uint32_t count, uint32_t *first) {
    size_t bytes = (size_t)count * STEP_PAGE_BYTES;
    if (!has_optional_area() || header->step_page_bytes + bytes > STEP_AREA_BYTES ||
        !steps_may_take(bytes + RESERVED_FOR_LOGS) || !has_free_space(bytes)) {
        return false;
    }
    size_t start = file_bytes - STEP_AREA_BYTES + header->step_page_bytes;
    header->step_page_bytes += (uint32_t)bytes;
    *first = (uint32_t)(start / STEP_PAGE_BYTES);
    return ttci_reserve(AREA_STEP_PAGES, start, start + bytes);
}

void *ttci_append_optional(enum record_kind kind, size_t bytes) {
    bytes = aligned(bytes);
    size_t optional_bytes = header->optional_bytes + bytes;
    /* Check the free space once for each page of optional records, even if they share pages with rows. */
    if (optional_bytes > checked_bytes && has_free_space(bytes + SMALLEST_PAGE_BYTES)) {
        checked_bytes = optional_bytes + SMALLEST_PAGE_BYTES;
    }
    if (optional_bytes > checked_bytes || !has_optional_area() || optional_bytes > OPTIONAL_BYTES ||
        !ttci_reserve(AREA_RECORDS, used_bytes, used_bytes + bytes)) {
        return NULL;
    }
    header->optional_bytes = (uint32_t)optional_bytes;
    return start_record(kind, bytes);
}

void *ttci_append_for_steps(enum record_kind kind, size_t bytes) {
    size_t needed = aligned(bytes) + (kind == KIND_LOG ? 0 : RESERVED_FOR_LOGS);
    bool fits = log_bytes + needed <= MAX_LOG_BYTES && steps_may_take(needed);
    void *record = fits ? ttci_append_optional(kind, bytes) : NULL;
    log_bytes += record == NULL ? 0 : aligned(bytes);
    return record;
}

void *ttci_append_for_replays(enum record_kind kind, size_t bytes) {
    void *record = replay_bytes + aligned(bytes) <= MAX_REPLAY_BYTES ? ttci_append_optional(kind, bytes) : NULL;
    replay_bytes += record == NULL ? 0 : aligned(bytes);
    return record;
}

uint32_t ttci_fill_text(struct text_record *record, const char *text, uint32_t length) {
    if (record == NULL) {
        return 0;
    }
    record->length = length;
    memcpy(record->bytes, text, length);
    return ttci_offset(record);
}

uint32_t ttci_append_text(struct quota *quota, const char *text, uint32_t length) {
    return ttci_fill_text(ttci_append(quota, KIND_TEXT, sizeof(struct text_record) + length), text, length);
}

uint32_t ttci_append_essential_text(const char *text) {
    uint32_t length = (uint32_t)strlen(text);
    return ttci_fill_text(ttci_append_essential(KIND_TEXT, sizeof(struct text_record) + length), text, length);
}

void ttci_publish(void) {
    store_release(&header->high_water, used_bytes);
}

static uint32_t append_setting(const char *text) {
    return text == NULL ? 0 : ttci_append_essential_text(text);
}

/* The first process makes the directory, and every user must be able to write to it. */
static int open_directory(const char *path) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", path);
    for (char *slash = strchr(parent + 1, '/'); slash != NULL && slash[1] != '\0'; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0755);
        *slash = '/';
    }
    if (mkdir(path, 01777) == 0) {
        chmod(path, 01777);
    } else if (errno != EEXIST) {
        return -1;
    }
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Under a limit on the size of files, the file holds rows alone, and fewer if need be. */
static bool choose_size(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    file_bytes = pool_bytes + OPTIONAL_BYTES + STEP_AREA_BYTES;
    if (file_bytes > limit.rlim_cur) {
        while (pool_bytes > limit.rlim_cur) {
            pool_bytes /= 2;
        }
        file_bytes = pool_bytes;
    }
    errno = EFBIG;
    return pool_bytes >= MIN_POOL_BYTES;
}

/*
 * The lock belongs to the open file, which the mapping keeps open once the descriptor is closed. It therefore lasts
 * exactly as long as this address space: not into a forked child, and not past exec.
 */
static bool map(int file) {
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    /* Read-only whatever the umask, because truncating the file would kill this process. */
    if (!choose_size() || fchmod(file, 0444) != 0 || ftruncate(file, (off_t)file_bytes) != 0 ||
        fcntl(file, F_OFD_SETLK, &lock) != 0) {
        return false;
    }
    size_t step_area = has_optional_area() ? file_bytes - STEP_AREA_BYTES : file_bytes;
    if (!ttci_map_area(AREA_RECORDS, file, 0, step_area) || !ttci_reserve(AREA_RECORDS, 0, HEADER_BYTES) ||
        (has_optional_area() && !ttci_map_area(AREA_STEP_PAGES, file, step_area, file_bytes))) {
        return false;
    }
    header = ttci_at(0);
    return true;
}

static void write_header(const struct settings *settings, const uint8_t *id, uint32_t pruned) {
    struct stat pid_namespace;
    header->version = SEGMENT_VERSION;
    header->pid = (uint32_t)getpid();
    header->file_bytes = file_bytes;
    memcpy(header->id, id, ID_BYTES);
    header->pid_namespace = stat("/proc/self/ns/pid", &pid_namespace) == 0 ? pid_namespace.st_ino : 0;
    header->started_unix_nanos = nanos_on(CLOCK_REALTIME);
    header->monotonic_offset_nanos = ttci_monotonic_offset_nanos();
    header->pruned = pruned;
    header->name_bytes = settings->name_bytes;
    header->batch_depth = settings->batch_depth;
    used_bytes = HEADER_BYTES;
    header->batch_families = append_setting(settings->batch_families);
    header->recorded_families = append_setting(settings->recorded_families);
    header->invalid_batch_depth = append_setting(settings->is_batch_depth_invalid ? settings->batch_depth_text : NULL);
    header->magic = SEGMENT_MAGIC;
    ttci_publish();
}

/* A second name keeps the segment for "ttcensus run", even if an agent or a later probe removes the first. */
static void link_into_runs(int directory, const char *temporary, const char *name, const char *runs) {
    while (runs != NULL && *runs != '\0') {
        int length = (int)strcspn(runs, "\n");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", length, runs, name);
        /* A run that has ended has removed its folder. */
        if (linkat(directory, temporary, AT_FDCWD, path, 0) != 0 && errno != ENOENT) {
            ttci_warn("this process will be missing from the run's report: %m. Leave TTCENSUS_DIR as the run set it");
        }
        runs += length + (runs[length] == '\n');
    }
}

static bool create_in(int directory, const struct settings *settings) {
    uint8_t id[ID_BYTES];
    if (getrandom(id, sizeof id, GRND_NONBLOCK) != sizeof id) {
        return false;
    }
    char hex[2 * ID_BYTES + 1];
    for (size_t i = 0; i < ID_BYTES; i++) {
        snprintf(hex + 2 * i, 3, "%02x", id[i]);
    }
    char temporary[NAME_SIZE];
    char ready[NAME_SIZE];
    snprintf(temporary, sizeof temporary, SEGMENT_TEMPORARY_PREFIX "%s", hex);
    snprintf(ready, sizeof ready, "%s" SEGMENT_SUFFIX, hex);

    uint32_t pruned = ttci_prune(directory);
    int file = openat(directory, temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
    if (file < 0) {
        return false;
    }
    bool made = map(file);
    if (made) {
        write_header(settings, id, pruned);
        link_into_runs(directory, temporary, ready, settings->runs);
        made = renameat(directory, temporary, directory, ready) == 0;
    }
    int error = errno;
    if (!made) {
        unlinkat(directory, temporary, 0);
    }
    close(file);
    errno = error;
    return made;
}

static const char *remedy(int error) {
    switch (error) {
    case EMFILE:
    case ENFILE:
        return "The process has no free file descriptor";
    case ENOMEM:
    case EAGAIN:
        return "Raise the process's limit on address space or locked memory";
    case EFBIG:
        return "Raise the process's limit on the size of files to 8 MiB";
    default:
        return "Set TTCENSUS_DIR to a folder that can be written to";
    }
}

bool ttci_open_segment(void) {
    if (ttci_settings.disabled || header != NULL) {
        return header != NULL;
    }
    const struct settings *settings = &ttci_settings;
    quota_bytes = (size_t)settings->max_keys * QUOTA_BYTES_PER_KEY / STEP_PAGE_BYTES * STEP_PAGE_BYTES;
    quota_bytes = quota_bytes < MIN_QUOTA_BYTES ? MIN_QUOTA_BYTES : quota_bytes;
    pool_bytes = QUOTAS_IN_POOL * quota_bytes < MAX_POOL_BYTES ? QUOTAS_IN_POOL * quota_bytes : MAX_POOL_BYTES;
    int directory = open_directory(settings->directory);
    bool made = directory >= 0 && create_in(directory, settings);
    if (!made) {
        if (load_relaxed(&retry_nanos) == 0) {
            ttci_warn("not recording: cannot make a segment in %s: %m. %s. The probe tries again each second, and "
                      "counts the samples that it misses",
                      settings->directory, remedy(errno));
        }
        ttci_unmap_areas();
        header = NULL;
    }
    store_relaxed(&retry_nanos, made ? 0 : now_nanos() + RETRY_NANOS);
    if (directory >= 0) {
        close(directory);
    }
    return made;
}

void ttci_forget_segment(void) {
    ttci_generation++;
    header = NULL;
    ttci_forget_areas();
    /* The child tries at once, and does not repeat its parent's warning. */
    store_relaxed(&retry_nanos, min_of(load_relaxed(&retry_nanos), 1));
    replay_bytes = 0;
    checked_bytes = 0;
    log_bytes = 0;
    store_relaxed(&full, false);
}
