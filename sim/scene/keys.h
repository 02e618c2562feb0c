/* Tables of scene keys, from which a struct is checked, read and written back. */
#ifndef PT_KEYS_H
#define PT_KEYS_H

#include "kernels/engine/timed.h"
#include "sim/yaml/values.h"

#include <stdio.h>

typedef enum pt_key_type {
    PT_KEY_NUMBER,
    PT_KEY_NOT_NEGATIVE,
    PT_KEY_LENGTH,
    PT_KEY_RADII, /* two lengths, or one for both */
    PT_KEY_VECTOR,
    PT_KEY_DIRECTION,
    PT_KEY_MAX, /* a corner above `min`, which is the row before */
    PT_KEY_END, /* a point other than that of the row before */
    PT_KEY_QUATERNION,
    PT_KEY_INTERVAL,
    PT_KEY_TIMED_NUMBER, /* these three are a pt_timed, which pt_read_timed_keys reads */
    PT_KEY_TIMED_AMOUNT, /* not negative */
    PT_KEY_TIMED_VECTOR,
    PT_KEY_PATH, /* a string, which is written but left for the caller to read */
    PT_KEY_MAP
} pt_key_type;

/* A table ends with a row that has no name. */
typedef struct pt_key {
    const char *name;
    pt_key_type type;
    bool is_optional;
    size_t offset;             /* of its doubles in the struct */
    const struct pt_key *keys; /* of a map, whose values lie in the same struct */
} pt_key;

/* 0 for a key that cannot be a table. */
static inline size_t pt_timed_width(const pt_key *key) {
    return key->type == PT_KEY_TIMED_VECTOR
               ? 3
               : key->type == PT_KEY_TIMED_NUMBER || key->type == PT_KEY_TIMED_AMOUNT;
}

/* The names of the optional rows, or of the others, as pt_check_keys takes them. */
pt_short_text pt_key_names(const pt_key *keys, bool optional);

/* A key that the map lacks leaves its default. */
bool pt_read_key(const pt_node *map, const pt_key *key, void *into, pt_error *error);
bool pt_read_keys(const pt_node *map, const pt_key *keys, void *into, pt_error *error);

/* Reads the one row of the table that the map has. None, or two, is an error. */
bool pt_read_one_key(const pt_node *map, const pt_key *keys, void *into, unsigned *row, pt_error *error);

/* Each writes `before`, and then YAML that reads back to the same bits. */
void pt_put_key(FILE *stream, const char *before, const pt_key *key, const void *from);
void pt_put_text(FILE *stream, const char *before, const char *text);
void pt_put_path(FILE *stream, const char *before, const char *path);
void pt_put_number(FILE *stream, const char *before, double value);
void pt_put_numbers(FILE *stream, const char *before, const double *values, size_t count);
void pt_put_timed(FILE *stream, const char *before, const pt_timed *timed, size_t width);
void pt_put_times(FILE *stream, const char *before, double from, double until); /* unless the defaults */

/* YAML holds only Unicode, so a path with other bytes is written as a URL, with %XX for each. */
#define PT_URL "file:"

#endif
