#include "segment/segment.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/time_namespace.h"
#include "base/warning.h"
#include "segment/file.h"

#include <errno.h>
#include <string.h>

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <unistd.h>

enum {
    MIN_POOL_BYTES = 8 << 20,
    /* With the optional records and timelines, the file must stay within the 256 MiB that every release reads. */
    MAX_POOL_BYTES = 160 << 20,
    FREE_FOR_ROWS = 40 << 20,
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

/* Whether the filesystem would still have space for rows, of this process and of others. */
static bool has_free_space(size_t bytes) {
    if (!ttci_has_spare_address_space(bytes)) {
        return false;
    }
    struct statvfs space;
    /* A ramfs, or a tmpfs without a limit, reports no size. */
    return statvfs(ttci_settings.directory, &space) != 0 || space.f_blocks == 0 ||
           (uint64_t)space.f_bavail * space.f_frsize >= bytes + FREE_FOR_ROWS;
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

static void write_header(const struct settings *settings, const uint8_t *id) {
    struct stat pid_namespace;
    header->version = SEGMENT_VERSION;
    header->pid = (uint32_t)getpid();
    header->file_bytes = file_bytes;
    memcpy(header->id, id, ID_BYTES);
    header->pid_namespace = stat("/proc/self/ns/pid", &pid_namespace) == 0 ? pid_namespace.st_ino : 0;
    header->started_unix_nanos = nanos_on(CLOCK_REALTIME);
    header->monotonic_offset_nanos = ttci_monotonic_offset_nanos();
    header->name_bytes = settings->name_bytes;
    header->batch_depth = settings->batch_depth;
    used_bytes = HEADER_BYTES;
    header->batch_families = append_setting(settings->batch_families);
    header->recorded_families = append_setting(settings->recorded_families);
    header->invalid_batch_depth = append_setting(settings->is_batch_depth_invalid ? settings->batch_depth_text : NULL);
    header->build = append_setting(settings->build);
    header->magic = SEGMENT_MAGIC;
    ttci_publish();
}

static bool fill(int file, const uint8_t *id) {
    size_t step_area = has_optional_area() ? file_bytes - STEP_AREA_BYTES : file_bytes;
    if (!ttci_map_area(AREA_RECORDS, file, 0, step_area) || !ttci_reserve(AREA_RECORDS, 0, HEADER_BYTES) ||
        (has_optional_area() && !ttci_map_area(AREA_STEP_PAGES, file, step_area, file_bytes))) {
        return false;
    }
    header = ttci_at(0);
    write_header(&ttci_settings, id);
    return true;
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
    bool made = choose_size() && ttci_create_file(file_bytes, fill);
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
    return made;
}

/* After vfork, the header is the parent's. */
bool ttci_has_segment(void) {
    return header != NULL && header->pid == (uint32_t)getpid();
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
