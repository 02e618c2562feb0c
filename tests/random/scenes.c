/* What is drawn for clumps and bonds costs a scene of spheres no draw, so that a seed keeps its scene. */
#include "sim/scene/bodies.h"
#include "tests/random/draft.h"

#define MOST_MATERIALS 3
#define MOST_IN_A_GROUP 80
#define MOST_WITH_A_SHAPE 14
#define FAR 1000 /* in sides */

static void begin_entry(draft *scene) {
    fprintf(scene->yaml, "  - {material: m%d, ", one_of(scene->luck, scene->materials));
    put_temperature(scene);
}

static void put_times(draft *scene) {
    if (happens(scene->luck, 0.3))
        put_number(scene, "from", 0, 0.3 * while_of(scene));
    if (happens(scene->luck, 0.3))
        put_number(scene, "until", 0.35 * while_of(scene), while_of(scene));
}

static void put_domain(draft *scene, surroundings kind) {
    const double margin = kind == PLANT ? 0.1 : kind == STILL_ROOM ? 1 : FAR;
    for (int end = 0; end < 2; end++) {
        fputs(end == 0 ? "domain: {min: [" : "], max: [", scene->yaml);
        for (int axis = 0; axis < 3; axis++)
            fprintf(scene->yaml, "%s%.6g", axis > 0 ? ", " : "",
                    (end - 0.5) * scene->side * (scene->periodic[axis] ? 1 : 1 + 2 * margin));
    }
    fprintf(scene->yaml, "], periodic: [%s%s%s]}\n", scene->periodic[0] ? "x, " : "",
            scene->periodic[1] ? "y, " : "", scene->periodic[2] ? "z" : "");
}

static void put_gravity(draft *scene, surroundings kind) {
    fputs("gravity: [", scene->yaml);
    const bool falls = (kind == PLANT || kind == STILL_ROOM) && happens(scene->luck, 0.7);
    for (int axis = 0; axis < 3; axis++) {
        const bool is_pulled = falls && (kind == PLANT || !scene->periodic[axis]);
        const double pull = between(scene->luck, -1, axis < 2 ? 1 : 0) * scene->speed / while_of(scene) / 2;
        fprintf(scene->yaml, "%.4g%s", is_pulled ? pull : 0, axis < 2 ? ", " : "]\n");
    }
}

static bool is_linear(const draft *scene) {
    return !scene->hertz && (scene->added & PLASTIC) == 0;
}

/* `stiffness` is that of a typical contact, in N/m. */
static void put_friction(draft *scene, double stiffness) {
    const double rate = sqrt(stiffness / grain_mass(scene));
    put_number(scene, "friction", scene->slides ? 0.05 : 0, scene->slides ? 1 : 0);
    if (scene->is_damped && happens(scene->luck, 0.4))
        put_number(scene, is_linear(scene) ? "tangential_damping_rate" : "tangential_damping", 0,
                   is_linear(scene) ? 0.3 * rate : 1);
    if (!scene->rolls)
        return;
    put_number(scene, "rolling_friction", 0.01, 0.5);
    if (happens(scene->luck, 0.4))
        put_number(scene, "rolling_stiffness", 0.05 * stiffness, 0.5 * stiffness);
    if (happens(scene->luck, 0.4))
        put_number(scene, "rolling_damping", 0, 0.02 * rate * grain_mass(scene));
    if (happens(scene->luck, 0.3))
        put_number(scene, "twisting_friction", 0, 1);
}

static void put_elasticity(draft *scene, double young, double overlap) {
    if (scene->hertz) {
        put_number(scene, "young", 0.5 * young, 2 * young);
        put_number(scene, "poisson", 0, 0.5);
    } else {
        const double scaled = scene->stiffness / (scene->is_curved ? sqrt(overlap) : 1);
        put_number(scene, "stiffness", 0.5 * scaled, 2 * scaled);
        if (happens(scene->luck, 0.5))
            put_number(scene, "tangential_stiffness", 0.1 * scaled, scaled);
    }
}

