#include "sim/yaml/values.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LONGEST_NAME 200U
#define DIGITS "0123456789"

typedef struct word_list {
    char storage[2048];
    const char *word[128]; /* far more than any table of keys has */
    size_t count;
} word_list;

static void split_words(word_list *list, const char *first, const char *second) {
    snprintf(list->storage, sizeof list->storage, "%s %s", first, second);
    list->count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(list->storage, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest))
        list->word[list->count++] = word;
}

static unsigned index_of(const word_list *list, const char *word) {
    unsigned index = 0;
    while (index < list->count && strcasecmp(list->word[index], word) != 0)
        index++;
    return index;
}

typedef struct joined_words {
    char text[640];
} joined_words;

static joined_words join(const word_list *list) {
    joined_words all = {""};
    for (size_t k = 0; k < list->count; k++) {
        const char *before = k == 0 ? "" : k + 1 == list->count ? " or " : ", ";
        pt_append(all.text, sizeof all.text, "%s%s", before, list->word[k]);
    }
    return all;
}

static const char *describe(const pt_node *node) {
    static const char *const kinds[] = {"nothing", "a single value", "a list", "keys and values"};
    return kinds[node->kind];
}

const char *pt_nearer(const char *typed, const char *first, const char *second) {
    return pt_edit_distance(typed, second) < pt_edit_distance(typed, first) ? second : first;
}

static bool refuse_unknown_key(const pt_node *node, const word_list *keys, pt_error *error) {
    const char *nearest = keys->word[0];
    for (size_t k = 1; k < keys->count; k++)
        nearest = pt_nearer(node->key, nearest, keys->word[k]);
    double number = 0;
    if (node->kind == PT_NODE_EMPTY && pt_parse_number(node->key, &number))
        return PT_REFUSE(error, node, "unknown key; write numbers with a decimal point, not a comma");
    if (node->kind == PT_NODE_EMPTY && strchr(node->key, ':') != NULL)
        return PT_REFUSE(error, node, "unknown key; put a space after the colon");
    if (pt_edit_distance(node->key, nearest) <= 1 + strlen(node->key) / 3)
        return PT_REFUSE(error, node, "unknown key; did you mean '%s'?", nearest);
    return PT_REFUSE(error, node, "unknown key; expected %s", join(keys).text);
}

bool pt_check_keys(const pt_node *map, const char *required, const char *optional, pt_error *error) {
    word_list keys;
    split_words(&keys, required, optional);
    if (map->kind != PT_NODE_MAP)
        return PT_REFUSE(error, map, "expected keys and values (%s), but found %s", join(&keys).text,
                         describe(map));
    const pt_node *seen[PT_COUNT_OF(keys.word)] = {0};
    for (const pt_node *child = map->first; child != NULL; child = child->next) {
        const size_t index = index_of(&keys, child->key);
        if (index == keys.count)
            return refuse_unknown_key(child, &keys, error);
        if (seen[index] != NULL)
            return PT_REFUSE(error, child, "given twice; the first is %s", pt_format_place(seen[index]).text);
        seen[index] = child;
    }
    split_words(&keys, required, "");
    for (size_t k = 0; k < keys.count; k++)
        if (seen[k] == NULL)
            return PT_REFUSE(error, map, "'%s' is missing", keys.word[k]);
    return true;
}

bool pt_one_key_of(const pt_node *map, const char *keys, unsigned *index, const pt_node **node,
                   pt_error *error) {
    word_list list;
    split_words(&list, keys, "");
    *node = NULL;
    for (unsigned k = 0; k < list.count; k++) {
        const pt_node *child = pt_child(map, list.word[k]);
        if (child == NULL)
            continue;
        if (*node != NULL)
            return PT_REFUSE(error, child, "give either '%s' or '%s', not both", (*node)->key, child->key);
        *node = child;
        *index = k;
    }
    return *node != NULL || PT_REFUSE(error, map, "needs %s", join(&list).text);
}

bool pt_check_list(const pt_node *node, pt_error *error) {
    return node == NULL || node->kind == PT_NODE_EMPTY || node->kind == PT_NODE_LIST ||
           PT_REFUSE(error, node, "expected a list, but found %s", describe(node));
}

/* Text that was copied from a paper may have a typographic minus. */
static bool parse_typed_number(const char *text, double *value) {
    if (pt_parse_number(text, value))
        return true;
    char plain[64];
    size_t length = 0;
    while (*text != '\0' && length + 1 < sizeof plain) {
        const bool is_minus = strncmp(text, "\u2212", 3) == 0 || strncmp(text, "\u2013", 3) == 0;
        plain[length++] = (char)(is_minus ? '-' : *text);
        text += is_minus ? 3 : 1;
    }
    plain[length] = '\0';
    return *text == '\0' && pt_parse_number(plain, value);
}

