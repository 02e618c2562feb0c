/* The thread that takes turns. Between `start_turn` and a true `turn_is_done`, the world and the turn are its
 * own. */
#ifndef APP_VIEWER_WORKER_H
#define APP_VIEWER_WORKER_H

#include "app/viewer/world.h"

#include <pthread.h>
#include <semaphore.h>

typedef struct worker {
    pthread_t thread;
    sem_t started, done;
    world *shown;
    turn *work;         /* NULL tells the thread to end */
    void (*wake)(void); /* called on that thread after each turn */
} worker;

bool start_worker(worker *helper, world *shown, void (*wake)(void));
void start_turn(worker *helper, turn *work);
bool turn_is_done(worker *helper);

/* No turn may be under way. */
void stop_worker(worker *helper);

#endif