static void put_materials(draft *scene) {
    const bool clamps = !scene->sticks && (scene->added & PLASTIC) == 0 && happens(scene->luck, 0.3);
    const bool has_rates = is_linear(scene) && scene->is_damped && happens(scene->luck, 0.3);
    fprintf(scene->yaml, "contact: {model: %s, clamp: %s}\nmaterials:\n",
            is_linear(scene)         ? "linear"
            : scene->added & PLASTIC ? "plastic"
                                     : "hertz",
            clamps ? "true" : "false");
    /* Of an impact, in radii. Shapes have smaller spheres, and so would take many more steps to get as far.
     */
    const double depth = scene->grains == SPHERES ? spread_between(scene->luck, 0.015, 0.05)
                                                  : spread_between(scene->luck, 0.06, 0.12);
    const double energy = grain_mass(scene) * scene->speed * scene->speed / 2;
    const double stiffness = 2 * energy / (depth * scene->radius * depth * scene->radius);
    const double young = 7 * scene->density * scene->speed * scene->speed / (depth * depth * sqrt(depth));
    scene->stiffness = stiffness;
    scene->force = stiffness * depth * scene->radius;
    for (int k = 0; k < scene->materials; k++) {
        fprintf(scene->yaml, "  m%d: {", k);
        put_number(scene, "density", 0.5 * scene->density, 1.5 * scene->density);
        put_elasticity(scene, young, depth * scene->radius);
        if (has_rates)
            put_number(scene, "damping_rate", 0, 0.5 * sqrt(stiffness / grain_mass(scene)));
        else
            put_number(scene, "restitution", scene->is_damped ? 0.1 : 1, 1);
        if (scene->sticks) /* so that the pull is up to about a tenth of an impact's force */
            put_number(scene, "surface_energy", 0, 0.02 * stiffness * depth);
        put_friction(scene, stiffness);
        put_added_coefficients(scene);
        end_entry(scene);
    }
    if (scene->materials > 1 && happens(scene->luck, 0.3)) {
        fputs("pairs:\n  - {between: [m0, m1], ", scene->yaml);
        put_friction(scene, stiffness);
        end_entry(scene);
    }
}

/* Returns a radius that is no less than their mean. */
static double put_sizes(draft *scene) {
    const double most = scene->radius * between(scene->luck, scene->grains == SPHERES ? 0.6 : 0.8, 1);
    const double least = most * between(scene->luck, scene->grains == SPHERES ? 0.4 : 0.7, 0.9);
    const int kind = one_of(scene->luck, 5);
    scene->is_discrete = kind == 2;
    const double fine = 1 / (1 + pow(most / least, 3));
    if (kind == 0)
        fprintf(scene->yaml, "radius: %.4g, ", most);
    else if (kind == 1)
        fprintf(scene->yaml, "radius: {uniform: [%.4g, %.4g]}, ", least, most);
    else if (kind == 2) /* about as many of each, so that three grains are enough */
        fprintf(scene->yaml, "radius: {discrete: [[%.4g, %.4f], [%.4g, %.4f]]}, ", least, fine, most,
                1 - fine);
    else if (kind == 3)
        fprintf(scene->yaml, "diameter: {sieve: [[%.4g, 0], [%.4g, 1]]}, ", 2 * least, 2 * most);
    else
        fprintf(scene->yaml, "radius: {lognormal: {median: %.4g, sigma: 0.3, min: %.4g, max: %.4g}}, ",
                (least + most) / 2, least, most);
    return kind == 0 ? most : (least + most) / 2;
}

static void put_launch(draft *scene) {
    put_vector(scene, "velocity", -0.5 * scene->speed, 0.5 * scene->speed);
    put_vector(scene, "spin", -scene->speed / scene->radius, scene->speed / scene->radius);
    put_number(scene, "random_velocity", 0.2 * scene->speed, 0.5 * scene->speed);
}

static void put_cube(draft *scene, const char *key, double half) {
    fprintf(scene->yaml, "%s: {min: [%.6g, %.6g, %.6g], max: [%.6g, %.6g, %.6g]}, ", key, -half, -half, -half,
            half, half, half);
}

/* Loads on groups, tiles, maps, fields and logs. */
static bool has_extras(const draft *scene, surroundings kind) {
    return kind == PLANT && (scene->grains != SPHERES || scene->added != 0);
}

