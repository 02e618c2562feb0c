#include "app/viewer/worker.h"

static void *take_turns(void *context) {
    worker *helper = context;
    for (;;) {
        if (sem_wait(&helper->started) != 0) /* a signal */
            continue;
        if (helper->work == NULL)
            return NULL;
        take_turn(helper->shown, helper->work);
        sem_post(&helper->done);
        helper->wake();
    }
}

bool start_worker(worker *helper, world *shown, void (*wake)(void)) {
    *helper = (worker){.shown = shown, .wake = wake};
    return sem_init(&helper->started, 0, 0) == 0 && sem_init(&helper->done, 0, 0) == 0 &&
           pthread_create(&helper->thread, NULL, take_turns, helper) == 0;
}

void start_turn(worker *helper, turn *work) {
    helper->work = work;
    sem_post(&helper->started);
}

bool turn_is_done(worker *helper) {
    return sem_trywait(&helper->done) == 0;
}

void stop_worker(worker *helper) {
    start_turn(helper, NULL);
    pthread_join(helper->thread, NULL);
    sem_destroy(&helper->started);
    sem_destroy(&helper->done);
}
