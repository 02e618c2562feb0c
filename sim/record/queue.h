/* Jobs that write files on other threads, side by side, and take effect in the order in which they came.
 * One thread adds them and waits for them. */
#ifndef PT_QUEUE_H
#define PT_QUEUE_H

#include "sim/base/error.h"

/* Any of the functions may be NULL. They must read nothing that changes before the job is over. */
typedef struct pt_job {
    bool (*write)(void *context, pt_error *error);   /* beside other jobs */
    bool (*publish)(void *context, pt_error *error); /* then, once every earlier job has succeeded */
    void (*release)(void *context);                  /* last, whatever happened */
    void *context;
} pt_job;

typedef struct pt_queue pt_queue;

#define PT_WRITERS 6U

/* NULL if there is no memory. With no threads, a job is over when pt_add_job returns, and its failure does
 * not concern the next. */
pt_queue *pt_open_queue(bool with_threads);

/* Finishes the jobs first. */
void pt_close_queue(pt_queue *queue);

/* Once a job is known to have failed, this fails as pt_finish_jobs does. Until then it does not wait. */
bool pt_check_jobs(pt_queue *queue, pt_error *error);

/* Waits if the queue is full, and then checks. */
bool pt_add_job(pt_queue *queue, pt_job job, pt_error *error);

/* Counts from the opening. A job's owner bounds its memory by noting the first, and waiting for that many. */
uint64_t pt_jobs_added(const pt_queue *queue);
uint64_t pt_jobs_over(pt_queue *queue);
void pt_wait_for_jobs(pt_queue *queue, uint64_t count);

/* Waits for all. False, with the error of the earliest, if any has ever failed. */
bool pt_finish_jobs(pt_queue *queue, pt_error *error);

#endif
