#include "sim/scene/paths.h"

#include "sim/base/pages.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void decode_url(char *text) {
    const char *from = text + strlen(PT_URL);
    while (*from != '\0') {
        const bool is_code =
            from[0] == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]);
        *text++ = (char)(is_code ? strtol((char[]){from[1], from[2], '\0'}, NULL, 16) : *from);
        from += is_code ? 3 : 1;
    }
    *text = '\0';
}

const char *pt_path_of(pt_scene *scene, const pt_node *file) {
    char *given = pt_arena_print(&scene->arena, "%s", file->text);
    if (given == NULL)
        return NULL;
    if (strncmp(given, PT_URL, strlen(PT_URL)) == 0)
        decode_url(given);
    const char *folder = given[0] == '/' ? "" : scene->folder;
    char *path = pt_arena_print(&scene->arena, "%s%s", folder, given);
    /* Backslashes separate folders, as on Windows, unless a file has them in its name. */
    if (path != NULL && strchr(given, '\\') != NULL && access(path, F_OK) != 0)
        for (char *at = path + strlen(folder); (at = strchr(at, '\\')) != NULL;)
            *at = '/';
    return path;
}

static const char *typo_in_path(const char *text) {
    if (isalpha((unsigned char)text[0]) && text[1] == ':')
        return "; that is a Windows drive, so give the path from the scene file's folder";
    if (text[0] == '~')
        return "; a scene does not expand '~', so give the whole path";
    if (!pt_is_yaml_line(text))
        return "; a backslash in double quotes starts an escape, so write the path with '/'";
    return "";
}

bool pt_read_named_file(const pt_node *file, const char *path, pt_size_limit *limit, pt_bytes *bytes,
                        pt_error *error) {
    const size_t size = pt_file_size(path);
    if (size <= limit((pt_bytes){0}) && !pt_could_hold((double)size))
        return PT_NO_MEMORY(error);
    if (pt_read_file_within(path, limit, bytes))
        return true;
    const int cause = errno;
    return cause == ENOMEM
               ? PT_NO_MEMORY(error)
               : PT_REFUSE(error, file, "cannot read %s: %s%s", path, pt_why_unread(cause, *bytes).text,
                           cause == ENOENT ? typo_in_path(file->text) : "");
}
