#include "app/app.h"

int compare_command(const options *given) {
    pt_error error;
    pt_scene *scenes[2] = {NULL, NULL};
    pt_comparison result = {0};
    pt_status status = PT_OK;
    for (int k = 0; k < 2 && status == PT_OK; k++) {
        pt_scene_def def = pt_default_scene_def();
        def.source = given->operands[k];
        status = pt_scene_load(&def, &scenes[k], &error);
    }
    if (status == PT_OK)
        status = pt_compare(scenes[0], scenes[1], given->tolerance, &result, &error);
    pt_scene_free(scenes[0]);
    pt_scene_free(scenes[1]);
    if (status != PT_OK)
        return exit_status(status, &error);
    if (!given->quiet || !result.same)
        printf("%s: %s\n",
               !result.same           ? "Different"
               : given->tolerance < 0 ? "Identical"
                                      : "Within tolerance",
               result.report);
    return result.same ? 0 : EXIT_DIFFERENT;
}
