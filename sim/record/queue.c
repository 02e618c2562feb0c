#include "sim/record/queue.h"

#include <pthread.h>
#include <stdlib.h>

/* Enough for the rows of statistics that come while a large frame is written. */
#define CAPACITY 1024U
#define NO_JOB UINT64_MAX

typedef struct entry {
    pt_job job;
    bool is_written;
} entry;

struct pt_queue {
    pthread_t threads[PT_WRITERS];
    uint32_t thread_count;
    pthread_mutex_t lock; /* of all below */
    pthread_cond_t has_work, has_progress;
    entry entries[CAPACITY];
    uint64_t over, started, added; /* jobs so far */
    bool is_publishing, is_closing;
    uint64_t first_failed;
    pt_error failure;
};

typedef bool (*job_stage)(void *context, pt_error *error);

/* The lock is held before and after, and not meanwhile. */
static void run_stage(pt_queue *queue, uint64_t number, job_stage stage, void *context) {
    if (stage == NULL || number >= queue->first_failed)
        return;
    pt_error error;
    pthread_mutex_unlock(&queue->lock);
    const bool done = stage(context, &error);
    pthread_mutex_lock(&queue->lock);
    if (!done && number < queue->first_failed) {
        queue->first_failed = number;
        queue->failure = error;
    }
}

static void release(pt_job job) {
    if (job.release != NULL)
        job.release(job.context);
}

static void write_next(pt_queue *queue) {
    const uint64_t number = queue->started++;
    entry *next = &queue->entries[number % CAPACITY];
    run_stage(queue, number, next->job.write, next->job.context);
    next->is_written = true;
}

static void publish_oldest(pt_queue *queue) {
    const pt_job job = queue->entries[queue->over % CAPACITY].job;
    queue->is_publishing = true;
    run_stage(queue, queue->over, job.publish, job.context);
    pthread_mutex_unlock(&queue->lock);
    release(job);
    pthread_mutex_lock(&queue->lock);
    queue->is_publishing = false;
    queue->over++;
    pthread_cond_signal(&queue->has_progress);
}

static void *work(void *context) {
    pt_queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    while (!queue->is_closing) {
        if (!queue->is_publishing && queue->over < queue->started &&
            queue->entries[queue->over % CAPACITY].is_written)
            publish_oldest(queue);
        else if (queue->started < queue->added)
            write_next(queue);
        else
            pthread_cond_wait(&queue->has_work, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

pt_queue *pt_open_queue(bool with_threads) {
    pt_queue *queue = malloc(sizeof *queue);
    if (queue == NULL)
        return NULL;
    *queue = (pt_queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                        .has_work = PTHREAD_COND_INITIALIZER,
                        .has_progress = PTHREAD_COND_INITIALIZER,
                        .first_failed = NO_JOB};
    /* Where the system refuses a thread, writing is only slower. */
    while (with_threads && queue->thread_count < PT_WRITERS &&
           pthread_create(&queue->threads[queue->thread_count], NULL, work, queue) == 0)
        queue->thread_count++;
    return queue;
}

void pt_close_queue(pt_queue *queue) {
    if (queue == NULL)
        return;
    pt_wait_for_jobs(queue, queue->added);
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_broadcast(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    for (uint32_t k = 0; k < queue->thread_count; k++)
        pthread_join(queue->threads[k], NULL);
    pthread_cond_destroy(&queue->has_work);
    pthread_cond_destroy(&queue->has_progress);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static bool run_now(pt_job job, pt_error *error) {
    const bool done = (job.write == NULL || job.write(job.context, error)) &&
                      (job.publish == NULL || job.publish(job.context, error));
    release(job);
    return done;
}

bool pt_add_job(pt_queue *queue, pt_job job, pt_error *error) {
    if (queue->thread_count == 0)
        return run_now(job, error);
    pthread_mutex_lock(&queue->lock);
    while (queue->added - queue->over == CAPACITY)
        pthread_cond_wait(&queue->has_progress, &queue->lock);
    queue->entries[queue->added++ % CAPACITY] = (entry){.job = job};
    pthread_cond_signal(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    return pt_check_jobs(queue, error);
}

bool pt_check_jobs(pt_queue *queue, pt_error *error) {
    pthread_mutex_lock(&queue->lock);
    const bool is_well = queue->first_failed == NO_JOB;
    pthread_mutex_unlock(&queue->lock);
    return is_well || pt_finish_jobs(queue, error);
}

uint64_t pt_jobs_added(const pt_queue *queue) {
    return queue->added; /* only the caller's thread changes it */
}

uint64_t pt_jobs_over(pt_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    const uint64_t over = queue->over;
    pthread_mutex_unlock(&queue->lock);
    return over;
}

void pt_wait_for_jobs(pt_queue *queue, uint64_t count) {
    pthread_mutex_lock(&queue->lock);
    while (queue->over < count)
        pthread_cond_wait(&queue->has_progress, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

bool pt_finish_jobs(pt_queue *queue, pt_error *error) {
    pt_wait_for_jobs(queue, queue->added);
    if (queue->first_failed != NO_JOB)
        *error = queue->failure;
    return queue->first_failed == NO_JOB;
}
