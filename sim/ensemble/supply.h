/* What the machine and the process's limits leave for work that is done side by side. */
#ifndef PT_ENSEMBLE_SUPPLY_H
#define PT_ENSEMBLE_SUPPLY_H

typedef struct pt_supply {
    int threads;       /* no more than were wanted, and at least 1 */
    int runs;          /* that may hold their files open at once; likewise */
    double main_bytes; /* beside those threads' stacks. Infinite if that is not known */
} pt_supply;

pt_supply pt_supply_for(int threads);

/* How many scenes of that size may be loading at the same time: 1 to `most`. */
int pt_loads_at_once(double main_bytes, double scene_bytes, int most);

#endif
