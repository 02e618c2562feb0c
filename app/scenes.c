#include "app/app.h"

#include <string.h>

static void list_scenes(FILE *stream) {
    for (size_t k = 0; pt_builtin_at(k) != NULL; k++) {
        const char *summary = pt_builtin_at(k)->yaml + strlen("# ");
        fprintf(stream, "%-12s%.*s\n", pt_builtin_at(k)->name, (int)strcspn(summary, "\n"), summary);
    }
}

int scenes_command(const options *given) {
    if (given->operand_count == 0) {
        list_scenes(stdout);
        return 0;
    }
    const pt_builtin *scene = pt_builtin_named(given->operands[0]);
    if (scene == NULL) {
        complain("there is no built-in scene '%s'. There are:", given->operands[0]);
        list_scenes(stderr);
        return EXIT_BAD_INPUT;
    }
    fputs(scene->yaml, stdout);
    return 0;
}
