#include "sim/ensemble/supply.h"

#include "kernels/device/device.h"
#include "sim/base/pages.h"

#include <math.h>
#include <sys/resource.h>

#define FILES_A_RUN 8
#define STACKS_SHARE 0.25  /* of the address space */
#define LOADING_SHARE 0.25 /* of main memory */

static double limit_on(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur : INFINITY;
}

static int within(double count, int most) {
    return (int)fmax(1, fmin(count, most));
}

pt_supply pt_supply_for(int threads) {
    const pt_memory_use used = pt_process_memory();
    const double memory = (double)pt_main_memory();
    const double unfilled = memory > 0 ? memory - (double)used.filled : INFINITY;
    const double unmapped = limit_on(RLIMIT_AS) - (double)used.mapped;
    const double stack = (double)pt_stack_bytes();
    const int granted = within(STACKS_SHARE * unmapped / stack, threads);
    return (pt_supply){granted, within(limit_on(RLIMIT_NOFILE) / FILES_A_RUN, granted),
                       fmax(0, fmin(unfilled, unmapped - granted * stack))};
}

int pt_loads_at_once(double main_bytes, double scene_bytes, int most) {
    return within(LOADING_SHARE * main_bytes / (scene_bytes + 1), most);
}
