#include "sim/scene/sizes.h"

#include "sim/base/numbers.h"

#include <stdlib.h>

#define MOST_ROWS 4096U
#define USUAL_SIGMAS 3
#define FARTHEST_SIGMAS 10      /* a window farther than this from the median is a mistake in the units */
#define LEAST_SIEVE_CLASS 0.05  /* of the mass; a measured curve may have a hundred rows, and thin tails */
#define WIDEST_SIEVE_CLASS 2.51 /* as a ratio of sizes; a usual series steps by 2 or 2.5 */
#define SUM_TOLERANCE 0.011     /* three times 0.33 is near enough to 1 */

static double cube(double x) {
    return x * x * x;
}

static double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

/* ---- Lognormal ---- */

/* In sigmas from the median. */
typedef struct window {
    double low, high, likeliest;
} window;

/* Leaves out the sizes that are e^40 times rarer than the likeliest, which no run would ever draw. */
static window window_of(const pt_sizes *sizes) {
    const double low = pt_log(sizes->smallest / sizes->median) / sizes->sigma;
    const double high = pt_log(sizes->largest / sizes->median) / sizes->sigma;
    const double likeliest = clamp(0, low, high);
    const double limit = sqrt(likeliest * likeliest + 80);
    return (window){fmax(low, -limit), fmin(high, limit), likeliest};
}

static double likelihood(window span, double z) {
    return pt_exp((span.likeliest * span.likeliest - z * z) / 2);
}

/* By rejection. At least one try in 40 succeeds, wherever the window lies. */
static double draw_lognormal(const pt_sizes *sizes, uint64_t key) {
    const window span = window_of(sizes);
    for (uint64_t draw = 0;; draw += 2) {
        const double z = span.low + (span.high - span.low) * pt_uniform(key, draw);
        if (pt_uniform(key, draw + 1) < likelihood(span, z))
            return clamp(sizes->median * pt_exp(sizes->sigma * z), sizes->smallest, sizes->largest);
    }
}

/* By Simpson's rule. */
static double lognormal_mean_cube(const pt_sizes *sizes) {
    const window span = window_of(sizes);
    const int steps = 1000;
    double number = 0;
    double cubes = 0;
    for (int k = 0; k <= steps; k++) {
        const double z = span.low + (span.high - span.low) * k / steps;
        const double weight = (k % steps == 0 ? 1 : 2 + 2 * (k % 2)) * likelihood(span, z);
        number += weight;
        cubes += weight * pt_exp(3 * sizes->sigma * z);
    }
    return cube(sizes->median) * cubes / number;
}

/* ---- Classes ---- */

static double mass_in_class(const pt_sizes *sizes, size_t k) {
    const bool is_cumulative = sizes->kind == PT_SIZES_SIEVE && k > 0;
    return sizes->rows[k].fraction - (is_cumulative ? sizes->rows[k - 1].fraction : 0);
}

/* In units where a particle's mass is its radius cubed. Between two sieves the mass is even in ln r. */
static double number_between(double low, double high, double mass) {
    const double ratio = high / low;
    return ratio > 1 ? mass / cube(high) * (cube(ratio) - 1) / (3 * pt_log(ratio)) : mass / cube(high);
}

static double finest_in_class(const pt_sizes *sizes, size_t k) {
    return sizes->rows[sizes->kind == PT_SIZES_SIEVE && k > 0 ? k - 1 : k].radius;
}

static double number_in_class(const pt_sizes *sizes, size_t k) {
    return number_between(finest_in_class(sizes, k), sizes->rows[k].radius, mass_in_class(sizes, k));
}

static void share_out(pt_sizes *sizes) {
    double so_far = 0;
    for (size_t k = 0; k < sizes->row_count; k++) {
        const double number = number_in_class(sizes, k);
        so_far += number;
        sizes->rows[k].share = number > 0 ? number / so_far : 0;
    }
    sizes->smallest = sizes->rows[0].radius;
    sizes->largest = sizes->rows[sizes->row_count - 1].radius;
}

/* `place` is the share of the class that is finer. */
static double radius_in_class(const pt_sizes *sizes, size_t k, double place) {
    const double high = sizes->rows[k].radius;
    const double low = sizes->rows[k - 1].radius;
    return sizes->kind == PT_SIZES_DISCRETE
               ? high
               : clamp(1 / pt_cube_root((1 - place) / cube(low) + place / cube(high)), low, high);
}

/* Coarse particles are rare and hold much of the mass, so chance would miss their fractions badly. Instead
 * each class, from the coarsest down, takes evenly spaced particles from those that the coarser ones have
 * left. Steps of the golden ratio spread them over its part of a sieve curve. */
