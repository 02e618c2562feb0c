/* A run's claim to its folder. Snapshots hold none of it, so it stands in comments atop the scene there. */
#include "sim/record/recording.h"
#include "sim/snapshot/snapshot.h"

#include <inttypes.h>

#define HEADING "# To be resumed only with:\n"
#define ITEM "#   "
#define START ITEM "fingerprint "
#define OLD_START ITEM "start "
#define FORMATS ITEM "--format "

bool pt_make_claim(const pt_recorder_def *def, const pt_scene *scene, const pt_scene *origin, uint64_t step,
                   pt_claim *claim, pt_error *error) {
    *claim = (pt_claim){""};
    if (def->frame_every == 0 || def->stats_every == 0)
        return true;
    uint64_t checksum = 0;
    if (!pt_fingerprint(scene, &origin->state, &origin->ledger, &checksum, error))
        return false;
    char formats[64] = "";
    for (unsigned flag = 1; pt_format_name(flag) != NULL; flag <<= 1)
        if ((def->formats & flag) != 0)
            pt_append(formats, sizeof formats, ",%s", pt_format_name(flag));
    snprintf(claim->text, sizeof claim->text,
             HEADING START "%016" PRIx64 " at step %" PRIu64 "\n" FORMATS "%s\n", checksum, step,
             def->formats != 0 ? formats + 1 : "none");
    if (def->formats != 0)
        pt_append(claim->text, sizeof claim->text, ITEM "--frame-every %" PRIu64 "\n", def->frame_every);
    pt_append(claim->text, sizeof claim->text, ITEM "--stats-every %" PRIu64 "\n", def->stats_every);
    if (def->draw_settings != NULL)
        pt_append(claim->text, sizeof claim->text, ITEM "%.*s\n",
                  (int)fmin(256, (double)strcspn(def->draw_settings, "\r\n")), def->draw_settings);
    return true;
}

pt_claim pt_read_claim(const char *folder) {
    pt_claim claim = {""};
    char line[sizeof claim.text];
    FILE *file = fopen(pt_path_in(folder, PT_SCENE_FILE).text, "rbe");
    if (file == NULL)
        return claim;
    while (fgets(line, sizeof line, file) != NULL && line[0] == '#')
        if (strcmp(line, HEADING) == 0 || (claim.text[0] != '\0' && strncmp(line, ITEM, strlen(ITEM)) == 0))
            pt_append(claim.text, sizeof claim.text, "%s", line);
    fclose(file);
    return claim;
}

static pt_short_text item_at(const char *line) {

    line += strspn(line, ITEM);
    return pt_print("%.*s", (int)strcspn(line, "\n"), line);
}

unsigned pt_claimed_formats(const pt_claim *claim) {
    const char *line = strstr(claim->text, FORMATS);
    unsigned formats = 0;
    for (unsigned flag = 1; pt_format_name(flag) != NULL; flag <<= 1)
        formats |= line == NULL || strstr(item_at(line).text, pt_format_name(flag)) != NULL ? flag : 0;
    return formats;
}

bool pt_is_old_claim(const pt_claim *claim) {
    return strstr(claim->text, HEADING OLD_START) != NULL;
}

bool pt_have_same_start(const pt_claim *a, const pt_claim *b) {
    const size_t at = strlen(HEADING);
    return strncmp(a->text, b->text, at + strcspn(a->text + at, "\n") + 1) == 0;
}

bool pt_check_claim(const pt_claim *own, const pt_claim *found, const char *folder, pt_error *error) {
    size_t line = 0;
    size_t at = 0;
    for (; own->text[at] != '\0' && own->text[at] == found->text[at]; at++)
        line = own->text[at] == '\n' ? at + 1 : line;
    if (own->text[at] == found->text[at])
        return true;
    if (line == 0)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "cannot resume in %s: its " PT_SCENE_FILE
                       " is gone, or has lost the comments that tell which run "
                       "it is. Give its checkpoint as the scene, with another folder",
                       folder);
    if (!pt_have_same_start(own, found))
        return PT_FAIL(
            error, PT_BAD_INPUT,
            "cannot resume in %s: that run began with another scene, or other particles. Repeat its "
            "command, with its files as they were; or choose another folder",
            folder);
    return PT_FAIL(error, PT_BAD_INPUT, "cannot resume in %s: that run has '%s', and this one has '%s'",
                   folder, item_at(found->text + line).text, item_at(own->text + line).text);
}
