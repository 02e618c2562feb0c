/* A shape's `file`: a CSV with a row for each sphere. */
#include "sim/scene/number_table.h"
#include "sim/scene/particle_shapes.h"

#define MOST_BYTES ((size_t)16 << 20)

static bool take_sphere(void *context, const double *values, pt_where where, pt_error *error) {
    (void)error;
    pt_given_spheres *given = context;
    given->places[given->cluster.count] = where;
    given->cluster.spheres[given->cluster.count++] =
        (pt_shape_sphere){.centre = {values[0], values[1], values[2]}, .radius = values[3]};
    return true;
}

static size_t size_limit(pt_bytes start) {
    (void)start;
    return MOST_BYTES;
}

bool pt_read_sphere_file(pt_scene *scene, pt_particle_shape *shape, pt_given_spheres *given,
                         pt_error *error) {
    const pt_number_column columns[] = {
        {PT_LENGTH, PT_ANY_VALUE, .names = {"x"}},
        {PT_LENGTH, PT_ANY_VALUE, .names = {"y"}},
        {PT_LENGTH, PT_ANY_VALUE, .names = {"z"}},
        {PT_LENGTH, PT_RADII, .names = {"radius", "r"}, .doubled = {"diameter", "d"}}};
    pt_number_table table = {.columns = columns,
                             .column_count = PT_COUNT_OF(columns),
                             .scale = NAN,
                             .most_rows = PT_MAX_SHAPE_SPHERES,
                             .size_limit = size_limit,
                             .headings = "x, y, z and radius or diameter",
                             .noun = "sphere",
                             .unit_advice = ", or give the shape a 'scale'",
                             .take_row = take_sphere,
                             .context = given};
    return pt_read_number(pt_child(shape->node, "scale"), PT_LENGTHS, &table.scale, error) &&
           pt_read_number_table(scene, pt_child(shape->node, "file"), &table, &shape->path, error);
}
