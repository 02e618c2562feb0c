/* How launches are gathered and merged, with letters for kernels and the host for a GPU. */
#include "kernels/sharing/dispatch.h"
#include "tests/ensemble/subjects.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <stdio.h>

#define MEMBERS 24
#define ROUNDS 40U

static const char kernels[128];

static pt_launch_queue *queue_of(const char *letters, uint32_t blocks) {
    pt_launch_queue *queue = take(1, sizeof *queue);
    for (; *letters != '\0'; letters++)
        *(char *)pt_queue_launch(queue, (pt_launch){.kernel = &kernels[(int)*letters], blocks}, 1) = *letters;
    return queue;
}

/* Each launch as its letter, its rows and its blocks. */
static const char *merged(pt_launch_queue *const *queues, uint32_t count) {
    char *staged = take(PT_GROUP_BYTES, 1);
    const char *all = "";
    pt_merge merge;
    pt_start_merge(&merge, queues, count, staged);
    pt_launch launch;
    pt_rows rows;
    while ((count = pt_next_launch(&merge, &launch, &rows)) > 0) {
        const char letter = (char)((const char *)launch.kernel - kernels);
        for (uint32_t k = 0; k < count; k++)
            assert_int_equal(staged[rows.at[k]], letter);
        all = text("%s%c%ux%u ", all, letter, count, launch.blocks);
    }
    return all;
}

TEST(members_fall_into_step_after_a_rebuild_and_share_what_they_can) {
    pt_launch_queue *const alike[] = {queue_of("wsws", 1), queue_of("lcwsws", 3), queue_of("wsws", 2)};
    assert_string_equal(merged(alike, 3), "l1x3 c1x3 w3x3 s3x3 w3x3 s3x3 ");
    pt_launch_queue *const unlike[] = {queue_of("wsws", 1), queue_of("wtwt", 2), queue_of("", 9)};
    assert_string_equal(merged(unlike, 3), "w2x2 s1x1 t1x2 w2x2 s1x1 t1x2 ");
}

TEST(a_full_queue_takes_no_more) {
    pt_launch_queue *queue = queue_of("a", 1);
    assert_null(pt_queue_launch(queue, (pt_launch){0}, PT_QUEUE_BYTES - 1));
    while (pt_queue_launch(queue, (pt_launch){0}, 1) != NULL)
        continue;
    assert_int_equal(queue->count, PT_QUEUE_LAUNCHES);
}

typedef struct adder {
    pt_dispatcher *dispatcher;
    pt_launch_queue *queue;
    uint32_t number, total, wrong_replies;
} adder;

/* The kernel adds to a member's total, and replies with it. */
typedef struct addition {
    uint32_t *total;
    uint32_t term, reply;
} addition;

static void add_group(void *context, uint32_t stream, pt_launch_queue *const *queues, uint32_t count) {
    char *staged = (char *)context + (size_t)stream * PT_GROUP_BYTES;
    pt_merge merge;
    const bool fits = pt_start_merge(&merge, queues, count, staged) <= PT_GROUP_BYTES;
    pt_launch launch;
    pt_rows rows;
    while ((count = pt_next_launch(&merge, &launch, &rows)) > 0) {
        for (uint32_t k = 0; k < count; k++) {
            addition *row = (addition *)(staged + rows.at[k]);
            row->reply = *row->total += row->term;
        }
    }
    pt_end_merge(&merge, staged, fits ? 0 : 1);
}

static void *keep_adding(void *context) {
    adder *own = context;
    uint32_t expected = 0;
    for (uint32_t round = 0; round < ROUNDS + own->number; round++) {
        for (uint32_t k = 0; k <= (round + own->number) % 5; k++) {
            const size_t bytes = round % 16 == 0 && k < (round + own->number) % 5 ? PT_QUEUE_BYTES / 5 : sizeof(addition);
            *(addition *)pt_queue_launch(own->queue, (pt_launch){.kernel = &kernels[k % 2]}, bytes) =
                (addition){&own->total, own->number + k, 0};
            expected += own->number + k;
        }
        uint32_t reply = UINT32_MAX;
        own->queue->has_steps = round % 3 != 0;
        own->queue->reply = &reply;
        own->queue->reply_bytes = sizeof reply;
        pt_dispatch(own->dispatcher, own->queue);
        own->wrong_replies += reply != expected;
    }
    pt_leave_dispatcher(own->dispatcher);
    return NULL;
}

TEST(every_queue_is_run_once_and_answered_though_one_member_never_comes) {
    pt_dispatcher *dispatcher = pt_start_dispatcher(add_group, take(PT_STREAMS, PT_GROUP_BYTES));
    assert_non_null(dispatcher);
    pt_join_dispatcher(dispatcher);
    adder adders[MEMBERS];
    pthread_t threads[MEMBERS];
    for (uint32_t k = 0; k < MEMBERS; k++) {
        adders[k] = (adder){dispatcher, queue_of("", 0), .number = k + 1};
        pt_join_dispatcher(dispatcher);
        assert_int_equal(pthread_create(&threads[k], NULL, keep_adding, &adders[k]), 0);
    }
    for (uint32_t k = 0; k < MEMBERS; k++) {
        pthread_join(threads[k], NULL);
        assert_int_equal(adders[k].wrong_replies, 0);
        assert_true(adders[k].total >= ROUNDS);
    }
    pt_stop_dispatcher(dispatcher);
}

int test_launches(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_fall_into_step_after_a_rebuild_and_share_what_they_can),
        cmocka_unit_test(a_full_queue_takes_no_more),
        cmocka_unit_test(every_queue_is_run_once_and_answered_though_one_member_never_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
