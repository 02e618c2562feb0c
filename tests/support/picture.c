#include "tests/support/picture.h"

pt_camera camera_at(const double eye[3], const double target[3], double focal, uint32_t width,
                    uint32_t height) {
    const double distance = distance_between(eye, target);
    const double ahead[3] = {(target[0] - eye[0]) / distance, (target[1] - eye[1]) / distance,
                             (target[2] - eye[2]) / distance};
    const double level = hypot(ahead[0], ahead[1]);
    const double right[3] = {ahead[1] / level, -ahead[0] / level, 0};
    const double up[3] = {right[1] * ahead[2], -right[0] * ahead[2], level};
    pt_camera camera = {.focal = (float)focal, .width = width, .height = height};
    for (int axis = 0; axis < 3; axis++) {
        camera.eye[axis] = eye[axis];
        camera.right[axis] = (float)right[axis];
        camera.up[axis] = (float)up[axis];
        camera.forward[axis] = (float)ahead[axis];
    }
    return camera;
}

pt_cast_def cast_def_of(trial run, pt_camera camera) {
    pt_cast_def def = pt_default_cast_def();
    def.camera = camera;
    def.view = pt_scene_view(run.scene);
    return def;
}

static size_t sample_count(picture seen) {
    return (size_t)seen.def.camera.width * seen.def.camera.height;
}

picture cast_picture(trial run, pt_cast_def def) {
    picture seen = {.def = def};
    seen.def.samples = take(sample_count(seen), sizeof(uint64_t));
    MUST(pt_sim_cast, run.sim, &seen.def, &seen.cast);
    assert_true(seen.def.samples[sample_count(seen)] == 0); /* the spare one that `take` adds */
    return seen;
}

size_t hit_count(picture seen) {
    size_t hits = 0;
    for (size_t k = 0; k < sample_count(seen); k++)
        hits += seen.def.samples[k] != NO_HIT;
    return hits;
}

void assert_same_picture(picture actual, picture expected, const char *what) {
    const uint32_t width = expected.def.camera.width;
    for (size_t k = 0; k < sample_count(expected); k++)
        if (actual.def.samples[k] != expected.def.samples[k])
            give_up("%s: sample (%zu, %zu) is %016llx; expected %016llx", what, k % width, k / width,
                    (unsigned long long)actual.def.samples[k], (unsigned long long)expected.def.samples[k]);
    assert_memory_equal(&actual.cast, &expected.cast, sizeof actual.cast);
}

uint64_t sample_at(picture seen, const double point[3]) {
    const pt_camera *camera = &seen.def.camera;
    double right = 0;
    double up = 0;
    double depth = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = point[axis] - camera->eye[axis];
        right += offset * camera->right[axis];
        up += offset * camera->up[axis];
        depth += offset * camera->forward[axis];
    }
    const double x = camera->width / 2.0 + camera->focal * right / depth;
    const double y = camera->height / 2.0 + camera->focal * up / depth;
    if (!(depth > 0 && x >= 0 && x < camera->width && y >= 0 && y < camera->height))
        give_up("(%g, %g, %g) is not in the picture", point[0], point[1], point[2]);
    return seen.def.samples[(size_t)y * camera->width + (size_t)x];
}

void ray_through(const pt_camera *camera, double x, double y, double ray[3]) {
    const double right = (x - camera->width / 2.0) / camera->focal;
    const double up = (y - camera->height / 2.0) / camera->focal;
    for (int axis = 0; axis < 3; axis++)
        ray[axis] = camera->forward[axis] + right * camera->right[axis] + up * camera->up[axis];
}

double depth_of(uint64_t sample) {
    const uint32_t bits = (uint32_t)(sample >> 32);
    float depth = 0;
    memcpy(&depth, &bits, sizeof depth);
    return sample == NO_HIT ? INFINITY : depth;
}

double miss_of(uint64_t sample, int up) {
    return (double)(sample >> (10 * up) & 1023) / 511.5 - 1;
}

unsigned shade_of(uint64_t sample) {
    return (unsigned)(sample >> 20 & 255);
}

unsigned mark_of(uint64_t sample) {
    return (unsigned)(sample >> 28 & 7);
}

bool is_chosen(uint64_t sample) {
    return (sample >> 31 & 1) != 0;
}