static bool has_thousands_point(const char *text) {
    const size_t digits = strspn(text, DIGITS);
    return digits <= 3 && text[0] > '0' && strcmp(text + digits, ".000") == 0;
}

static const char *typo_in_number(const char *text) {
    if (strchr(text, ',') != NULL)
        return "; write a decimal point, and no commas";
    char *rest = NULL;
    strtod(text, &rest);
    if (!isdigit((unsigned char)text[strspn(text, "+-.")]) || *rest == '\0')
        return "";
    return "; write one plain number, such as 2500 or 1.5e-3, in SI units and with no unit after it";
}

bool pt_read_number_or(const pt_node *node, const char *word, pt_range range, double *value,
                       pt_error *error) {
    if (node == NULL || (word != NULL && pt_is_word(node, word)))
        return true;
    if (node->kind == PT_NODE_TEXT && parse_typed_number(node->text, value) && pt_in_range(range, *value))
        return !(range.is_whole && node->key != NULL && has_thousands_point(node->text)) ||
               PT_REFUSE(error, node, "'%s' may mean %.0f or %.0f; write one of these", node->text, *value,
                         1000 * *value);
    char expected[256];
    snprintf(expected, sizeof expected, "%s%s%s", word != NULL ? word : "", word != NULL ? " or " : "",
             pt_format_range(range).text);
    if (node->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, node, "expected %s, but found %s", expected, describe(node));
    return PT_REFUSE(error, node, "expected %s, but found '%.80s'%s", expected, node->text,
                     typo_in_number(node->text));
}

bool pt_read_number(const pt_node *node, pt_range range, double *value, pt_error *error) {
    return pt_read_number_or(node, NULL, range, value, error);
}

static const char *typo_in_long_list(const pt_node *list) {
    for (const pt_node *item = list->first; item != NULL; item = item->next)
        if (item->is_after_bare_comma)
            return "; write decimal points, as a comma parts two numbers";
    return "";
}

bool pt_read_numbers(const pt_node *node, size_t count, pt_range range, double *values, pt_error *error) {
    if (node == NULL)
        return true;
    if (node->kind != PT_NODE_LIST)
        return PT_REFUSE(error, node, "expected a list of %zu numbers, but found %s", count, describe(node));
    if (node->count != count)
        return PT_REFUSE(error, node, "expected %zu numbers with commas between, but found %zu%s", count,
                         node->count, node->count > count ? typo_in_long_list(node) : "");
    for (const pt_node *item = node->first; item != NULL; item = item->next)
        if (!pt_read_number(item, range, values++, error))
            return false;
    return true;
}

bool pt_read_flag(const pt_node *node, bool *value, pt_error *error) {
    return node == NULL || (node->text != NULL && pt_parse_flag(node->text, value)) ||
           PT_REFUSE(error, node, "expected true or false");
}

bool pt_read_choice(const pt_node *node, const char *choices, unsigned *index, pt_error *error) {
    if (node == NULL)
        return true;
    word_list list;
    split_words(&list, choices, "");
    if (node->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, node, "expected %s, but found %s", join(&list).text, describe(node));
    *index = index_of(&list, node->text);
    return *index < list.count ||
           PT_REFUSE(error, node, "expected %s, but found '%.80s'", join(&list).text, node->text);
}

/* A snapshot's scene must read back, and a name from an override has not been through YAML. */
bool pt_check_name(const pt_node *node, const char *name, pt_error *error) {
    return (name != NULL && name[0] != '\0' && strlen(name) <= LONGEST_NAME && pt_is_yaml_line(name)) ||
           PT_REFUSE(error, node, "a name is one line of text, of 1 to %u bytes in UTF-8", LONGEST_NAME);
}

bool pt_read_vector(const pt_node *map, const char *key, double vector[3], pt_error *error) {
    return pt_read_numbers(pt_child(map, key), 3, PT_ANY_VALUE, vector, error);
}

bool pt_read_times(const pt_node *map, double *from, double *until, pt_error *error) {
    *from = 0;
    *until = INFINITY;
    return pt_read_number(pt_child(map, "from"), PT_NOT_NEGATIVE, from, error) &&
           pt_read_number(pt_child(map, "until"), PT_NOT_NEGATIVE, until, error) &&
           (*until >= *from ||
            PT_REFUSE(error, pt_child(map, "until"), "is before 'from', which is %g s", *from));
}

bool pt_is_word(const pt_node *node, const char *word) {
    return node != NULL && node->kind == PT_NODE_TEXT && strcasecmp(node->text, word) == 0;
}
