#include "render/png.h"

#include "render/errors.h"

#include <png.h>
#include <stdlib.h>

/* A failed write stays on the stream, which is checked at the end. */
static void write_bytes(png_structp writer, png_bytep data, size_t size) {
    fwrite(data, 1, size, png_get_io_ptr(writer));
}

/* The default prints as well. With sizes that are valid, it comes only from a want of memory. */
static void give_up(png_structp writer, png_const_charp message) {
    (void)message;
    png_longjmp(writer, 1);
}

static void encode(png_structp writer, png_infop info, const unsigned char *pixels, pt_size size) {
    /* By this, --force tells a run's pictures from the user's. */
    png_text signature = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Software", .text = "particles"};
    png_set_IHDR(writer, info, (png_uint_32)size.width, (png_uint_32)size.height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(writer, info, &signature, 1);
    png_set_compression_level(writer, 3); /* higher levels take longer than drawing and gain little */
    png_set_filter(writer, 0, PNG_FILTER_SUB);
    png_write_info(writer, info);
    for (int row = size.height - 1; row >= 0; row--)
        png_write_row(writer, pixels + (size_t)3 * (size_t)size.width * (size_t)row);
    png_write_end(writer, NULL);
}

static bool write_to(FILE *stream, const unsigned char *pixels, pt_size size) {
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(writer);
    if (info == NULL) {
        png_destroy_write_struct(&writer, NULL);
        return false;
    }
    if (setjmp(png_jmpbuf(writer)) != 0) {
        png_destroy_write_struct(&writer, &info);
        return false;
    }
    png_set_write_fn(writer, stream, write_bytes, NULL);
    encode(writer, info, pixels, size);
    png_destroy_write_struct(&writer, &info);
    return true;
}

bool pt_write_png(const unsigned char *pixels, pt_size size, const char *path, pt_error *error) {
    char *file = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&file, &bytes);
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    const bool encoded = write_to(stream, pixels, size) && !ferror(stream);
    const bool done = ((fclose(stream) == 0 && encoded && file != NULL) || PT_NO_MEMORY(error)) &&
                      pt_save_bytes(file, bytes, path, error) == PT_OK;
    free(file);
    return done;
}
