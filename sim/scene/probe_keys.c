/* The keys of a probe, read and written back. */
#include "sim/scene/probes.h"

static bool read_mixing(pt_scene *scene, const pt_node *map, pt_zone *probe, pt_error *error) {
    return map == NULL || (pt_check_keys(map, "of cell", "", error) &&
                           pt_read_kind(scene, pt_child(map, "of"), &probe->mixed, error) &&
                           pt_read_cell_size(pt_child(map, "cell"), probe->cell, error));
}

static bool read_slope(const pt_node *node, pt_zone *probe, pt_error *error) {
    unsigned choice = 0;
    if (node == NULL)
        return true;
    if (!pt_read_choice(node, "heap plane", &choice, error))
        return false;
    probe->slope = choice == 0 ? PT_HEAP_SLOPE : PT_PLANE_SLOPE;
    return true;
}

bool pt_read_probe(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_zone *probe = &scene->probes[scene->probe_count];
    return pt_check_keys(entry, "name", "region material group stress mixing slope", error) &&
           pt_read_zone(scene, entry, false, probe, error) &&
           pt_read_flag(pt_child(entry, "stress"), &probe->has_stress, error) &&
           read_mixing(scene, pt_child(entry, "mixing"), probe, error) &&
           read_slope(pt_child(entry, "slope"), probe, error);
}

void pt_put_probe(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *probe) {
    if (probe->has_stress)
        fprintf(stream, "%sstress: true", before);
    if (pt_has_mixing(probe)) {
        fputs(before, stream);
        pt_put_text(stream, "mixing: {of: ", pt_kind_name(scene, probe->mixed));
        pt_put_numbers(stream, ", cell: ", probe->cell, 3);
        fputc('}', stream);
    }
    if (probe->slope != PT_NO_SLOPE)
        fprintf(stream, "%sslope: %s", before, probe->slope == PT_HEAP_SLOPE ? "heap" : "plane");
}
