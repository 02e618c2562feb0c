#include "kernels/engine/state.h"

#include <stdlib.h>

pt_walls pt_walls_at(const pt_model *model, uint64_t step, pt_pose *poses) {
    const double time = pt_event_time(model, step);
    const double lag = pt_lag_at(model, step);
    for (uint32_t k = 0; k < model->track_count; k++) {
        const pt_track *track = &model->tracks[k];
        const pt_wall *wall = &model->walls[track->wall];
        const pt_pose earlier = pt_pose_at(track, wall, pt_model_time(model, step) - lag, time - lag);
        poses[k] = pt_pose_at(track, wall, pt_model_time(model, step), time);
        poses[k].velocity = earlier.velocity;
        poses[k].spin = earlier.spin;
        poses[k].belt = earlier.belt;
        poses[k].belt_axis = earlier.belt_axis;
        poses[k].has_belt_axis = earlier.has_belt_axis;
    }
    return (pt_walls){model->walls, poses, model->wall_count, time};
}

pt_particle_state pt_unpack_particle(const pt_model *model, const pt_particle_record *record) {
    const double mass = pt_sphere_mass(model->densities[record->material], record->radius);
    return (pt_particle_state){pt_place_of(record),
                               {record->velocity, record->frozen ? 0.0F : (float)(1.0 / mass)},
                               {record->spin, record->material}};
}

int pt_compare_pairs(const pt_sphere_id a[2], const pt_sphere_id b[2]) {
    for (int k = 0; k < 2; k++) {
        if (a[k].id != b[k].id)
            return a[k].id < b[k].id ? -1 : 1;
        if (a[k].member != b[k].member)
            return a[k].member < b[k].member ? -1 : 1;
    }
    return 0;
}

void pt_free_fields(pt_fields *fields) {
    for (int field = 0; field < PT_PARTICLE_FIELD_COUNT; field++)
        free(fields->at[field]);
}

void pt_free_measurements(pt_measurements *measured) {
    free(measured->at);
    free(measured->low);
    free(measured->high);
}

void pt_free_state(pt_state *state) {
    free(state->particles);
    pt_free_fields(&state->fields);
    free(state->histories);
    free(state->history_members);
    free(state->bonds);
    free(state->cracks);
    free(state->broken);
    free(state->sunk_mass);
    free(state->drives);
    pt_free_measurements(&state->measured);
    free(state->loads.sums);
    *state = (pt_state){0};
}

#define FIELD_ROW(value, name, type, width, unit, fallback, in_frames)                                       \
    {sizeof(type) * (width), (const type[width]){fallback}},
static const struct {
    size_t size;
    const void *fallback;
} field_rows[] = {PT_PARTICLE_FIELDS(FIELD_ROW)};

size_t pt_field_size(pt_particle_field field) {
    return field_rows[field].size;
}

void pt_fill_with_default(pt_particle_field field, void *values, size_t count) {
    const size_t size = pt_field_size(field);
    const size_t bytes = count * size;
    if (count > 0)
        memcpy(values, field_rows[field].fallback, size);
    for (size_t filled = size; filled < bytes; filled *= 2)
        memcpy((char *)values + filled, values, filled < bytes - filled ? filled : bytes - filled);
}

bool pt_is_default(pt_particle_field field, const void *value) {
    return memcmp(value, field_rows[field].fallback, pt_field_size(field)) == 0;
}

bool pt_set_field(pt_fields *fields, size_t count, pt_particle_field field, size_t i, const void *value) {
    const size_t size = pt_field_size(field);
    if (fields->at[field] == NULL) {
        if (pt_is_default(field, value))
            return true;
        fields->at[field] = malloc(count * size + 1);
        if (fields->at[field] == NULL)
            return false;
        pt_fill_with_default(field, fields->at[field], count);
    }
    memcpy((char *)fields->at[field] + i * size, value, size);
    return true;
}

bool pt_set_origin(pt_state *state, size_t first, size_t capacity, pt_origin origin) {
    pt_fields *fields = &state->fields;
    bool done = true;
    for (size_t i = first; done && i < state->particle_count; i++)
        done = pt_set_field(fields, capacity, PT_GROUP, i, &origin.group) &&
               (origin.birth_time == 0 ||
                pt_set_field(fields, capacity, PT_BIRTH_TIME, i, &origin.birth_time)) &&
               (origin.temperature == 0 ||
                pt_set_field(fields, capacity, PT_TEMPERATURE, i, &origin.temperature));
    return done;
}

uint32_t pt_find_particle(const pt_state *state, uint32_t id) {
    const uint32_t unless_gaps = state->particle_count > 0 ? id - state->particles[0].id : 0;
    if (unless_gaps < state->particle_count && state->particles[unless_gaps].id == id)
        return unless_gaps;
    size_t low = 0;
    size_t high = state->particle_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (state->particles[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < state->particle_count && state->particles[low].id == id ? (uint32_t)low : PT_NONE;
}

/* A radix sort, which is several times as quick as qsort. */
bool pt_sort_by_high_word(uint64_t *keys, size_t count) {
    uint64_t *spare = malloc((count + 1) * sizeof *spare);
    if (spare == NULL)
        return false;
    uint64_t *from = keys;
    uint64_t *to = spare;
    for (int shift = 32; shift < 64; shift += 8) {
        size_t start[257] = {0};
        for (size_t i = 0; i < count; i++)
            start[(from[i] >> shift & 0xFFU) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            start[digit] += start[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[start[from[i] >> shift & 0xFFU]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    free(spare);
    return true;
}

static bool rank_by_sorting(const pt_arrays *host, uint32_t *ranks) {
    uint64_t *keys = malloc(((size_t)host->count + 1) * sizeof *keys);
    uint32_t living = 0;
    for (uint32_t i = 0; keys != NULL && i < host->count; i++)
        if (ranks[i] != PT_NONE)
            keys[living++] = (uint64_t)ranks[i] << 32 | i;
    const bool done = keys != NULL && pt_sort_by_high_word(keys, living);
    for (uint32_t k = 0; done && k < living; k++)
        ranks[(uint32_t)keys[k]] = k;
    free(keys);
    return done;
}

/* Ids are distinct and mostly dense, so a rank is the number of bits before its own in a bitmap of the ids.
 * That stays in the cache, where the passes of a sort do not. */
bool pt_rank_by_id(const pt_arrays *host, uint32_t *ranks) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < host->count; i++) {
        const uint32_t id = host->identity[i].id;
        ranks[i] = pt_listed_id(host, i);
        highest = id > highest && id < PT_MEMBER_ID ? id : highest;
    }
    const uint32_t word_count = highest / 32 + 1;
    if (word_count > host->count)
        return rank_by_sorting(host, ranks);
    struct {
        uint32_t bits, before;
    } *words = calloc(word_count, sizeof *words);
    if (words == NULL)
        return false;
    for (uint32_t i = 0; i < host->count; i++)
        if (ranks[i] != PT_NONE)
            words[ranks[i] / 32].bits |= 1U << ranks[i] % 32;
    for (uint32_t k = 1; k < word_count; k++)
        words[k].before = words[k - 1].before + (uint32_t)__builtin_popcount(words[k - 1].bits);
    for (uint32_t i = 0; i < host->count; i++)
        if (ranks[i] != PT_NONE)
            ranks[i] = words[ranks[i] / 32].before +
                       (uint32_t)__builtin_popcount(words[ranks[i] / 32].bits & ((1U << ranks[i] % 32) - 1));
    free(words);
    return true;
}
