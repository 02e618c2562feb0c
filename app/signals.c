#include "app/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

/* Atomic, because a handler runs on any thread. */
static atomic_bool deferred;
static atomic_int noted;

/* Later ones change nothing: Slurm sends two in a row, and `timeout` sends one twice. */
static void note(int number) {
    int none = 0;
    if (!deferred)
        _exit(EXIT_AFTER_SIGNAL(number));
    atomic_compare_exchange_strong(&noted, &none, number);
}

void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGXCPU};
    const struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        sigaction(numbers[k], &action, NULL);

    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN); /* Ctrl-C also ends the `tee` that takes the messages */
}

void defer_signals(void) {
    deferred = true;
}

int noted_signal(void) {
    return noted;
}
