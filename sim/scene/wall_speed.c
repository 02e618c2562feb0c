/* How fast walls move, and what that asks of the time step. */
#include "sim/scene/scene.h"

#define AUTO_STEPS_A_CYCLE 50
#define LEAST_STEPS_A_CYCLE 8
#define LONGEST_TRAVEL_IN_RADII 0.5

typedef struct rates {
    double speed, belt; /* m/s */
    double given;       /* their sum, but for servos */
    double frequency;   /* Hz */
} rates;

/* Later moves carry the axis along with the wall, so they are left out. */
static double farthest_from_axis(const pt_scene *scene, pt_track track, const pt_move *move) {
    const pt_wall *wall = &scene->model.walls[track.wall];
    const double now = scene->first_walls.time;
    track.move_count = (uint32_t)(move - track.moves) + 1;
    const pt_pose pose = pt_pose_at(&track, wall, now, now);
    double squared = 0;
    for (int corner = 0; corner < 8; corner++) {
        double arm[3];
        double across[3];
        pt_wall_corner(&scene->model.space, wall, &pose, corner, arm);
        pt_sub3(arm, move->point, arm);
        pt_cross3(move->vector, arm, across);
        squared = fmax(squared, pt_dot3(across, across));
    }
    return sqrt(squared / pt_dot3(move->vector, move->vector));
}

/* A path turns the wall about a point that it carries along. */
static double path_speed(const pt_scene *scene, pt_track track, const pt_move *move) {
    const pt_wall *wall = &scene->model.walls[track.wall];
    const double now = scene->first_walls.time;
    track.move_count = (uint32_t)(move - track.moves);
    const pt_pose pose = pt_pose_at(&track, wall, now, now);
    double reach = 0;
    for (int corner = 0; corner < 8; corner++) {
        double arm[3];
        pt_wall_corner(&scene->model.space, wall, &pose, corner, arm);
        pt_sub3(arm, move->point, arm);
        reach = fmax(reach, sqrt(pt_dot3(arm, arm)));
    }
    double speed = 0;
    for (const pt_path_row *row = move->rows; row + 1 < move->rows + move->row_count; row++)
        if (row[1].time > fmax(now, move->from) && row->time < move->until)
            speed = fmax(speed, sqrt(pt_dot3(row->velocity, row->velocity)) +
                                    reach * sqrt(pt_dot3(row->spin, row->spin)));
    return speed;
}

static rates rates_at(const pt_scene *scene, const pt_track *track, double time) {
    const pt_wall *wall = &scene->model.walls[track->wall];
    rates all = {0};
    double servos = 0;
    for (const pt_move *move = track->moves; move < track->moves + track->move_count; move++) {
        const double rate = sqrt(pt_dot3(move->rate.value, move->rate.value));
        const double wave = 2 * PT_PI * move->frequency;
        if (!pt_is_during(time, move->from, fmin(move->until, wall->until)))
            continue;
        all.frequency = fmax(all.frequency, move->frequency);
        if (move->kind == PT_ROTATE)
            all.speed += PT_PI / 30 * rate * farthest_from_axis(scene, *track, move);
        else if (move->kind == PT_SWING)
            all.speed += PT_PI / 180 * fabs(move->degrees) * wave * farthest_from_axis(scene, *track, move);
        else if (move->kind == PT_OSCILLATE)
            all.speed += wave * sqrt(pt_dot3(move->vector, move->vector));
        else if (move->kind == PT_PATH)
            all.speed += path_speed(scene, *track, move);
        else if (move->kind == PT_SERVO)
            servos += fmax(move->max_speed, move->follow_speed);
        else
            *(move->kind == PT_CONVEY ? &all.belt : &all.speed) += rate;
    }
    all.given = all.speed + all.belt;
    all.speed += servos;
    return all;
}

/* Moves add up where their times overlap, so the most is reached as one of them starts. */
static rates highest_rates(const pt_scene *scene, const pt_track *track) {
    rates most = {0};
    for (uint32_t k = 0; k < track->move_count; k++) {
        const rates then = rates_at(scene, track, fmax(track->moves[k].from, scene->first_walls.time));
        most = (rates){fmax(most.speed, then.speed), fmax(most.belt, then.belt), fmax(most.given, then.given),
                       fmax(most.frequency, then.frequency)};
    }
    return most;
}

double pt_given_wall_speed(const pt_scene *scene) {
    double speed = 0;
    for (uint32_t k = 0; k < scene->model.track_count; k++)
        speed = fmax(speed, highest_rates(scene, &scene->model.tracks[k]).given);
    return speed;
}

double pt_resolve_wall_speed(pt_scene *scene) {
    const double smallest = pt_mobile_sizes(scene).smallest;
    scene->model.longest_wall_displacement = LONGEST_TRAVEL_IN_RADII * fmin(smallest, PT_LENGTHS.high);
    double frequency = 0;
    scene->wall_speed = 0;
    for (uint32_t k = 0; k < scene->model.track_count; k++) {
        const rates most = highest_rates(scene, &scene->model.tracks[k]);
        scene->wall_speed = fmax(scene->wall_speed, most.speed + most.belt);
        frequency = fmax(frequency, most.frequency);
    }
    return frequency > 0 ? 1 / (AUTO_STEPS_A_CYCLE * frequency) : INFINITY;
}

bool pt_check_wall_displacements(const pt_scene *scene, pt_error *error) {
    const double dt = scene->model.dt;
    const double longest = LONGEST_TRAVEL_IN_RADII * pt_mobile_sizes(scene).smallest;
    for (const pt_track *track = scene->model.tracks; track < scene->model.tracks + scene->model.track_count;
         track++) {
        const rates most = highest_rates(scene, track);
        const pt_node *entry = scene->walls[track->wall].node;
        const pt_node *motion = pt_child(entry, pt_child(entry, "motion") != NULL ? "motion" : "with");
        if (most.speed * dt > longest)
            return PT_REFUSE(
                error, motion,
                "at up to %.3g m/s the wall moves %.3g m in a step, more than half the smallest radius; "
                "slow it, or use a dt of %.2g s or less, or 'auto'",
                most.speed, most.speed * dt, 0.2 * longest / most.speed);
        if (most.frequency * dt * LEAST_STEPS_A_CYCLE > 1)
            return PT_REFUSE(error, motion,
                             "a swing at %g Hz takes under %d steps; use a dt of %.2g s or less, or 'auto'",
                             most.frequency, LEAST_STEPS_A_CYCLE, 1 / (AUTO_STEPS_A_CYCLE * most.frequency));
    }
    return true;
}
