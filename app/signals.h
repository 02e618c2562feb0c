/* The signals by which a user or a batch system asks a headless run to stop. */
#ifndef APP_SIGNALS_H
#define APP_SIGNALS_H

/* The program then exits at once on one of them, since there are no steps to lose yet. */
void catch_signals(void);

/* From here on, one is only noted. */
void defer_signals(void);

/* The first that came, or 0. */
int noted_signal(void);

#define EXIT_AFTER_SIGNAL(number) (128 + (number))

#endif
