/* Timed waits that a change of the system's date does not upset. */
#ifndef PT_SHARING_MONOTONIC_H
#define PT_SHARING_MONOTONIC_H

#include <pthread.h>
#include <time.h>

/* Its deadlines are on CLOCK_MONOTONIC. */
static inline void pt_init_monotonic_condition(pthread_cond_t *condition) {
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &clock);
    pthread_condattr_destroy(&clock);
}

#endif