static void put_grains(draft *scene, surroundings kind) {
    const int groups = scene->grains == SPHERES ? 1 + one_of(scene->luck, 3) : 3;
    const double solid =
        between(scene->luck, 0.5, 1) * (kind == PLANT && scene->grains == SPHERES ? 0.12 : 0.18) / groups;
    fputs("particles:\n", scene->yaml);
    for (int k = 0; k < groups; k++) {
        begin_entry(scene);
        const double across = scene->side / put_sizes(scene);
        const int most = scene->grains == SPHERES ? MOST_IN_A_GROUP
                         : put_any_shape(scene)   ? MOST_WITH_A_SHAPE
                                                  : 2 * MOST_WITH_A_SHAPE;
        const int count = (int)fmin(solid * across * across * across / (4.0 / 3 * M_PI), most);
        if (k > 0 && (kind == PLANT || kind == STILL_ROOM) && happens(scene->luck, 0.25))
            fputs("frozen: true, ", scene->yaml);
        else
            put_launch(scene);
        if (has_extras(scene, kind) && happens(scene->luck, 0.3))
            put_group_load(scene);
        fprintf(scene->yaml, "count: %d, fill: {", count);
        put_cube(scene, "box", scene->side / 2);
        put_end(scene);
        end_entry(scene);
    }
}

static void put_motion(draft *scene, bool may_have_servo) {
    const double speed = 0.3 * scene->speed;
    fputs("motion: [", scene->yaml);
    for (int left = 1 + one_of(scene->luck, 2); left > 0; left--) {
        const int kind = one_of(scene->luck, may_have_servo ? 8 : 7);
        if (kind == 7) {
            fputs("{servo: {", scene->yaml);
            put_vector(scene, "direction", 0.1, 1);
            put_number(scene, "force", 0, grain_mass(scene) * speed / while_of(scene));
            put_number(scene, "max_speed", 0.1 * speed, speed);
            may_have_servo = false;
        } else if (kind == 6) {
            fputs("{swing: {", scene->yaml);
            put_place(scene, "point", -0.1, 0.1);
            put_vector(scene, "axis", 0.1, 1);
            put_number(scene, "degrees", -2, 2);
            put_number(scene, "frequency", 0.5 / while_of(scene), 2 / while_of(scene));
            put_number(scene, "phase", 0, 360);
        } else if (kind == 5) {
            fprintf(scene->yaml, "{conveyor: {speed: [[0, 0], [%.4g, %.4g]], ", while_of(scene) / 2, speed);
            put_vector(scene, "axis", 0.1, 1);
        } else if (kind == 4) {
            fprintf(scene->yaml, "{path: {poses: [[0, 0, 0, 0], [%.4g, %.4g, 0, 0, 0.995, 0.06, 0.08, 0]], ",
                    while_of(scene), scene->radius);
        } else if (kind == 0) {
            fputs("{rotate: {", scene->yaml);
            put_place(scene, "point", -0.1, 0.1);
            put_vector(scene, "axis", 0.1, 1);
            put_number(scene, "rpm", -30 * speed / scene->side, 30 * speed / scene->side);
        } else if (kind == 1) {
            fputs("{oscillate: {", scene->yaml);
            put_vector(scene, "amplitude", -0.2 * scene->radius, 0.2 * scene->radius);
            put_number(scene, "frequency", 0.5 / while_of(scene), 2 / while_of(scene));
        } else {
            fputs(kind == 2 ? "{translate: {" : "{conveyor: {", scene->yaml);
            put_vector(scene, "velocity", -speed, speed);
        }
        put_end(scene);
        put_times(scene);
        put_end(scene);
    }
    fputs("], ", scene->yaml);
}

/* With some coordinates free, and always one held, so that a motion has something to move. */
static void put_body(draft *scene) {
    const double mass = grain_mass(scene) * between(scene->luck, 1, 30);
    const double inertia = 0.02 * mass * scene->side * scene->side;
    const int free = 1 + one_of(scene->luck, 62);
    fprintf(scene->yaml, "body: {mass: %.4g, inertia: [%.4g, %.4g, %.4g], free: [", mass, inertia,
            1.3 * inertia, 1.8 * inertia);
    for (int k = 0; k < PT_COORDINATES; k++)
        if (pt_has_bit((uint32_t)free, k))
            fprintf(scene->yaml, "%s, ", pt_coordinate_names[k]);
    const int first = __builtin_ctz((unsigned)free);
    const double limit = first < PT_FIRST_ANGLE ? 0.3 * scene->radius : 3;
    fprintf(scene->yaml, "], limits: {%s: [%.4g, %.4g]}, ", pt_coordinate_names[first], -limit, limit);
    put_place(scene, "pivot", -0.2, 0.2);
    put_end(scene);
}

static void put_tube(draft *scene) {
    fputs("cylinder: {", scene->yaml);
    put_place(scene, "from", -0.2, -0.05);
    put_place(scene, "to", 0.05, 0.2);
    const double radius = scene->side * between(scene->luck, 0.05, 0.15);
    fprintf(scene->yaml, "radius: [%.4g, %.4g]", radius, happens(scene->luck, 0.5) ? radius : 0.4 * radius);
}

