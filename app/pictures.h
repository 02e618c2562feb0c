/* Pictures with no window, as the options ask for them. */
#ifndef APP_PICTURES_H
#define APP_PICTURES_H

#include "app/options.h"
#include "render/painter.h"

typedef struct pictures {
    pt_offscreen offscreen;
    pt_painter *painter;
    pt_shot shot;
} pictures;

extern const bool built_with_graphics;

/* False, with the error filled, if --map asks for what the scene does not have. */
bool check_map_option(const options *given, const pt_scene *scene, pt_error *error);

/* A range stays with the quantity that it was given for, which is that of `first`. */
void choose_map(pt_view *view, pt_map_quantity quantity, const pt_view *first);

/* The scene's view, with --color and --map. */
pt_view chosen_view(const options *given, const pt_scene *scene);

/* Whether the samples go through the host. If so it says why, unless told to be quiet. */
bool note_host_copy(const options *given, const pt_painter *painter);

/* Draws the first picture, so that what cannot work fails here. Close them even then. */
pt_status open_pictures(const options *given, pt_size default_size, pt_sim *sim, pictures *opened,
                        pt_error *error);
void close_pictures(pictures *opened);

/* Suits pt_recorder_def, with the pictures as its context. */
pt_status write_picture(void *context, pt_sim *sim, const char *path, pt_error *error);

#define DEFAULT_PICTURE_SIZE ((pt_size){1280, 720})

#endif