static double draw_from_classes(const pt_sizes *sizes, uint64_t key, uint64_t index) {
    for (size_t k = sizes->row_count - 1; k > 0; k--) {
        const double share = sizes->rows[k].share;
        const uint64_t taken = (uint64_t)floor((double)index * share + 0.5);
        if ((uint64_t)floor((double)(index + 1) * share + 0.5) > taken)
            return radius_in_class(sizes, k,
                                   (double)((pt_subkey(key, 2 * k + 1) + taken * 0x9E3779B97F4A7C15U) >> 11) *
                                       0x1p-53);
        index -= taken;
    }
    return sizes->smallest;
}

float pt_radius_exceeded_by(const pt_sizes *sizes, double share) {
    for (size_t k = sizes->row_count - 1; k > 0; k--) {
        const double own = sizes->rows[k].share;
        if (share < own || own == 1)
            return (float)radius_in_class(sizes, k, fmax(0, 1 - share / own));
        share = (share - own) / (1 - own);
    }
    return (float)sizes->smallest;
}

/* Sieves that are far apart are given others between them, or a wide class could lose its coarse end. */
double pt_least_count(const pt_sizes *sizes) {
    double all = 0;
    double rarest = INFINITY;
    double mass = 0;
    double number = 0;
    for (size_t k = sizes->row_count; k-- > 0;) {
        const double high = sizes->rows[k].radius;
        const double span = pt_log(high / finest_in_class(sizes, k));
        const int bands = (int)fmax(1, ceil(span / pt_log(WIDEST_SIEVE_CLASS)));
        all += number_in_class(sizes, k);
        for (int band = 0; band < bands; band++) {
            const double top = high * pt_exp(-span * band / bands);
            number += number_between(top * pt_exp(-span / bands), top, mass_in_class(sizes, k) / bands);
            mass += mass_in_class(sizes, k) / bands;
            if (sizes->kind == PT_SIZES_DISCRETE || mass >= LEAST_SIEVE_CLASS) {
                rarest = fmin(rarest, number);
                mass = number = 0;
            }
        }
    }
    return all / rarest;
}

/* ---- Reading ---- */

/* `radii` is 2 where the sizes are diameters, and otherwise 1. */
static pt_range size_range(double radii) {
    return (pt_range){.low = radii * PT_RADII.low, .high = radii * PT_RADII.high};
}

static bool read_uniform(const pt_node *list, double radii, pt_sizes *sizes, pt_error *error) {
    double given[2] = {0, 0};
    if (!pt_read_numbers(list, 2, size_range(radii), given, error))
        return false;
    sizes->smallest = given[0] / radii;
    sizes->largest = given[1] / radii;
    return given[0] <= given[1] || PT_REFUSE(error, list, "the smaller size comes first");
}

static bool read_lognormal(const pt_node *map, double radii, pt_sizes *sizes, pt_error *error) {
    const pt_range range = size_range(radii);
    double median = 0;
    if (!pt_check_keys(map, "median sigma", "min max", error) ||
        !pt_read_number(pt_child(map, "median"), range, &median, error) ||
        !pt_read_number(pt_child(map, "sigma"), (pt_range){.low = 0, .high = 5}, &sizes->sigma, error))
        return false;
    double min = median * pt_exp(-USUAL_SIGMAS * sizes->sigma);
    double max = median * pt_exp(USUAL_SIGMAS * sizes->sigma);
    if (!pt_read_number(pt_child(map, "min"), range, &min, error) ||
        !pt_read_number(pt_child(map, "max"), range, &max, error))
        return false;
    if (min > max || min < range.low || max > range.high)
        return PT_REFUSE(error, map,
                         "the sizes would run from %g to %g; give a min and a larger max, each %s "
                         "(one left out is %d sigma from the median)",
                         min, max, pt_format_range(range).text, USUAL_SIGMAS);
    if (fabs(pt_log(clamp(median, min, max) / median)) > FARTHEST_SIGMAS * sizes->sigma)
        return PT_REFUSE(error, map,
                         "the sizes from %g to %g are over %d sigma from the median, %g; give all three in "
                         "metres, or a larger sigma",
                         min, max, FARTHEST_SIGMAS, median);
    sizes->median = median / radii;
    sizes->smallest = (sizes->sigma > 0 ? min : median) / radii;
    sizes->largest = (sizes->sigma > 0 ? max : median) / radii;
    return true;
}