static void put_mesh(draft *scene) {
    const bool is_drum = happens(scene->luck, 0.5);
    fprintf(scene->yaml, "mesh: {file: \"%s\", ",
            data_path(is_drum ? "scenes/drum.obj" : "scenes/ridge.obj"));
    put_length(scene, "scale", is_drum ? 0.01 : 0.03, is_drum ? 0.025 : 0.055);
    put_place(scene, "translate", -0.2, 0.2);
    fputs("rotate: {", scene->yaml);
    put_vector(scene, "axis", 0.1, 1);
    put_number(scene, "degrees", -180, 180);
    put_end(scene);
}

/* Shorter than a period, so it may turn any way. */
static void put_obstacle(draft *scene, surroundings kind) {
    const int shape = one_of(scene->luck, 6);
    begin_entry(scene);
    if (shape == 0) {
        fputs("sphere: {", scene->yaml);
        put_place(scene, "center", -0.5, 0.5);
        put_length(scene, "radius", 0.05, 0.25);
    } else if (shape == 1) {
        fputs("box: {", scene->yaml);
        put_place(scene, "min", -0.2, 0);
        put_place(scene, "max", 0.05, 0.2);
    } else if (shape == 2) {
        fputs("disk: {", scene->yaml);
        put_place(scene, "center", -0.5, 0.5);
        put_vector(scene, "normal", 0.1, 1);
        put_length(scene, "radius", 0.15, 0.3);
        put_length(scene, "hole", 0, 0.12);
    } else if (shape == 3) {
        put_tube(scene);
    } else {
        put_mesh(scene);
    }
    put_end(scene);
    const bool is_body = kind == PLANT && happens(scene->luck, 0.3);
    if (is_body)
        put_body(scene);
    if (kind == PLANT && happens(scene->luck, 0.6))
        put_motion(scene, !is_body);
    if (kind == PLANT && happens(scene->luck, 0.2))
        put_number(scene, "until", 0, while_of(scene));
    if (has_extras(scene, kind) && happens(scene->luck, 0.5))
        fprintf(scene->yaml, "map: {cell: %.4g}", scene->side / 8);
    end_entry(scene);
}

/* On a side of the cube, and leaning a little along the axes that are not periodic. */
static void put_plane(draft *scene, int across, double facing) {
    double point[3] = {0, 0, 0};
    double normal[3];
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = axis == across ? facing : scene->periodic[axis] ? 0 : between(scene->luck, -0.1, 0.1);
    point[across] = -facing * scene->side / 2;
    /* Two that coincide must share a bridge, a dent and the heat. */
    for (int copies = (scene->added & (WET | HOT | PLASTIC)) != 0 && happens(scene->luck, 0.4) ? 2 : 1;
         copies > 0; copies--) {
        begin_entry(scene);
        fprintf(scene->yaml, "plane: {point: [%.6g, %.6g, %.6g], normal: [%.4g, %.4g, %.4g]}", point[0],
                point[1], point[2], normal[0], normal[1], normal[2]);
        end_entry(scene);
    }
}

static void put_walls(draft *scene, surroundings kind) {
    const bool is_boxed =
        !scene->periodic[0] && !scene->periodic[1] && !scene->periodic[2] && happens(scene->luck, 0.5);
    fputs("walls:\n", scene->yaml);
    if (is_boxed) {
        begin_entry(scene);
        put_cube(scene, "box", scene->side / 2);
        end_entry(scene);
    }
    for (int face = 0; face < 6 && !is_boxed; face++)
        if (!scene->periodic[face / 2] && (kind == STILL_ROOM || happens(scene->luck, 0.6)))
            put_plane(scene, face / 2, face % 2 == 0 ? 1 : -1);
    for (int left = one_of(scene->luck, 4); left > 0; left--)
        put_obstacle(scene, kind);
}

static void put_region(draft *scene, double least, double most) {
    const bool is_round = happens(scene->luck, 0.5);
    fprintf(scene->yaml, "region: {%s: {", is_round ? "sphere" : "box");
    if (is_round) {
        put_place(scene, "center", -0.25, 0.25);
        put_length(scene, "radius", least, most);
    } else {
        put_place(scene, "min", -most, -least);
        put_place(scene, "max", least, most);
    }
    fputs("}}, ", scene->yaml);
}

