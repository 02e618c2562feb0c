#include "tests/random/draft.h"

double grain_mass(const draft *scene) {
    return scene->density * 4 / 3 * M_PI * scene->radius * scene->radius * scene->radius;
}

double while_of(const draft *scene) {
    return 6 * scene->radius / scene->speed;
}

void put_number(draft *scene, const char *key, double low, double high) {
    fprintf(scene->yaml, "%s: %.4g, ", key, between(scene->luck, low, high));
}

void put_vector(draft *scene, const char *key, double low, double high) {
    fprintf(scene->yaml, "%s: [", key);
    for (int axis = 0; axis < 3; axis++)
        fprintf(scene->yaml, "%.4g%s", between(scene->luck, low, high), axis < 2 ? ", " : "], ");
}

void put_place(draft *scene, const char *key, double low, double high) {
    put_vector(scene, key, low * scene->side, high * scene->side);
}

void put_length(draft *scene, const char *key, double low, double high) {
    put_number(scene, key, low * scene->side, high * scene->side);
}

void put_end(draft *scene) {
    fputs("}, ", scene->yaml);
}

void end_entry(draft *scene) {
    fputs("}\n", scene->yaml);
}