static int by_radius(const void *a, const void *b) {
    const double first = ((const pt_size_row *)a)->radius;
    const double second = ((const pt_size_row *)b)->radius;
    return (first > second) - (first < second);
}

static bool read_rows(pt_arena *arena, const pt_node *list, double radii, pt_sizes *sizes, pt_error *error) {
    const bool is_sieve = sizes->kind == PT_SIZES_SIEVE;
    if (list->kind != PT_NODE_LIST || list->count == 0 || list->first->kind != PT_NODE_LIST)
        return PT_REFUSE(error, list, "expected a list of rows, as in [[%s], ...]",
                         is_sieve ? "aperture, fraction_passing" : "size, mass_fraction");
    if (list->count > MOST_ROWS)
        return PT_REFUSE(error, list, "has more than %u rows", MOST_ROWS);
    pt_size_row *row = sizes->rows = pt_arena_take(arena, list->count, sizeof *row);
    if (row == NULL)
        return PT_NO_MEMORY(error);
    for (const pt_node *item = list->first; item != NULL; item = item->next, row++) {
        double pair[2] = {0, 0};
        if (!pt_read_numbers(item, 2, PT_ANY_VALUE, pair, error))
            return false;
        const bool is_pan = is_sieve && pair[0] == 0;
        if ((!is_pan && !pt_read_number(item->first, size_range(radii), &pair[0], error)) ||
            !pt_read_number(item->last, (pt_range){.low = 0, .high = 100}, &row->fraction, error))
            return false;
        row->radius = pair[0] / radii;
    }
    sizes->row_count = list->count;
    qsort(sizes->rows, sizes->row_count, sizeof *row, by_radius);
    for (size_t k = 1; k < sizes->row_count; k++)
        if (sizes->rows[k].radius == sizes->rows[k - 1].radius)
            return PT_REFUSE(error, list, "%g is listed twice; give each %s one row",
                             radii * sizes->rows[k].radius, is_sieve ? "aperture" : "size");
    return true;
}

/* Twelve decimals are kept, so that 33.3 of 100 and 0.333 of 1 are the same bits. */
static void make_fractions(pt_sizes *sizes, double whole) {
    for (size_t k = 0; k < sizes->row_count; k++)
        sizes->rows[k].fraction = round(sizes->rows[k].fraction * (1e12 / whole)) / 1e12;
}

static bool settle_discrete(const pt_node *list, pt_sizes *sizes, pt_error *error) {
    double sum = 0;
    for (size_t k = 0; k < sizes->row_count; k++)
        sum += sizes->rows[k].fraction;
    const double whole = sum > 10 ? 100 : 1;
    if (fabs(sum / whole - 1) > SUM_TOLERANCE)
        return PT_REFUSE(error, list,
                         "the mass fractions add up to %g; make them add up to 1, or to 100 as percentages",
                         sum);
    make_fractions(sizes, whole);
    size_t kept = 0;
    for (size_t k = 0; k < sizes->row_count; k++)
        if (sizes->rows[k].fraction > 0)
            sizes->rows[kept++] = sizes->rows[k];
    sizes->row_count = kept;
    return true;
}

static bool settle_sieve(const pt_node *list, pt_sizes *sizes, pt_error *error) {
    const pt_size_row *first = sizes->rows;
    const pt_size_row *last = &sizes->rows[sizes->row_count - 1];
    for (const pt_size_row *row = first; row < last; row++)
        if (row[1].fraction < row->fraction)
            return PT_REFUSE(error, list,
                             "the curve falls from %g at aperture %g to %g at %g; give all the mass that "
                             "passes each sieve, not what is retained on it",
                             row->fraction, 2 * row->radius, row[1].fraction, 2 * row[1].radius);
    const double whole = last->fraction > 10 ? 100 : 1;
    if (fabs(last->fraction / whole - 1) > 1e-13)
        return PT_REFUSE(error, list,
                         "the curve ends at %.15g, not at 1 or 100, so the largest size is unknown; add a "
                         "row with an aperture that everything passes",
                         last->fraction);
    make_fractions(sizes, whole);
    while (first < last && first[1].fraction == 0)
        first++;
    if (first->fraction > 0 || first->radius == 0)
        return PT_REFUSE(error, list,
                         "the smallest size is unknown; start the curve with a row [aperture, 0], at an "
                         "aperture above 0 that nothing passes");
    while (last[-1].fraction == 1)
        last--;
    sizes->rows += first - sizes->rows;
    sizes->row_count = (size_t)(last - first) + 1;
    return true;
}