static void put_flow(draft *scene) {
    fputs("emitters:\n", scene->yaml);
    for (int left = one_of(scene->luck, 3); left > 0; left--) {
        const bool by_mass = happens(scene->luck, 0.5);
        const double rate = (by_mass ? 0.05 * grain_mass(scene) : 1) / while_of(scene);
        begin_entry(scene);
        put_sizes(scene);
        put_launch(scene);
        if (scene->grains != SPHERES && put_any_shape(scene)) { /* which needs room to turn */
            fputs("region: {", scene->yaml);
            put_cube(scene, "box", scene->side / 2);
            put_end(scene);
        } else {
            put_region(scene, 0.25, 0.35);
        }
        put_number(scene, by_mass ? "mass_rate" : "count_rate", 2 * rate, 10 * rate);
        fprintf(scene->yaml, "count: %d, ", 3 + one_of(scene->luck, 5));
        if (!scene->is_discrete) /* a short time might leave out a size */
            put_times(scene);
        end_entry(scene);
    }
    fputs("sinks:\n", scene->yaml);
    for (int left = one_of(scene->luck, 3); left > 0; left--) {
        fputs(has_extras(scene, PLANT) ? "  - {log: true, " : "  - {", scene->yaml);
        put_region(scene, 0.1, 0.2);
        put_times(scene);
        end_entry(scene);
    }
    fputs("probes:\n  - {", scene->yaml);
    put_region(scene, 0.2, 0.5);
    end_entry(scene);
    if (has_extras(scene, PLANT) && happens(scene->luck, 0.5))
        fprintf(scene->yaml, "fields: [{name: all, cell: %.4g, every: 40}]\n", scene->side / 3);
}

const char *draw_scene_with(dice *luck, surroundings kind, makeup grains, laws added) {
    pt_bytes yaml = {0};
    draft scene = {luck, .yaml = open_memstream(&yaml.data, &yaml.size), .grains = grains, .added = added};
    assert_non_null(scene.yaml);
    scene.radius = spread_between(luck, 1e-5, 1);
    scene.side =
        scene.radius * (grains == SPHERES ? between(luck, 7, kind == PLANT ? 12 : 9) : between(luck, 8, 10));
    scene.speed = spread_between(luck, 0.01, 10);
    scene.density = spread_between(luck, 100, 10000);
    scene.hertz = happens(luck, 0.6);
    scene.slides = happens(luck, 0.7);
    scene.rolls = happens(luck, 0.4);
    scene.sticks = scene.hertz && happens(luck, 0.35);
    /* Cementing a cohesive contact takes away its energy, which is negative. */
    scene.sticks &= kind != STILL_ROOM || grains != BONDED;
    scene.sticks &= (added & (WET | PLASTIC)) == 0;
    scene.is_curved = (added & PLASTIC) != 0 && !scene.hertz && happens(luck, 0.5);
    scene.has_contents = (added & WET) != 0 && happens(luck, 0.6);
    scene.is_damped = happens(luck, 0.6);
    scene.materials = 1 + one_of(luck, MOST_MATERIALS);
    for (int axis = 0; axis < 3; axis++)
        scene.periodic[axis] = kind != OPEN_SPACE && happens(luck, kind == PERIODIC_GAS ? 0.8 : 0.35);

    fprintf(scene.yaml, "seed: %d\n", one_of(luck, 1000));
    put_domain(&scene, kind);
    put_gravity(&scene, kind);
    put_materials(&scene);
    put_fluid(&scene);
    if (grains != SPHERES)
        put_shapes(&scene);
    if (grains == BONDED)
        put_bonds(&scene);
    if (has_extras(&scene, kind) && scene.periodic[0] && happens(luck, 0.4))
        fputs("replicate: [2, 1, 1]\n", scene.yaml);
    put_grains(&scene, kind);
    if (kind == STILL_ROOM || kind == PLANT)
        put_walls(&scene, kind);
    if (kind == PLANT)
        put_flow(&scene);
    assert_int_equal(fclose(scene.yaml), 0);
    const char *kept = text("%s", yaml.data);
    free(yaml.data);
    return kept;
}

const char *draw_scene(dice *luck, surroundings kind, makeup grains) {
    return draw_scene_with(luck, kind, grains, 0);
}

const char *with_dt(const char *yaml, double share) {
    pt_scene *scene = load_drawn(yaml);
    const double dt = share * pt_scene_describe(scene)->dt_limit;
    pt_scene_free(scene);
    return text("dt: %.4g\n%s", dt, yaml);
}
