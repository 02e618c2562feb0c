/* How large, deep and brief contacts can be, whatever the model. */
#include "sim/scene/laws.h"
#include "sim/scene/shapes.h"

double pt_impact_overlap(const pt_scene *scene, pt_law law, double radius, double energy) {
    const pt_loading loading = scene->model.features.loading;
    if (loading == PT_LINEAR_LOADING)
        return sqrt(2 * energy / law.normal_stiffness);
    return pow(2.5 * energy / (law.normal_stiffness * (loading == PT_HERTZ_LOADING ? sqrt(radius) : 1)), 0.4);
}

double pt_time_scale(const pt_scene *scene, double size_scale) {
    const pt_loading loading = scene->model.features.loading;
    return size_scale * (loading == PT_HERTZ_LOADING
                             ? 1
                             : sqrt(loading == PT_LINEAR_LOADING ? size_scale : sqrt(size_scale)));
}

const char *pt_stiffness_key(const pt_scene *scene) {
    return scene->model.features.loading == PT_HERTZ_LOADING ? "young" : "stiffness";
}

double pt_largest_contact_radius(const pt_wall_def *wall, double radius) {
    return wall->traits->largest_contact_radius != NULL ? wall->traits->largest_contact_radius(wall, radius)
                                                        : 2 * radius;
}
