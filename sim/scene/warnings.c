#include "sim/scene/scene.h"

void pt_keep_warning(pt_scene *scene, const pt_error *note) {
    const char *text = pt_arena_print(&scene->arena, "%s", note->message);
    if (text != NULL && scene->warning_count < PT_MAX_WARNINGS)
        scene->warnings[scene->warning_count++] = text;
}

void pt_warn(pt_scene *scene, const pt_node *node, const char *format, ...) {
    pt_error note;
    char text[sizeof note.message];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    pt_set_node_error(&note, node, "%s", text);
    pt_keep_warning(scene, &note);
}

const char *pt_scene_warning(const pt_scene *scene, size_t index) {
    return index < scene->warning_count ? scene->warnings[index] : NULL;
}
