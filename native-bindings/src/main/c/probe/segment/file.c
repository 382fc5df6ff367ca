#include "segment/file.h"

#include "base/settings.h"
#include "base/warning.h"
#include "segment/layout.h"
#include "segment/mapping.h"
#include "segment/names.h"
#include "segment/prune.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The path is absolute, since the program may change its working directory. */
static char folder[PATH_MAX];
static char path[PATH_MAX + NAME_SIZE];
static dev_t device;
static uint8_t id[ID_BYTES];
static char name[NAME_SIZE];
static size_t file_bytes;

static void make_parents(const char *child) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", child);
    for (char *slash = strchr(parent + 1, '/'); slash != NULL && slash[1] != '\0'; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0755);
        *slash = '/';
    }
}

/* The first process makes the folder, and every user must be able to write to it. */
static int open_folder(const char *at) {
    if (mkdir(at, 01777) == 0) {
        chmod(at, 01777);
    } else if (errno != EEXIST) {
        return -1;
    }
    return open(at, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void close_quietly(int file) {
    int error = errno;
    close(file);
    errno = error;
}

/* A second name keeps the segment for "ttcensus run", even if an agent or a later probe removes the first. */
static void link_into_runs(int directory, const char *temporary, const char *runs) {
    while (runs != NULL && *runs != '\0') {
        int length = (int)strcspn(runs, "\n");
        char target[PATH_MAX];
        snprintf(target, sizeof target, "%.*s/%s", length, runs, name);
        unlink(target); /* the link to a file that has since been deleted */
        /* A run that has ended has removed its folder. */
        if (linkat(directory, temporary, AT_FDCWD, target, 0) != 0 && errno != ENOENT) {
            ttci_warn("this process will be missing from the run's report: %m. Leave TTCENSUS_DIR as the run set it");
        }
        runs += length + (runs[length] == '\n');
    }
}

/*
 * The lock belongs to the open file, which the mapping keeps open once the descriptor is closed. It therefore lasts
 * exactly as long as this address space: not into a forked child, and not past exec.
 */
static bool install(int directory, bool (*fill)(int file, const uint8_t *id)) {
    char temporary[NAME_SIZE];
    write_name(temporary, SEGMENT_TEMPORARY_PREFIX, id, "");
    int file = openat(directory, temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
    if (file < 0) {
        return false;
    }
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    /* Read-only whatever the umask, because truncating the file would kill this process. */
    bool made = fchmod(file, 0444) == 0 && ftruncate(file, (off_t)file_bytes) == 0 &&
                fcntl(file, F_OFD_SETLK, &lock) == 0 && fill(file, id);
    if (made) {
        link_into_runs(directory, temporary, ttci_settings.runs);
        made = renameat(directory, temporary, directory, name) == 0;
    }
    if (!made) {
        int error = errno;
        unlinkat(directory, temporary, 0);
        errno = error;
    }
    close_quietly(file);
    return made;
}

static void remember_folder(int directory) {
    const char *given = ttci_settings.directory;
    size_t at = given[0] != '/' && getcwd(folder, sizeof folder) != NULL ? strlen(folder) : 0;
    snprintf(folder + at, sizeof folder - at, "%s%s", at > 0 ? "/" : "", given);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct stat status;
    device = fstat(directory, &status) == 0 ? status.st_dev : 0;
}

bool ttci_create_file(size_t bytes, bool (*fill)(int file, const uint8_t *id)) {
    make_parents(ttci_settings.directory);
    int directory = choose_id(id) ? open_folder(ttci_settings.directory) : -1;
    if (directory < 0) {
        return false;
    }
    file_bytes = bytes;
    write_name(name, "", id, SEGMENT_SUFFIX);
    remember_folder(directory);
    ttci_prune(directory, NULL);
    bool made = install(directory, fill);
    close_quietly(directory);
    return made;
}

bool ttci_is_file_missing(void) {
    int error = errno;
    struct stat status;
    bool is_missing = lstat(path, &status) != 0 && errno == ENOENT;
    errno = error;
    return is_missing;
}

static bool copy(int file, const uint8_t *same_id) {
    (void)same_id;
    return ttci_copy_areas(file);
}

/* The new file has its name before the old one loses its lock, so an agent never takes the program for ended. */
bool ttci_restore_file(void) {
    /* Past a limit that was lowered meanwhile, ftruncate would raise a signal. */
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    errno = EFBIG;
    int directory = file_bytes <= limit.rlim_cur ? open_folder(folder) : -1;
    if (directory < 0) {
        return false;
    }
    /* After a chroot or a mount, the path leads somewhere that the agent does not look. */
    struct stat status;
    errno = EXDEV;
    bool made = fstat(directory, &status) == 0 && status.st_dev == device && install(directory, copy);
    ttci_finish_copy(made);
    close_quietly(directory);
    return made;
}

void ttci_end_file(void) {
    int directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        /* The kernel's own time for files is too coarse to tell which of two short jobs came first. */
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        utimensat(directory, name, (struct timespec[]){now, now}, AT_SYMLINK_NOFOLLOW);
        ttci_prune(directory, name);
        close(directory);
    }
}
