#include "kernels/sharing/dispatch.h"

#include "kernels/sharing/monotonic.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#define NANOSECONDS 1000000000L

/* How long a member waits for a fuller group, in nanoseconds. */
#define PATIENCE_FOR_STEPS 300000L
#define PATIENCE_FOR_ERRANDS 30000L

typedef struct ticket {
    pt_launch_queue *queue;
    struct timespec due; /* when it goes, however small its group */
    sem_t done;
    struct ticket *next;
} ticket;

typedef struct line {
    ticket *first, **end;
    uint32_t waiting, running; /* members */
    long patience;             /* in nanoseconds */
    pthread_cond_t changed;
} line;

typedef struct stream {
    pt_dispatcher *owner;
    line *served;
    pthread_t thread;
} stream;

struct pt_dispatcher {
    pt_run_group *run;
    void *context;
    pthread_mutex_t lock;
    line steps, errands;
    uint32_t members, started;
    bool is_stopping;
    stream streams[PT_STREAMS];
};

bool pt_may_spin(void) {
    return omp_get_num_procs() >= 2 * (int)PT_STREAMS;
}

/* One for each stream of steps, and one that is on an errand. */
static uint32_t full_group(const pt_dispatcher *all) {
    const uint32_t share = (all->members + PT_STEP_STREAMS) / (PT_STEP_STREAMS + 1);
    return share < PT_MOST_ROWS ? share : PT_MOST_ROWS;
}

/* Whether a line has a full group, or none is to be expected: only a member in steps is gone for long. */
static bool is_ready(const pt_dispatcher *all, const line *own) {
    const uint32_t on_errands = all->errands.waiting + all->errands.running;
    const uint32_t on_host = all->members - all->steps.waiting - all->steps.running - on_errands;
    return own->waiting > 0 &&
           (own->waiting >= full_group(all) || on_host + (own == &all->steps ? on_errands : 0) == 0);
}

static void wake_ready(pt_dispatcher *all) {
    if (is_ready(all, &all->steps))
        pthread_cond_signal(&all->steps.changed);
    if (is_ready(all, &all->errands))
        pthread_cond_signal(&all->errands.changed);
}

static bool has_passed(struct timespec time) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec != time.tv_sec ? now.tv_sec > time.tv_sec : now.tv_nsec >= time.tv_nsec;
}

/* False if the dispatcher stops. */
static bool await_group(pt_dispatcher *all, line *own) {
    while (!all->is_stopping && !is_ready(all, own)) {
        if (own->first == NULL) {
            pthread_cond_wait(&own->changed, &all->lock);
            continue;
        }
        const struct timespec due = own->first->due; /* the ticket may be gone before the wait ends */
        if (has_passed(due))
            break;
        pthread_cond_timedwait(&own->changed, &all->lock, &due);
    }
    return !all->is_stopping;
}

static uint32_t take_group(line *own, uint32_t most, ticket **tickets, pt_launch_queue **queues) {
    uint32_t count = 0;
    for (; count < most && own->first != NULL; own->first = own->first->next) {
        tickets[count] = own->first;
        queues[count++] = own->first->queue;
    }
    if (own->first == NULL)
        own->end = &own->first;
    else
        pthread_cond_signal(&own->changed);
    own->waiting -= count;
    own->running += count;
    return count;
}

static void *serve(void *context) {
    const stream *own = context;
    pt_dispatcher *all = own->owner;
    ticket *tickets[PT_MOST_ROWS];
    pt_launch_queue *queues[PT_MOST_ROWS];
    pthread_mutex_lock(&all->lock);
    while (await_group(all, own->served)) {
        const uint32_t most = own->served == &all->steps ? full_group(all) : PT_MOST_ROWS;
        const uint32_t count = take_group(own->served, most, tickets, queues);
        pthread_mutex_unlock(&all->lock);
        all->run(all->context, (uint32_t)(own - all->streams), queues, count);
        pthread_mutex_lock(&all->lock);
        own->served->running -= count;
        pthread_mutex_unlock(&all->lock); /* or each member would wake only to wait for it */
        for (uint32_t k = 0; k < count; k++)
            sem_post(&tickets[k]->done);
        pthread_mutex_lock(&all->lock);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void start_line(line *own, long patience) {
    *own = (line){.end = &own->first, .patience = patience};
    pt_init_monotonic_condition(&own->changed);
}

pt_dispatcher *pt_start_dispatcher(pt_run_group *run, void *context) {
    pt_dispatcher *all = malloc(sizeof *all);
    if (all == NULL)
        return NULL;
    *all = (pt_dispatcher){.run = run, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
    start_line(&all->steps, PATIENCE_FOR_STEPS);
    start_line(&all->errands, PATIENCE_FOR_ERRANDS);
    for (; all->started < PT_STREAMS; all->started++) {
        stream *own = &all->streams[all->started];
        *own = (stream){.owner = all, .served = all->started < PT_STEP_STREAMS ? &all->steps : &all->errands};
        if (pthread_create(&own->thread, NULL, serve, own) != 0) {
            pt_stop_dispatcher(all);
            return NULL;
        }
    }
    return all;
}

void pt_stop_dispatcher(pt_dispatcher *dispatcher) {
    pthread_mutex_lock(&dispatcher->lock);
    dispatcher->is_stopping = true;
    pthread_cond_broadcast(&dispatcher->steps.changed);
    pthread_cond_broadcast(&dispatcher->errands.changed);
    pthread_mutex_unlock(&dispatcher->lock);
    for (uint32_t k = 0; k < dispatcher->started; k++)
        pthread_join(dispatcher->streams[k].thread, NULL);
    pthread_cond_destroy(&dispatcher->steps.changed);
    pthread_cond_destroy(&dispatcher->errands.changed);
    free(dispatcher);
}

void pt_join_dispatcher(pt_dispatcher *dispatcher) {
    pthread_mutex_lock(&dispatcher->lock);
    dispatcher->members++;
    pthread_mutex_unlock(&dispatcher->lock);
}

void pt_leave_dispatcher(pt_dispatcher *dispatcher) {
    pthread_mutex_lock(&dispatcher->lock);
    dispatcher->members--;
    wake_ready(dispatcher);
    pthread_mutex_unlock(&dispatcher->lock);
}

void pt_dispatch(pt_dispatcher *dispatcher, pt_launch_queue *queue) {
    line *chosen = queue->has_steps ? &dispatcher->steps : &dispatcher->errands;
    ticket own = {.queue = queue};
    clock_gettime(CLOCK_MONOTONIC, &own.due);
    own.due.tv_sec += (own.due.tv_nsec + chosen->patience) / NANOSECONDS;
    own.due.tv_nsec = (own.due.tv_nsec + chosen->patience) % NANOSECONDS;
    sem_init(&own.done, 0, 0);

    pthread_mutex_lock(&dispatcher->lock);
    *chosen->end = &own;
    chosen->end = &own.next;
    if (++chosen->waiting == 1)
        pthread_cond_signal(&chosen->changed);
    wake_ready(dispatcher);
    pthread_mutex_unlock(&dispatcher->lock);

    while (sem_wait(&own.done) != 0) /* a signal came */
        continue;
    sem_destroy(&own.done);
}
