#include "sim/record/notices.h"

#include "sim/base/text.h"

#include <inttypes.h>
#include <stdio.h>

#define LONGEST_TEXT 8192 /* with a name of any length */

void pt_say(const pt_run_def *def, pt_notice kind, const char *format, ...) {
    if (def->say == NULL || (def->quiet && kind == PT_NOTICE_PROGRESS))
        return;
    char text[LONGEST_TEXT];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    def->say(def->context, kind, text);
}

bool pt_sim_warning(const pt_sim_info *info, pt_notice kind, char *text, size_t size) {
    if (kind == PT_WARNING_CUT && info->first_cutting_wall != NULL)
        snprintf(text, size,
                 "wall '%s' cuts deep into particle %u at step %" PRIu64
                 ", and throws it aside; slide the wall in with a 'motion'",
                 info->first_cutting_wall, info->first_cut_id, info->first_cut_step);
    else if (kind == PT_WARNING_LOSS && info->first_lost_step > 0)
        snprintf(text, size, "particle %u left the domain at step %" PRIu64 " and was removed",
                 info->first_lost_id, info->first_lost_step);
    else if (kind == PT_WARNING_BLOCKED && info->first_blocked_step > 0)
        snprintf(text, size, "emitter '%s' found no room at step %" PRIu64 " and is behind its rate",
                 info->first_blocked_emitter, info->first_blocked_step);
    else
        return false;
    return true;
}

void pt_warn_of_mishaps(const pt_run_def *def, const pt_sim_info *info, bool are_said[PT_NOTICES]) {
    static const char more_room[] = ". It is blocked, and catches up when it can; a larger region or a "
                                    "higher velocity gives it more room";
    static const char *const endings[] = {[PT_WARNING_CUT] = "",
                                          [PT_WARNING_LOSS] =
                                              "; the column 'lost' of stats.csv counts all that do",
                                          [PT_WARNING_BLOCKED] = more_room};
    char text[LONGEST_TEXT];
    for (pt_notice kind = PT_WARNING_CUT; kind <= PT_WARNING_BLOCKED; kind++) {
        if (are_said[kind] || (def->quiet && kind == PT_WARNING_LOSS) ||
            !pt_sim_warning(info, kind, text, sizeof text))
            continue;
        pt_say(def, kind, "%s%s", text, endings[kind]);
        are_said[kind] = true;
    }
}

void pt_say_losses(const pt_run_def *def, const pt_sim_info *info, bool is_cut_short) {
    const pt_short_text total =
        pt_print("%" PRIu64 " particle%s left the domain", info->lost, info->lost > 1 ? "s" : "");
    pt_short_text first;
    if (def->quiet && pt_sim_warning(info, PT_WARNING_LOSS, first.text, sizeof first.text))
        pt_say(def, PT_WARNING_LOSS, "%s; in all, %s", first.text, total.text);
    if (info->lost > 0 && is_cut_short)
        pt_say(def, PT_NOTICE_PROGRESS, "%s", total.text);
}

static bool warn_of_shortfalls(const pt_run_def *def, pt_sim *sim, pt_error *error) {
    const pt_scene_info *scene = pt_scene_describe(pt_sim_scene(sim));
    pt_stats stats;
    if (pt_sim_stats(sim, &stats, error) != PT_OK)
        return false;
    for (size_t k = 0; k < scene->emitter_count; k++) {
        const pt_emitted *given = &stats.emitters[k];
        if (given->shortfall > 0)
            pt_say(def, PT_WARNING_SHORTFALL,
                   "emitter '%s' is blocked. It has given %" PRIu64
                   " particles, %.4g kg, with a shortfall of %.4g %s",
                   scene->emitter_names[k], given->count, given->mass, given->shortfall,
                   scene->emitters_by_mass[k] ? "kg" : "particles");
    }
    return true;
}

static void warn_if_empty(const pt_run_def *def, const char *kind, const char *name, double seconds) {
    if (seconds == 0)
        pt_say(def, PT_WARNING_EMPTY_MEAN,
               "the %s '%s' covers no time, and holds only zeros: no step lay between its 'from' and 'until'",
               kind, name);
}

static bool warn_of_empty_means(const pt_run_def *def, pt_sim *sim, pt_error *error) {
    const pt_scene_info *scene = pt_scene_describe(pt_sim_scene(sim));
    for (size_t k = 0; k < scene->map_count; k++) {
        pt_wall_map map;
        if (pt_sim_wall_map(sim, k, &map, error) != PT_OK)
            return false;
        warn_if_empty(def, "map of wall", scene->maps[k].name, map.seconds);
    }
    for (size_t k = 0; k < scene->mean_field_count; k++) {
        pt_mean_field field;
        if (pt_sim_mean_field(sim, k, &field, error) != PT_OK)
            return false;
        warn_if_empty(def, "field", scene->mean_fields[k].name, field.seconds);
    }
    return true;
}

bool pt_warn_of_lacks(const pt_run_def *def, pt_sim *sim, pt_error *error) {
    return warn_of_shortfalls(def, sim, error) && warn_of_empty_means(def, sim, error);
}
