#include "sim/mesh/numbers.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define MOST_WHOLE_DIGITS 19 /* Assimp gathers them in 64 bits */
#define NOT_A_NUMBER "expected a number such as -1.5e-3; correct it, or export the file again"

static size_t skip_digits(char **at) {
    const char *start = *at;
    while (**at >= '0' && **at <= '9')
        ++*at;
    return (size_t)(*at - start);
}

static bool ends_word(char letter) {
    return letter == '\0' || isspace((unsigned char)letter);
}

const char *pt_tidy_number(char **at, pt_marks *marks) {
    *at += **at == '-' || **at == '+';
    if (**at > '9' && (strncasecmp(*at, "nan", 3) == 0 || strncasecmp(*at, "inf", 3) == 0)) {
        *at += strcspn(*at, " \t\n"); /* refused later, if it is a coordinate */
        return NULL;
    }
    size_t digits = skip_digits(at);
    if (digits > MOST_WHOLE_DIGITS)
        return NOT_A_NUMBER;
    if (**at == '.' || (**at == ',' && !ends_word((*at)[1]))) {
        *(**at == '.' ? &marks->point : &marks->comma) = true;
        *(*at)++ = '.';
        digits += skip_digits(at);
    }
    if (**at != '\0' && strchr("eEdD", **at) != NULL) { /* Fortran writes D */
        *(*at)++ = 'e';
        *at += **at == '-' || **at == '+';
        const size_t exponent = skip_digits(at);
        digits = exponent > 0 && exponent <= MOST_WHOLE_DIGITS ? digits : 0;
    }
    if (**at == ',' && ends_word((*at)[1]))
        **at = ' ';
    if (digits == 0 || !ends_word(**at))
        return NOT_A_NUMBER;
    return marks->point && marks->comma
               ? "numbers have both points and commas, so a comma may mark thousands; export with points only"
               : NULL;
}
