/* The order in which background jobs take effect. */
#include "sim/record/queue.h"
#include "tests/support/harness.h"
#include "tests/unit/subjects.h"

#include <semaphore.h>

typedef struct tally {
    size_t published, released;
} tally;

typedef struct chore {
    tally *all;
    size_t number, place; /* among those published */
    bool fails;
    sem_t *awaited, *posted;
} chore;

static bool write_chore(void *context, pt_error *error) {
    const chore *own = context;
    if (own->awaited != NULL)
        sem_wait(own->awaited);
    if (own->posted != NULL)
        sem_post(own->posted);
    return !own->fails || PT_FAIL(error, PT_FAILED, "chore %zu", own->number);
}

static bool publish_chore(void *context, pt_error *error) {
    (void)error;
    chore *own = context;
    own->place = own->all->published++;
    return true;
}

static void release_chore(void *context) {
    const chore *own = context;
    own->all->released++;
}

/* The second chore cannot end until the third has been written. */
static tally run_chores(chore *chores, size_t count, pt_error *error) {
    tally all = {0};
    sem_t third_written;
    sem_init(&third_written, 0, 0);
    chores[1].awaited = chores[2].posted = &third_written;
    pt_queue *queue = pt_open_queue(true);
    assert_non_null(queue);
    for (size_t k = 0; k < count; k++) {
        chores[k].all = &all;
        chores[k].number = k;
        pt_add_job(queue, (pt_job){write_chore, publish_chore, release_chore, &chores[k]}, error);
    }
    pt_finish_jobs(queue, error);
    pt_close_queue(queue);
    sem_destroy(&third_written);
    return all;
}

TEST(more_jobs_than_the_queue_holds_are_published_in_order) {
    const size_t count = 5000;
    chore *chores = take(count, sizeof *chores);
    pt_error error = {0};
    const tally all = run_chores(chores, count, &error);
    assert_int_equal(error.status, PT_OK);
    assert_int_equal(all.released, count);
    for (size_t k = 0; k < count; k++)
        assert_int_equal(chores[k].place, k);
}

TEST(the_earliest_failure_is_reported_and_nothing_after_it_is_published) {
    chore chores[6] = {[1].fails = true, [2].fails = true};
    pt_error error = {0};
    const tally all = run_chores(chores, PT_COUNT_OF(chores), &error);
    assert_string_equal(error.message, "chore 1");
    assert_int_equal(all.published, 1);
    assert_int_equal(all.released, PT_COUNT_OF(chores));
}

int test_queue(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_jobs_than_the_queue_holds_are_published_in_order),
        cmocka_unit_test(the_earliest_failure_is_reported_and_nothing_after_it_is_published),
    };
    return cmocka_run_group_tests_name("queue", tests, NULL, NULL);
}
