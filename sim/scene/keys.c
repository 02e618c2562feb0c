#include "sim/scene/keys.h"

#include "kernels/physics/placement.h"

pt_short_text pt_key_names(const pt_key *keys, bool optional) {
    pt_short_text names = {""};
    for (; keys->name != NULL; keys++)
        if (keys->is_optional == optional)
            pt_append(names.text, sizeof names.text, " %s", keys->name);
    return names;
}

static bool read_radii(const pt_node *node, double radii[2], pt_error *error) {
    if (node->kind != PT_NODE_LIST)
        return pt_read_number(node, PT_LENGTHS, &radii[0], error) &&
               pt_read_number(node, PT_LENGTHS, &radii[1], error);
    return pt_read_numbers(node, 2, (pt_range){.low = 0, .high = PT_LENGTHS.high}, radii, error) &&
           (radii[0] + radii[1] > 0 || PT_REFUSE(error, node, "must be above 0 at one end"));
}

static bool check_corners(const pt_node *node, const double min[3], const double max[3], pt_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (min[axis] >= max[axis])
            return PT_REFUSE(error, node, "must be above min on every axis, but %c runs from %g to %g",
                             "xyz"[axis], min[axis], max[axis]);
    return true;
}

static double *values_of(const pt_key *key, void *in) {
    return (double *)((char *)in + key->offset);
}

bool pt_read_key(const pt_node *map, const pt_key *key, void *into, pt_error *error) {
    const pt_node *node = pt_child(map, key->name);
    double *values = values_of(key, into);
    if (node == NULL)
        return true;
    switch (key->type) {
    case PT_KEY_NUMBER:
        return pt_read_number(node, PT_ANY_VALUE, values, error);
    case PT_KEY_NOT_NEGATIVE:
        return pt_read_number(node, PT_NOT_NEGATIVE, values, error);
    case PT_KEY_LENGTH:
        return pt_read_number(node, PT_LENGTHS, values, error);
    case PT_KEY_RADII:
        return read_radii(node, values, error);
    case PT_KEY_VECTOR:
        return pt_read_vector(map, key->name, values, error);
    case PT_KEY_DIRECTION:
        return pt_read_vector(map, key->name, values, error) &&
               (pt_dot3(values, values) >= 1e-200 || PT_REFUSE(error, node, "must not be zero"));
    case PT_KEY_MAX:
        return pt_read_vector(map, key->name, values, error) &&
               check_corners(node, values_of(key - 1, into), values, error);
    case PT_KEY_END: {
        const double *start = values_of(key - 1, into);
        return pt_read_vector(map, key->name, values, error) &&
               (values[0] != start[0] || values[1] != start[1] || values[2] != start[2] ||
                PT_REFUSE(error, node, "must differ from '%s'", key[-1].name));
    }
    case PT_KEY_QUATERNION:
        return pt_read_numbers(node, 4, PT_ANY_VALUE, values, error) &&
               (pt_is_turn(values) || PT_REFUSE(error, node, "must be a quaternion of length 1"));
    case PT_KEY_MAP:
        return pt_check_keys(node, pt_key_names(key->keys, false).text, pt_key_names(key->keys, true).text,
                             error) &&
               pt_read_keys(node, key->keys, into, error);
    case PT_KEY_INTERVAL:
        return pt_read_numbers(node, 2, PT_ANY_VALUE, values, error) &&
               (values[0] <= values[1] || PT_REFUSE(error, node, "must give the lower first"));
    case PT_KEY_TIMED_NUMBER:
    case PT_KEY_TIMED_AMOUNT:
    case PT_KEY_TIMED_VECTOR:
    case PT_KEY_PATH:
        break;
    }
    return true;
}

bool pt_read_keys(const pt_node *map, const pt_key *keys, void *into, pt_error *error) {
    for (; keys->name != NULL; keys++)
        if (!pt_read_key(map, keys, into, error))
            return false;
    return true;
}

bool pt_read_one_key(const pt_node *map, const pt_key *keys, void *into, unsigned *row, pt_error *error) {
    const pt_node *node = NULL;
    return pt_one_key_of(map, pt_key_names(keys, false).text, row, &node, error) &&
           pt_read_key(map, &keys[*row], into, error);
}