bool pt_read_sizes(pt_arena *arena, const pt_node *entry, pt_sizes *sizes, pt_error *error) {
    static const char kinds[] = "uniform lognormal discrete sieve";
    const pt_node *size = NULL;
    unsigned is_diameter = 0;
    *sizes = (pt_sizes){0};
    if (!pt_one_key_of(entry, "radius diameter", &is_diameter, &size, error))
        return false;
    const double radii = is_diameter ? 2 : 1;
    if (size->kind != PT_NODE_MAP) {
        double given = 0;
        if (!pt_read_number(size, size_range(radii), &given, error))
            return false;
        sizes->smallest = sizes->largest = given / radii;
        return true;
    }
    const pt_node *form = NULL;
    if (!pt_check_keys(size, "", kinds, error) || !pt_one_key_of(size, kinds, &sizes->kind, &form, error))
        return false;
    if (sizes->kind == PT_SIZES_UNIFORM)
        return read_uniform(form, radii, sizes, error);
    if (sizes->kind == PT_SIZES_LOGNORMAL)
        return read_lognormal(form, radii, sizes, error);
    if (sizes->kind == PT_SIZES_SIEVE && !is_diameter)
        return PT_REFUSE(error, form, "a sieve's apertures are diameters; write 'diameter' for 'radius'");
    if (!read_rows(arena, form, radii, sizes, error) ||
        !(sizes->kind == PT_SIZES_SIEVE ? settle_sieve : settle_discrete)(form, sizes, error))
        return false;
    share_out(sizes);
    return true;
}

/* ---- Using ---- */

static void write_rows(const pt_sizes *sizes, const char *before, double radii, FILE *stream) {
    for (size_t k = 0; k < sizes->row_count; k++)
        fprintf(stream, "%s[%s, %s]", k == 0 ? before : ", ",
                pt_format_number(radii * sizes->rows[k].radius).text,
                pt_format_number(sizes->rows[k].fraction).text);
    fputs("]}", stream);
}

void pt_write_sizes(const pt_sizes *sizes, FILE *stream) {
    const pt_short_text smallest = pt_format_number(sizes->smallest);
    const pt_short_text largest = pt_format_number(sizes->largest);
    if (sizes->smallest == sizes->largest)
        fprintf(stream, "radius: %s", smallest.text);
    else if (sizes->kind == PT_SIZES_UNIFORM)
        fprintf(stream, "radius: {uniform: [%s, %s]}", smallest.text, largest.text);
    else if (sizes->kind == PT_SIZES_LOGNORMAL)
        fprintf(stream, "radius: {lognormal: {median: %s, sigma: %s, min: %s, max: %s}}",
                pt_format_number(sizes->median).text, pt_format_number(sizes->sigma).text, smallest.text,
                largest.text);
    else if (sizes->kind == PT_SIZES_DISCRETE)
        write_rows(sizes, "radius: {discrete: [", 1, stream);
    else
        write_rows(sizes, "diameter: {sieve: [", 2, stream);
}

/* One size is written as a number whatever its kind, so it must behave as one. */
static bool is_uniform(const pt_sizes *sizes) {
    return sizes->kind == PT_SIZES_UNIFORM || sizes->smallest == sizes->largest;
}

float pt_draw_radius(const pt_sizes *sizes, uint64_t key, uint64_t index) {
    if (is_uniform(sizes))
        return (float)(sizes->smallest +
                       (sizes->largest - sizes->smallest) * pt_uniform(pt_subkey(key, index), 0));
    return (float)(sizes->kind == PT_SIZES_LOGNORMAL ? draw_lognormal(sizes, pt_subkey(key, index))
                                                     : draw_from_classes(sizes, key, index));
}

double pt_mean_cube(const pt_sizes *sizes) {
    const double a = sizes->smallest;
    const double b = sizes->largest;
    if (is_uniform(sizes))
        return (a + b) * (a * a + b * b) / 4;
    if (sizes->kind == PT_SIZES_LOGNORMAL)
        return lognormal_mean_cube(sizes);
    double mass = 0;
    double number = 0;
    for (size_t k = 0; k < sizes->row_count; k++) {
        mass += mass_in_class(sizes, k);
        number += number_in_class(sizes, k);
    }
    return mass / number;
}

void pt_scale_sizes(pt_sizes *sizes, double factor) {
    sizes->smallest *= factor;
    sizes->largest *= factor;
    sizes->median *= factor;
    for (size_t k = 0; k < sizes->row_count; k++)
        sizes->rows[k].radius *= factor;
    if (sizes->row_count > 0)
        share_out(sizes);
}
