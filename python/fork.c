/* A forked child has none of OpenMP's threads, and would wait for them for ever. Python's multiprocessing
 * forks, so they are ended before that. They start again when they are next needed. */
#include <omp.h>
#include <pthread.h>
#include <stddef.h>

static void end_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(end_threads, NULL, NULL);
}
