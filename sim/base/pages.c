#include "sim/base/pages.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define FEWEST_BYTES (4U << 20)
#define BYTES_WORTH_CHECKING 20e6

void pt_advise_huge_pages(void *data, size_t bytes) {
    if (data == NULL || bytes < FEWEST_BYTES)
        return;
    /* From the start of its first page: a mapping that advice has split cannot grow without a copy. */
    const size_t before = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)data - before, before + bytes, MADV_HUGEPAGE);
}

void *pt_with_capacity(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return items;
    const size_t usual = *capacity + *capacity / 2 + 64;
    const size_t count = wanted > usual ? wanted : usual;
    void *grown = realloc(items, count * item_size);
    pt_advise_huge_pages(grown, count * item_size);
    if (grown != NULL)
        *capacity = count;
    return grown;
}

/* Infinite if there is no such file, or it says "max". */
static double number_in(const char *path) {
    char text[32];
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return INFINITY;
    const double number = fgets(text, sizeof text, file) != NULL ? (double)strtoull(text, NULL, 10) : 0;
    fclose(file);
    return number > 0 ? number : INFINITY;
}

/* Slurm limits a job, whose processes are in groups below it. This cuts `group` short. */
static double least_up_from(char *group, const char *mount, const char *limit) {
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        char path[PATH_MAX];
        *end = '\0';
        if (snprintf(path, sizeof path, "%s%s/%s", mount, group, limit) < PATH_MAX)
            least = fmin(least, number_in(path));
    }
    return least;
}

static double control_group_limit(void) {
    static const char version_1[] = ":memory:";
    static const char version_2[] = "0::";
    char line[PATH_MAX];
    double least = INFINITY;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups == NULL)
        return least;
    while (fgets(line, sizeof line, groups) != NULL) {
        char *old = strstr(line, version_1);
        if (old != NULL)
            least = fmin(least, least_up_from(old + strlen(version_1), "/sys/fs/cgroup/memory",
                                              "memory.limit_in_bytes"));
        else if (strncmp(line, version_2, strlen(version_2)) == 0)
            least = fmin(least, least_up_from(line + strlen(version_2), "/sys/fs/cgroup", "memory.max"));
    }
    fclose(groups);
    return least;
}

size_t pt_main_memory(void) {
    struct sysinfo machine;
    if (sysinfo(&machine) != 0)
        return 0;
    return (size_t)fmin((double)machine.totalram * machine.mem_unit, control_group_limit()) +
           machine.totalswap * machine.mem_unit;
}

size_t pt_stack_bytes(void) {
    size_t stack = 0;
    pthread_attr_t defaults;
    if (pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    return stack;
}

bool pt_could_hold(double bytes) {
    const size_t memory = bytes > BYTES_WORTH_CHECKING ? pt_main_memory() : 0;
    return memory == 0 || bytes <= (double)memory;
}
