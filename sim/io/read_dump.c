/* Finds the last whole frame of a text dump. It searches from the end, so the other frames cost nothing. */
#include "sim/base/pages.h"
#include "sim/io/dump_frame.h"
#include "sim/io/readers.h"

#include <errno.h>
#include <stdlib.h>

#define BLOCK_BYTES 65536
#define LONGEST_HEADING 64
#define MOST_COUNTED_BYTES (16 << 20) /* above a frame, to number its lines as the file's */
#define BEFORE_COLON (sizeof "ITEM" - 1)

typedef struct extent {
    off_t start, end;
} extent;

/* A frame may start within a line, where a run has added to a dump that was cut off. */
static const char *find_item(const char *text, const char *name) {
    for (const char *colon = strchr(text, ':'); colon != NULL; colon = strchr(colon + 1, ':'))
        if ((size_t)(colon - text) >= BEFORE_COLON && pt_after_item(colon - BEFORE_COLON, name) != NULL)
            return colon - BEFORE_COLON;
    return NULL;
}

/* A title may well have the words of one item, but hardly those of two. */
bool pt_is_dump(const char *start) {
    const int items = (find_item(start, "TIMESTEP") != NULL) + (find_item(start, "NUMBER OF") != NULL) +
                      (find_item(start, "ATOMS") != NULL);
    return items >= 2 || pt_after_item(start, "ATOMS") != NULL;
}

/* `text` gets a closing NUL. */
static bool read_part(const pt_lammps_file *file, FILE *stream, extent part, char *text) {
    const size_t size = (size_t)(part.end - part.start);
    text[size] = '\0';
    return (fseeko(stream, part.start, SEEK_SET) == 0 && fread(text, 1, size, stream) == size) ||
           PT_REFUSE_AT(file->error, ((pt_where){file->where.source, 0}), "cannot be read: %s",
                        feof(stream) ? "it has become shorter" : strerror(errno));
}

/* Sets the start of the frame that has this end, or -1 if there is none. */
static bool find_frame(const pt_lammps_file *file, FILE *stream, extent *frame) {
    char block[BLOCK_BYTES + 1];
    frame->start = -1;
    for (extent part = {frame->end, frame->end}; part.start > 0 && frame->start < 0;
         part.end = part.start + LONGEST_HEADING) {
        part.start = part.end > BLOCK_BYTES ? part.end - BLOCK_BYTES : 0;
        if (!read_part(file, stream, part, block))
            return false;
        /* A crash may have left NULs. */
        for (const char *text = block; text < block + (part.end - part.start); text += strlen(text) + 1)
            for (const char *at = text; (at = find_item(at, "TIMESTEP")) != NULL; at += BEFORE_COLON)
                frame->start = part.start + (at - block);
    }
    return true;
}

static bool count_lines_above(pt_lammps_file *file, FILE *stream, off_t end) {
    char block[BLOCK_BYTES + 1];
    size_t feeds = 0;
    size_t returns = 0;
    for (extent part = {0, 0}; part.start < end; part.start = part.end) {
        part.end = end - part.start > BLOCK_BYTES ? part.start + BLOCK_BYTES : end;
        if (!read_part(file, stream, part, block))
            return false;
        for (off_t k = 0; k < part.end - part.start; k++) {
            feeds += block[k] == '\n';
            returns += block[k] == '\r';
        }
    }
    file->where.line = feeds > returns ? feeds : returns;
    return true;
}

static unsigned long long step_of(const char *frame) {
    return strtoull(frame + strcspn(frame, "\r\n"), NULL, 10);
}

static bool number_lines(pt_lammps_file *file, FILE *stream, off_t start, unsigned long long step) {
    pt_group *group = &file->scene->groups[file->group];
    group->frame_name = NULL;
    if (start <= MOST_COUNTED_BYTES)
        return count_lines_above(file, stream, start);
    group->frame_name = pt_arena_print(&file->scene->arena, "%s (the frame of step %llu)", group->path, step);
    file->where = (pt_where){group->frame_name, 0};
    return group->frame_name != NULL || PT_NO_MEMORY(file->error);
}

typedef struct attempt {
    extent frame;
    unsigned long long step;
    bool is_cut_off;
} attempt;

static bool read_frame(pt_lammps_file *file, FILE *stream, attempt *tried) {
    const size_t size = (size_t)(tried->frame.end - tried->frame.start);
    char *text = pt_could_hold((double)size) ? malloc(size + 1) : NULL;
    if (text == NULL)
        return PT_NO_MEMORY(file->error);
    pt_advise_huge_pages(text, size + 1);
    bool done =
        read_part(file, stream, tried->frame, text) &&
        (strlen(text) == size || PT_REFUSE_AT(file->error, ((pt_where){file->where.source, 0}),
                                              "has a NUL byte, so it is not a text dump, or is damaged"));
    tried->step = done ? step_of(text) : 0;
    done = done && number_lines(file, stream, tried->frame.start, tried->step) &&
           pt_read_dump_frame(file, pt_after_byte_order_mark(text), &tried->is_cut_off);
    free(text);
    return done;
}

/* A run that was killed, or still goes on, leaves its last frame cut off. */
static bool read_last_frame(const pt_lammps_file *opened, FILE *stream) {
    pt_scene *scene = opened->scene;
    const size_t warnings = scene->warning_count;
    pt_lammps_file file = *opened;
    attempt last = {.frame.end = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : 0};
    if (!find_frame(&file, stream, &last.frame))
        return false;
    last.frame.start = last.frame.start < 0 ? 0 : last.frame.start;
    if (read_frame(&file, stream, &last))
        return true;
    attempt before = {.frame.end = last.frame.start};
    if (!last.is_cut_off || !find_frame(opened, stream, &before.frame) || before.frame.start < 0)
        return false;
    file = *opened;
    file.candidates->count = file.first;
    scene->warning_count = warnings;
    if (!read_frame(&file, stream, &before))
        return false;
    pt_warn(scene, pt_child(file.types.group->node, "file"),
            "its last frame is cut off, so the one before is read, of step %llu", before.step);
    return true;
}

bool pt_read_dump(pt_scene *scene, uint32_t group, const char *start, FILE *stream, pt_candidates *candidates,
                  pt_error *error) {
    const char *first_frame = find_item(start, "TIMESTEP");
    char *preamble = strndup(start, first_frame != NULL ? (size_t)(first_frame - start) : 0);
    pt_lammps_file file;
    const bool done = (preamble != NULL || PT_NO_MEMORY(error)) &&
                      pt_open_lammps_file(&file, scene, group, candidates, error) &&
                      pt_read_dump_preamble(&file, preamble) && read_last_frame(&file, stream);
    free(preamble);
    return done;
}
