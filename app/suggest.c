/* A command line to copy, for one that cannot run as it was given. */
#include "app/app.h"
#include "app/pictures.h"

#include <inttypes.h>
#include <string.h>

static void print_word(const char *word) {
    const bool plain =
        word[0] != '\0' &&
        strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=./,") == strlen(word);
    fputs(plain ? " " : " '", stderr);
    for (; *word != '\0'; word++)
        fprintf(stderr, *word == '\'' ? "'\\''" : "%c", *word);
    fputs(plain ? "" : "'", stderr);
}

void suggest_headless_run(const options *given) {
    fputs("  particles", stderr);
    print_word(given->operand_count > 0 ? given->operands[0] : pt_builtin_at(0)->name);
    for (size_t k = 0; k < given->scene.override_count; k++) {
        print_word("--set");
        print_word(given->scene.overrides[k]);
    }
    if (given->scene.count > 0)
        fprintf(stderr, " --count %" PRIu64, given->scene.count);
    if (given->size.width > 0)
        fprintf(stderr, " --size %dx%d", given->size.width, given->size.height);
    if (given->color >= 0)
        fprintf(stderr, " --color %s", pt_field_name((pt_field)given->color));
    if (given->map >= 0)
        fprintf(stderr, " --map %s", map_word(given->map));
    const pt_duration length =
        given->length.given ? given->length : (pt_duration){.in_seconds = true, .amount = 1};
    if (given->output.until != NULL) {
        print_word("--until");
        print_word(given->output.until);
    }
    fprintf(stderr, " --%s %.15g --out", length.in_seconds ? "time" : "steps", length.amount);
    print_word(given->output.folder != NULL ? given->output.folder : "out");
    fputs(built_with_graphics ? " --format vtp,png\n" : "\n", stderr);
}
