#include "culprit.h"

#include "usages.h"

enum { MOST_CHIPS = 256 };

/* A chip's time above its usual. */
struct chip {
    int64_t working_nanos;
    int64_t waiting_nanos;       /* in collectives */
    const struct usage *working; /* its row with most of each */
    const struct usage *waiting;
};

/* Over all chips. `latest` is the one that waited least. */
struct mesh {
    int64_t sum_nanos;
    int64_t most_nanos; /* on one chip */
    const struct usage *working;
    const struct usage *waiting;
    const struct chip *latest;
    int64_t longest_wait_nanos;
};

static int64_t extra_or_none(const struct usage *usage) {
    return usage == NULL ? 0 : extra_of(usage);
}

static const struct usage *worse(const struct usage *one, const struct usage *other) {
    return one == NULL || (other != NULL && extra_of(other) > extra_of(one)) ? other : one;
}

/* Returns the end of the chips that it has filled in. */
static const struct chip *add_up(struct chip *chips, const struct step_ops *ops) {
    struct chip *end = chips;
    for (const struct usage *usage = ops->usages; usage != NULL; usage = usage->next_in_step) {
        struct chip *chip = &chips[usage->device % MOST_CHIPS];
        while (end <= chip) {
            *end++ = (struct chip){0};
        }
        if (usage->ops > 0 && usage->row->is_collective) {
            chip->waiting_nanos += extra_of(usage);
            chip->waiting = worse(chip->waiting, usage);
        } else if (usage->ops > 0) {
            chip->working_nanos += extra_of(usage);
            chip->working = worse(chip->working, usage);
        }
    }
    return end;
}

static struct mesh mesh_of(const struct chip *chips, const struct chip *end) {
    struct mesh mesh = {0};
    for (const struct chip *chip = chips; chip < end; chip++) {
        int64_t nanos = chip->working_nanos + chip->waiting_nanos;
        mesh.sum_nanos += nanos;
        mesh.most_nanos = nanos > mesh.most_nanos ? nanos : mesh.most_nanos;
        mesh.working = worse(mesh.working, chip->working);
        mesh.waiting = worse(mesh.waiting, chip->waiting);
        if (chip->waiting != NULL && (mesh.latest == NULL || chip->waiting_nanos < mesh.latest->waiting_nanos)) {
            mesh.latest = chip;
        }
        if (chip->waiting_nanos > mesh.longest_wait_nanos) {
            mesh.longest_wait_nanos = chip->waiting_nanos;
        }
    }
    return mesh;
}

/* Whether half of the chips or more waited at least twice as long as the latest did. */
static bool waited_for_one(const struct chip *chips, const struct chip *end, const struct mesh *mesh) {
    int balance = 0;
    for (const struct chip *chip = chips; chip < end; chip++) {
        if (chip->waiting != NULL) {
            balance += 2 * chip->waiting_nanos > mesh->longest_wait_nanos ? 1 : -1;
        }
    }
    return balance >= 0 && 2 * mesh->latest->waiting_nanos <= mesh->longest_wait_nanos;
}

static struct culprit blame_row(const struct usage *usage) {
    uint64_t extra = (uint64_t)extra_of(usage);
    return (struct culprit){2 * usage->replayed_nanos >= extra ? BLAME_REPLAY : BLAME_OP, usage, extra};
}

struct culprit ttci_find_culprit(const struct ended_step *step, const struct step_ops *ops, uint64_t typical_nanos) {
    struct chip chips[MOST_CHIPS];
    const struct chip *end = add_up(chips, ops);
    struct mesh mesh = mesh_of(chips, end);
    int64_t extra = (int64_t)(step->nanos - typical_nanos);
    /* Ops that fit into the step may have run one after another. Otherwise the chips worked side by side. */
    int64_t in_ops = ops->nanos <= step->nanos && mesh.sum_nanos > mesh.most_nanos ? mesh.sum_nanos : mesh.most_nanos;
    const struct usage *worst = worse(mesh.working, mesh.waiting);
    if (2 * in_ops < extra && 2 * extra_or_none(worst) < extra) {
        return (struct culprit){step->lacks_ops || ops->count == 0 ? BLAME_UNTIMED : BLAME_OUTSIDE, NULL,
                                (uint64_t)(extra - in_ops)};
    }
    if (mesh.latest == NULL || 2 * extra_or_none(mesh.working) >= extra_or_none(mesh.waiting)) {
        return blame_row(extra_or_none(mesh.working) > 0 ? mesh.working : worst);
    }
    if (!waited_for_one(chips, end, &mesh)) {
        return blame_row(mesh.waiting);
    }
    int64_t waited = mesh.longest_wait_nanos - mesh.latest->waiting_nanos;
    if (2 * mesh.latest->working_nanos >= waited) {
        return blame_row(mesh.latest->working);
    }
    return (struct culprit){BLAME_LATE_CHIP, mesh.latest->waiting, (uint64_t)waited};
}
