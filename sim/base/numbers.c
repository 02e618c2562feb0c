#include "sim/base/numbers.h"

#include <math.h>

double pt_log(double x) {
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    /* ln f = 2 atanh z, and |z| is at most 0.172. */
    const double z = (fraction - 1) / (fraction + 1);
    double series = 0;
    for (int power = 23; power >= 1; power -= 2)
        series = series * z * z + 1.0 / power;
    return exponent * M_LN2 + 2 * z * series;
}

double pt_cube_root(double x) {
    int exponent = 0;
    frexp(x, &exponent);
    double root = ldexp(1.0, exponent / 3);
    for (int round = 0; round < 8; round++)
        root -= (root - x / (root * root)) / 3;
    return root;
}

double pt_exp(double x) {
    /* ln 2 is taken in two parts. The first is so short that its multiples are exact. */
    const double doublings = floor(x / M_LN2 + 0.5);
    const double rest = x - doublings * 0x1.62e42feep-1 - doublings * 0x1.a39ef35793c76p-33;
    double series = 1;
    for (int power = 14; power >= 1; power--)
        series = 1 + series * rest / power;
    return ldexp(series, (int)doublings);
}

/* The polar method, which needs no sine. */
double pt_gaussian(uint64_t key) {
    for (uint64_t draw = 0;; draw += 2) {
        const double u = 2 * pt_uniform(key, draw) - 1;
        const double v = 2 * pt_uniform(key, draw + 1) - 1;
        const double squared = u * u + v * v;
        if (squared > 0 && squared < 1)
            return u * sqrt(-2 * pt_log(squared) / squared);
    }
}
