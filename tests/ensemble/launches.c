/* How launches are gathered and merged, with letters for kernels and the host for a GPU. */
#include "kernels/sharing/chunks.h"
#include "kernels/sharing/dispatch.h"
#include "tests/ensemble/subjects.h"
#include "tests/support/harness.h"

#include <pthread.h>

#define MEMBERS 24
#define ROUNDS 40U

static const char kernels[128];

/* A launch starts early if its letter is 's' or 't'. */
static pt_launch_queue *queue_of(const char *letters, uint32_t blocks) {
    pt_launch_queue *queue = take(1, sizeof *queue);
    queue->start = blocks * PT_QUEUE_BYTES;
    for (; *letters != '\0'; letters++) {
        pt_launch launch = {&kernels[(int)*letters], blocks, .is_early = strchr("st", *letters) != NULL};
        assert_true(pt_queue_launch(queue, &launch, sizeof(uint32_t)));
    }
    return queue;
}

/* Each launch as its letter, its rows and its blocks, and a + if it is early. */
static const char *merged(pt_launch_queue *const *queues, uint32_t count) {
    const char *all = "";
    pt_merge merge = {.queues = queues, count};
    pt_launch launch;
    pt_launch_rows rows;
    while ((count = pt_next_launch(&merge, &launch, &rows)) > 0) {
        for (uint32_t k = 0; k < count; k++)
            assert_int_equal(rows.at[k] / PT_QUEUE_BYTES, rows.blocks[k]);
        all = text("%s%c%ux%u%s ", all, (int)((const char *)launch.kernel - kernels), count, launch.blocks,
                   launch.is_early ? "+" : "");
    }
    return all;
}

TEST(members_fall_into_step_after_a_rebuild) {
    pt_launch_queue *const queues[] = {queue_of("wsws", 1), queue_of("lcwsws", 3), queue_of("wsws", 2)};
    assert_string_equal(merged(queues, 3), "l1x3 c1x3 w3x3 s3x3+ w3x3 s3x3+ ");
}

TEST(members_share_what_they_can_and_start_early_only_after_their_own_launch) {
    pt_launch_queue *const queues[] = {queue_of("wsws", 1), queue_of("wtwt", 2), queue_of("", 9)};
    assert_string_equal(merged(queues, 3), "w2x2 s1x1+ t1x2 w2x2 s1x1+ t1x2 ");
}

TEST(a_launch_has_the_shared_memory_of_its_neediest_row) {
    pt_launch_queue *const queues[] = {queue_of("ss", 1), queue_of("s", 2)};
    queues[0]->launches[0].shared_bytes = 100;
    queues[1]->launches[0].shared_bytes = 120;
    pt_launch launch;
    pt_launch_rows rows;
    assert_int_equal(pt_next_launch(&(pt_merge){.queues = queues, 2}, &launch, &rows), 2);
    assert_int_equal(launch.shared_bytes, 120);
}

TEST(a_full_queue_takes_no_more) {
    pt_launch_queue *queue = queue_of("a", 1);
    pt_launch launch = {0};
    assert_false(pt_queue_launch(queue, &launch, PT_QUEUE_BYTES - 1));
    while (pt_queue_launch(queue, &launch, 1))
        assert_int_equal(launch.row % PT_ROW_ALIGNMENT, 0);
    assert_int_equal(queue->count, PT_QUEUE_LAUNCHES);
    pt_empty_queue(queue);
    assert_true(pt_queue_launch(queue, &launch, PT_QUEUE_BYTES));
}

TEST(a_chunk_is_cut_once_and_freed_with_its_last_buffer) {
    char *memory = take(300, 1);
    pt_chunk *chunks = NULL;
    assert_true(pt_add_chunk(&chunks, memory + 100, 100));
    assert_ptr_equal(pt_cut_from_chunks(chunks, 40), memory + 100);
    assert_ptr_equal(pt_cut_from_chunks(chunks, 40), memory + 140);
    assert_null(pt_return_to_chunks(&chunks, memory + 100));
    assert_null(pt_cut_from_chunks(chunks, 40));
    assert_true(pt_add_chunk(&chunks, memory + 200, 100));
    assert_ptr_equal(pt_cut_from_chunks(chunks, 100), memory + 200);
    assert_ptr_equal(pt_cut_from_chunks(chunks, 20), memory + 180);
    assert_null(pt_return_to_chunks(&chunks, memory + 140));
    assert_ptr_equal(pt_return_to_chunks(&chunks, memory + 180), memory + 100);
    assert_ptr_equal(pt_return_to_chunks(&chunks, memory + 200), memory + 200);
    assert_null(chunks);
}

typedef struct adder {
    pt_dispatcher *dispatcher;
    pt_launch_queue *queue;
    uint32_t number, total, wrong_totals;
} adder;

/* Each kernel adds its blocks to its member's total. */
static void add_group(void *context, uint32_t stream, pt_launch_queue *const *queues, uint32_t count) {
    (void)stream;
    pt_merge merge = {.queues = queues, count};
    pt_launch launch;
    pt_launch_rows rows;
    while ((count = pt_next_launch(&merge, &launch, &rows)) > 0)
        for (uint32_t k = 0; k < count; k++)
            ((adder *)context)[rows.at[k] / PT_QUEUE_BYTES].total += rows.blocks[k];
}

static void *keep_adding(void *context) {
    adder *own = context;
    uint32_t expected = 0;
    for (uint32_t round = 0; round < ROUNDS + own->number; round++) {
        for (uint32_t k = 0; k <= (round + own->number) % 5; k++) {
            pt_queue_launch(own->queue, &(pt_launch){.kernel = &kernels[k % 2], own->number + k}, 1);
            expected += own->number + k;
        }
        own->queue->has_steps = round % 3 != 0;
        pt_dispatch(own->dispatcher, own->queue);
        pt_empty_queue(own->queue);
        own->wrong_totals += own->total != expected;
    }
    pt_leave_dispatcher(own->dispatcher);
    return NULL;
}

TEST(every_queue_is_run_once_though_one_member_never_comes) {
    adder adders[MEMBERS];
    pt_dispatcher *dispatcher = pt_start_dispatcher(add_group, adders);
    assert_non_null(dispatcher);
    pt_join_dispatcher(dispatcher);
    pthread_t threads[MEMBERS];
    for (uint32_t k = 0; k < MEMBERS; k++) {
        adders[k] = (adder){dispatcher, queue_of("", k), .number = k + 1};
        pt_join_dispatcher(dispatcher);
        assert_int_equal(pthread_create(&threads[k], NULL, keep_adding, &adders[k]), 0);
    }
    for (uint32_t k = 0; k < MEMBERS; k++) {
        pthread_join(threads[k], NULL);
        assert_int_equal(adders[k].wrong_totals, 0);
        assert_true(adders[k].total >= ROUNDS);
    }
    pt_stop_dispatcher(dispatcher);
}

int test_launches(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_fall_into_step_after_a_rebuild),
        cmocka_unit_test(members_share_what_they_can_and_start_early_only_after_their_own_launch),
        cmocka_unit_test(a_launch_has_the_shared_memory_of_its_neediest_row),
        cmocka_unit_test(a_full_queue_takes_no_more),
        cmocka_unit_test(a_chunk_is_cut_once_and_freed_with_its_last_buffer),
        cmocka_unit_test(every_queue_is_run_once_though_one_member_never_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
