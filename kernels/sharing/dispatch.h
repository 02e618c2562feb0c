/* Gathering the queues of an ensemble's members into groups, each of which one stream then runs.
 *
 * A member runs the same code as it would alone, on its own thread, and hands in its queue when it needs a
 * result. Batches of steps and short errands, such as a rebuild, wait in separate lines, so that an errand is
 * not held up for a whole batch. While one group is on the host, others keep the GPU busy. */
#ifndef PT_SHARING_DISPATCH_H
#define PT_SHARING_DISPATCH_H

#include "kernels/sharing/queue.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PT_STEP_STREAMS 5U
#define PT_STREAMS (PT_STEP_STREAMS + 3U) /* the others run errands. A GPU has eight work queues */

typedef struct pt_dispatcher pt_dispatcher;

/* Returns once the group's launches are done. It is called on a thread that is the stream's own. */
typedef void pt_run_group(void *context, uint32_t stream, pt_launch_queue *const *queues, uint32_t count);

/* Whether the streams' threads may spin while they wait for the GPU, and still leave cores for the members.
 */
bool pt_may_spin(void);

/* NULL if there is no memory or no thread. */
pt_dispatcher *pt_start_dispatcher(pt_run_group *run, void *context);
void pt_stop_dispatcher(pt_dispatcher *dispatcher);

/* A group waits a moment for members that have joined and are busy on the host. */
void pt_join_dispatcher(pt_dispatcher *dispatcher);
void pt_leave_dispatcher(pt_dispatcher *dispatcher);

/* Returns once the queue has been run. */
void pt_dispatch(pt_dispatcher *dispatcher, pt_launch_queue *queue);

#ifdef __cplusplus
}
#endif

#endif
