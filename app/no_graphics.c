/* Stands in for the viewer and pictures in a build without graphics. */
#include "app/app.h"
#include "app/pictures.h"

#define NO_GRAPHICS "this program was built without graphics (PARTICLES_GRAPHICS=OFF)"

const bool built_with_graphics = false;

int watch_command(const options *given) {
    if (!check_shown(given, false))
        return EXIT_BAD_INPUT;
    complain("cannot open a window, because " NO_GRAPHICS ". Run it headless:");
    suggest_headless_run(given);
    return EXIT_BAD_INPUT;
}

int view_command(const options *given) {
    if (!check_shown(given, true))
        return EXIT_BAD_INPUT;
    complain("cannot replay %s, because " NO_GRAPHICS ". Open the folder's frames.pvd in ParaView",
             given->operands[0]);
    return EXIT_BAD_INPUT;
}

static pt_status refuse_pictures(pt_error *error) {
    *error = (pt_error){PT_BAD_INPUT, "cannot draw pictures, because " NO_GRAPHICS
                                      ". A full build can export a snapshot as a .png, or replay vtp frames"};
    return PT_BAD_INPUT;
}

pt_status open_pictures(const options *given, pt_size default_size, pt_sim *sim, pictures *opened,
                        pt_error *error) {
    (void)given, (void)default_size, (void)sim;
    *opened = (pictures){0};
    return refuse_pictures(error);
}

void close_pictures(pictures *opened) {
    (void)opened;
}

pt_status write_picture(void *context, pt_sim *sim, const char *path, pt_error *error) {
    (void)context, (void)sim, (void)path;
    return refuse_pictures(error);
}

pt_status pt_save_picture(const pt_painter *painter, const char *path, pt_error *error) {
    (void)painter, (void)path;
    return refuse_pictures(error);
}

pt_status bench_pictures(const options *given, pt_sim *sim, pt_error *error) {
    (void)given, (void)sim;
    return refuse_pictures(error);
}
