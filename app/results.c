#include "app/results.h"

#include <math.h>

static void print_result(const pt_result *result) {
    printf("%s: ", result->name);
    if (result->is_too_early)
        printf("none, as the run ended too soon; it needs a --time above %.9g\n", result->seconds_needed);
    else if (result->why_void != NULL)
        printf("none, as %s\n", result->why_void);
    else if (isnan(result->value))
        puts("none, as stats.csv has nan for it, or a divisor of 0");
    else
        printf("%.5g%s%s\n", result->value, result->unit[0] != '\0' ? " " : "", result->unit);
}

int print_results(const pt_scene *scene, const char *folder) {
    for (size_t k = 0; k < pt_scene_describe(scene)->result_count; k++) {
        pt_result result;
        pt_error error;
        const pt_status status = pt_scene_result(scene, k, folder, &result, &error);
        if (status != PT_OK)
            return exit_status(status, &error);
        print_result(&result);
    }
    return 0;
}
