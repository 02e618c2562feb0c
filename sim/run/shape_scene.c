/* A scene that shows one shape: its spheres as frozen particles, and its mesh as a wall beside them. */
#include "sim/base/text_stream.h"
#include "sim/scene/particle_shapes.h"

#include <stdlib.h>

#define SPACING 1.15 /* of the two, in widths */

static void write_mesh(const pt_particle_shape *shape, const double shift[3], FILE *stream) {
    const pt_mesh_def *mesh = &shape->mesh;
    double translate[3];
    pt_scale_add3(shift, 1, mesh->translate, translate);
    pt_put_path(stream, "walls: [{mesh: {file: ", shape->path);
    pt_put_number(stream, ", scale: ", mesh->scale);
    pt_put_numbers(stream, ", rotate: {axis: ", mesh->axis, 3);
    pt_put_number(stream, ", degrees: ", mesh->degrees);
    pt_put_numbers(stream, "}, translate: ", translate, 3);
    fputs("}}]\n", stream);
}

static void write_scene(const pt_particle_shape *shape, FILE *stream) {
    pt_bounds bounds = PT_NO_BOUNDS;
    fputs("materials: {shape: {density: 1000, young: 1e7, poisson: 0.3}}\ndt: 1\nparticles:\n", stream);
    for (const pt_shape_sphere *sphere = shape->spheres; sphere < shape->spheres + shape->count; sphere++) {
        pt_put_number(stream, "  - {frozen: true, radius: ", sphere->radius);
        pt_put_numbers(stream, ", positions: [", sphere->centre, 3);
        fputs("]}\n", stream);
        pt_include(&bounds, sphere->centre, sphere->radius);
    }
    if (shape->mesh.facets.count > 0) {
        const pt_bounds *mesh = &shape->mesh_bounds;
        const double shift[3] = {SPACING * (bounds.min[0] - mesh->max[0]), 0, 0};
        write_mesh(shape, shift, stream);
        for (int end = 0; end < 2; end++) {
            double corner[3];
            pt_scale_add3(shift, 1, end == 0 ? mesh->min : mesh->max, corner);
            pt_include(&bounds, corner, 0);
        }
    }
    pt_put_numbers(stream, "domain: {min: ", bounds.min, 3);
    pt_put_numbers(stream, ", max: ", bounds.max, 3);
    fputs("}\nview: {azimuth: -85, elevation: 25, color: radius}\n", stream);
}

pt_status pt_scene_of_shape(const pt_scene *scene, const char *name, pt_scene **shown, pt_error *error) {
    const pt_node option = {PT_NODE_TEXT, .text = name, .where = {"--shape", 0}};
    uint32_t shape = PT_SPHERE;
    *shown = NULL;
    if (!pt_read_shape_name(scene, &option, &shape, error))
        return error->status;
    pt_text_stream yaml;
    if (!pt_open_text_stream(&yaml, error))
        return error->status;
    write_scene(&scene->shapes[shape], yaml.stream);
    const pt_status status = pt_close_text_stream(&yaml, error)
                                 ? pt_scene_load(&(pt_scene_def){name, .yaml = yaml.text.data}, shown, error)
                                 : error->status;
    free(yaml.text.data);
    return status;
}
