/* The loads on walls, summed since the last row but one. The final snapshot must not depend on the rows, so
 * they lie beside it, for a run that is made longer. The file has a heading, the sums and a checksum. */
#include "sim/record/recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

typedef struct heading {
    char mark[sizeof PT_LOADS_MARK - 1];
    uint64_t step, steps;
} heading;

static uint64_t checksum_of(const heading *start, const void *sums, size_t bytes) {
    return XXH3_64bits_withSeed(sums, bytes, XXH3_64bits(start, sizeof *start));
}

bool pt_write_last_loads(const char *folder, const pt_state *state, pt_error *error) {
    const pt_load_totals *loads = &state->loads;
    const pt_path path = pt_path_in(folder, PT_LOADS_FILE);
    const size_t bytes = loads->row_count * sizeof *loads->sums;
    heading start = {.step = state->step, .steps = loads->steps};
    memcpy(start.mark, PT_LOADS_MARK, sizeof start.mark);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    fwrite(&start, sizeof start, 1, output.stream);
    fwrite(loads->sums, 1, bytes, output.stream);
    fwrite(&(uint64_t){checksum_of(&start, loads->sums, bytes)}, sizeof(uint64_t), 1, output.stream);
    return pt_finish_output(&output, true, error);
}

static bool is_whole(pt_bytes file, size_t bytes, heading *start) {
    if (file.size != sizeof *start + bytes + sizeof(uint64_t))
        return false;
    memcpy(start, file.data, sizeof *start);
    const uint64_t checksum = checksum_of(start, file.data + sizeof *start, bytes);
    return memcmp(&checksum, file.data + sizeof *start + bytes, sizeof checksum) == 0;
}

static bool refuse(const char *path, const char *lack, pt_error *error) {
    return PT_REFUSE_AT(
        error, ((pt_where){path, 0}),
        "%s, and a longer run needs it for the mean loads of its next row. Put the file back as "
        "the run left it, or give " PT_FINAL_FILE " as the scene, with another folder",
        lack);
}

bool pt_read_last_loads(const char *folder, size_t row_count, pt_state *state, pt_error *error) {
    const pt_path path = pt_path_in(folder, PT_LOADS_FILE);
    const size_t bytes = row_count * sizeof *state->loads.sums;
    if (!pt_is_in_folder(folder, PT_LOADS_FILE))
        return refuse(path.text, "is missing", error);
    pt_bytes file;
    if (!pt_read_input(path.text, &file, error))
        return false;
    heading start;
    if (!is_whole(file, bytes, &start) || start.step != state->step) {
        free(file.data);
        return refuse(path.text, "is damaged, or from another run", error);
    }
    free(state->loads.sums);
    state->loads =
        (pt_load_totals){start.steps, row_count, memmove(file.data, file.data + sizeof start, bytes)};
    return true;
}
