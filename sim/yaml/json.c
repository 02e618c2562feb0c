/* Writing a tree as JSON. */
#include "sim/yaml/tree.h"

#include <string.h>

static void write_string(const char *text, FILE *stream) {
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++)
        fprintf(stream, *at < ' ' ? "\\u%04x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fputc('"', stream);
}

static void write_scalar(const pt_node *node, FILE *stream) {
    const char *text = node->text;
    double number = 0;
    if (node->kind == PT_NODE_EMPTY)
        fputs("null", stream);
    else if (pt_parse_number(text, &number))
        fputs(pt_format_number(number).text, stream);
    else if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        fputs(text, stream);
    else
        write_string(text, stream);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
void pt_write_json(const pt_node *node, FILE *stream) {
    const bool is_map = node->kind == PT_NODE_MAP;
    if (!is_map && node->kind != PT_NODE_LIST) {
        write_scalar(node, stream);
        return;
    }
    fputc(is_map ? '{' : '[', stream);
    for (const pt_node *child = node->first; child != NULL; child = child->next) {
        if (is_map) {
            write_string(child->key, stream);
            fputs(": ", stream);
        }
        pt_write_json(child, stream);
        fputs(child->next != NULL ? ", " : "", stream);
    }
    fputc(is_map ? '}' : ']', stream);
}