static bool is_left_out(const pt_key *key, const void *from) {
    return key->is_optional && key->type == PT_KEY_LENGTH &&
           *(const double *)((const char *)from + key->offset) == 0;
}

void pt_put_key(FILE *stream, const char *before, const pt_key *key, const void *from) {
    const void *value = (const char *)from + key->offset;
    fprintf(stream, "%s%s: ", before, key->name);
    switch (key->type) {
    case PT_KEY_NUMBER:
    case PT_KEY_NOT_NEGATIVE:
    case PT_KEY_LENGTH:
        pt_put_number(stream, "", *(const double *)value);
        break;
    case PT_KEY_RADII:
    case PT_KEY_VECTOR:
    case PT_KEY_DIRECTION:
    case PT_KEY_MAX:
    case PT_KEY_END:
    case PT_KEY_QUATERNION:
    case PT_KEY_INTERVAL:
        pt_put_numbers(stream, "", value,
                       key->type == PT_KEY_RADII || key->type == PT_KEY_INTERVAL ? 2
                       : key->type == PT_KEY_QUATERNION                          ? 4
                                                                                 : 3);
        break;
    case PT_KEY_TIMED_NUMBER:
    case PT_KEY_TIMED_AMOUNT:
    case PT_KEY_TIMED_VECTOR:
        pt_put_timed(stream, "", value, pt_timed_width(key));
        break;
    case PT_KEY_PATH:
        pt_put_path(stream, "", *(const char *const *)value);
        break;
    case PT_KEY_MAP:
        for (const pt_key *inner = key->keys; inner->name != NULL; inner++)
            if (!is_left_out(inner, from))
                pt_put_key(stream, inner == key->keys ? "{" : ", ", inner, from);
        fputc('}', stream);
    }
}

/* Always quoted, so that a name such as `null` or `a: b` stays a name. */
void pt_put_text(FILE *stream, const char *before, const char *text) {
    fprintf(stream, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++)
        fprintf(stream, *at < ' ' ? "\\x%02x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fputc('"', stream);
}

void pt_put_path(FILE *stream, const char *before, const char *path) {
    if (pt_is_yaml_line(path)) {
        pt_put_text(stream, before, path);
        return;
    }
    fprintf(stream, "%s\"" PT_URL, before);
    for (const unsigned char *at = (const unsigned char *)path; *at != '\0'; at++)
        fprintf(stream, *at < ' ' || *at > '~' || strchr("%\"\\", *at) != NULL ? "%%%02X" : "%c", *at);
    fputc('"', stream);
}

void pt_put_number(FILE *stream, const char *before, double value) {
    fprintf(stream, "%s%s", before, pt_format_number(value).text);
}

void pt_put_numbers(FILE *stream, const char *before, const double *values, size_t count) {
    fprintf(stream, "%s[", before);
    for (size_t k = 0; k < count; k++)
        pt_put_number(stream, k > 0 ? ", " : "", values[k]);
    fputc(']', stream);
}

static void put_value(FILE *stream, const char *before, const double value[3], size_t width) {
    if (width == 1)
        pt_put_number(stream, before, value[0]);
    else
        pt_put_numbers(stream, before, value, width);
}

void pt_put_timed(FILE *stream, const char *before, const pt_timed *timed, size_t width) {
    fputs(before, stream);
    if (timed->row_count == 0)
        put_value(stream, "", timed->value, width);
    for (size_t k = 0; k < timed->row_count; k++) {
        pt_put_number(stream, k == 0 ? "[[" : ", [", timed->rows[k].time);
        put_value(stream, ", ", timed->rows[k].value, width);
        fputs(k + 1 == timed->row_count ? "]]" : "]", stream);
    }
}

void pt_put_times(FILE *stream, const char *before, double from, double until) {
    if (from > 0)
        fprintf(stream, "%sfrom: %s", before, pt_format_number(from).text);
    if (isfinite(until))
        fprintf(stream, "%suntil: %s", before, pt_format_number(until).text);
}
