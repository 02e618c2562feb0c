/* What every part of the interface shares: errors and columns. */
#ifndef PARTICLES_BASE_H
#define PARTICLES_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

const char *pt_version(void);

typedef enum pt_status {
    PT_OK,
    PT_BAD_INPUT, /* a scene, file or option was refused */
    PT_UNSTABLE,  /* the run cannot go on; it can still be looked at, rewound or freed */
    PT_FAILED     /* memory, disk or GPU */
} pt_status;

typedef struct pt_error {
    pt_status status;
    char message[2048];
} pt_error;

typedef enum pt_type { PT_UINT8, PT_INT32, PT_UINT32, PT_INT64, PT_UINT64, PT_FLOAT32, PT_FLOAT64 } pt_type;

/* `count` rows of `width` numbers each, with no gaps. The unit is "" for a number that has none. */
typedef struct pt_column {
    const char *name, *unit;
    pt_type type;
    size_t width, count;
    const void *data;
} pt_column;

#endif
