/* The window's thread: it hands out turns, shades what they cast, and otherwise sleeps until there is input.
 */
#include "app/app.h"
#include "app/pictures.h"
#include "app/viewer/viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_BEFORE_REFINING 0.2
#define SECONDS_BETWEEN_REPAINTS 0.03
#define SECONDS_BETWEEN_REFRESHES 0.5
#define REPLAYED_FRAMES_A_SECOND 25
#define FRAMES_TO_REACH_THE_CURSOR 2

static void restart_plot(viewer *state) {
    state->plotted = 0;
    state->energy_pitch = 0;
}

/* Keeps the whole run: a full plot drops every second point, and takes new ones half as often. */
static void plot_energy(viewer *state, double time, double energy) {
    if (state->plotted == MOST_PLOTTED) {
        state->plotted /= 2;
        for (size_t k = 0; k < state->plotted; k++)
            memmove(state->energies[k], state->energies[2 * k], sizeof state->energies[k]);
        state->energy_pitch = 2 * (time - state->energies[0][0]) / MOST_PLOTTED;
    }
    if (state->plotted >= 2 &&
        state->energies[state->plotted - 1][0] - state->energies[state->plotted - 2][0] <=
            state->energy_pitch)
        state->plotted--;
    state->energies[state->plotted][0] = time;
    state->energies[state->plotted++][1] = energy;
}

static void start_run(viewer *state) {
    const pt_duration pause = state->shown.given->pause_at;
    state->pause_step = pause.given ? state->scene->step + pt_steps_in(pause, state->scene->dt) : UINT64_MAX;
    state->halt.status = PT_OK;
    state->noted_loss = state->noted_blockage = state->noted_cut = false;
    restart_plot(state);
}

static void greet_scene(viewer *state) {
    const world *shown = &state->shown;
    const pt_scene *scene = shown->replay != NULL ? pt_replay_describe(shown->replay).scene : shown->scene;
    state->scene = pt_scene_describe(scene);
    state->view = state->home = chosen_view(shown->given, scene);
    pt_forget_maps(state->painter);
    state->asked = (orders){.count = state->asked.count};
    state->now.chosen.id = PT_NO_PARTICLE;
    state->running = state->stale = true;
    memcpy(state->name, shown->name, sizeof state->name);
    start_run(state);
}

/* The title changes only with the state, since task bars redraw for it. */
static void update_title(viewer *state) {
    const bool settled = !state->running && !state->busy && !state->stale;
    char title[sizeof state->title];
    const int used = snprintf(title, sizeof title, "particles: %s", state->name);
    if (settled)
        snprintf(title + used, sizeof title - (size_t)used, " (%s at step %" PRIu64 ")",
                 state->halt.status != PT_OK ? "stopped" : "paused", state->now.info.step);
    if ((settled || state->running) && strcmp(title, state->title) != 0) {
        memcpy(state->title, title, sizeof title);
        glfwSetWindowTitle(state->window, title);
    }
}

static void paint(viewer *state) {
    state->repaints -= state->repaints > 0;
    pt_show_picture(state->painter, window_size(state));
    draw_panel(state);
    glfwSwapBuffers(state->window);
    pt_wait_for_drawing();
    state->painted_at = wall_seconds();
}

static void plan_steps(viewer *state, double now) {
    turn *work = &state->work;
    const uint64_t step = work->asked.rewind ? state->scene->step : state->now.info.step;
    work->seconds_for_steps = seconds_for_steps(&state->timing);
    if (state->halt.status != PT_OK || state->shown.replay != NULL)
        return;
    if (!state->running) {
        state->timing.credited_at = 0;
        work->most_steps = work->asked.steps;
        work->seconds_for_steps = work->most_steps > 0 ? INFINITY : 0;
        return;
    }
    work->most_steps = steps_allowed(&state->timing, now, state->now.dt);
    if (state->pause_step - step < work->most_steps)
        work->most_steps = state->pause_step - step;
}

/* The choices among the orders stay; the rest is done once. */
static orders take_orders(viewer *state) {
    orders *asked = &state->asked;
    const orders taken = *asked;
    if (asked->built_in != NULL) {
        asked->built_in = NULL;
        return (orders){.built_in = taken.built_in, .count = taken.count, .material = taken.material};
    }
    *asked = (orders){.count = taken.count, .material = taken.material};
    memcpy(asked->ball_to, taken.ball_to, sizeof asked->ball_to);
    return taken;
}

static pt_status begin_turn(viewer *state, double now, pt_error *error) {
    turn *work = &state->work;
    const bool refining = !state->stale && !state->running;
    *work = (turn){
        .asked = take_orders(state), .view = state->view, .stage = state->home.stage, .now = state->now};
    state->sent = work->asked;
    work->view.distance = pt_view_distance(&state->view, picture_size(state)); /* to be saved as it is seen */
    work->asked.ball_seconds = FRAMES_TO_REACH_THE_CURSOR * state->cost.simulated;
    work->asked.steer_ball &= state->now.has_ball;
    if (work->asked.rewind) {
        state->running |= state->halt.status != PT_OK;
        start_run(state);
    }
    work->halt = state->halt;
    work->draw = work->asked.built_in == NULL;
    work->measure = state->shown.replay == NULL && (now >= state->timing.next_measure || !state->running);
    plan_steps(state, now);

    const pt_shot shot = {state->view, picture_size(state),
                          is_too_slow_for_smooth(&state->timing) && !refining && !work->asked.screenshot,
                          state->now.chosen.id};
    state->cost = (frame_cost){.started = now, .running = state->running, .rough = shot.rough};
    if (work->draw && pt_begin_picture(state->painter, &state->now.info, &shot, &work->def, error) != PT_OK)
        return error->status;
    state->cost.picture = wall_seconds() - now;
    state->scene = work->draw ? state->scene : NULL;
    state->refine_at = 0;
    state->stale = false;
    state->busy = true;
    state->repaints += !work->draw;
    start_turn(&state->helper, work);
    return PT_OK;
}

static void take_screenshot(viewer *state) {
    const path_text path = fresh_path(&state->shown, ".png");
    pt_error outcome = {PT_OK, ""};
    if (pt_save_picture(state->painter, path.text, &outcome) == PT_OK)
        snprintf(outcome.message, sizeof outcome.message, "Saved %.1000s", path.text);
    say(state, &outcome);
}

static void warn_once(viewer *state, bool *noted, pt_notice kind) {
    pt_error warning = {PT_BAD_INPUT, "warning: "};
    const size_t used = strlen(warning.message);
    if (*noted ||
        !pt_sim_warning(&state->now.info, kind, warning.message + used, sizeof warning.message - used))
        return;
    say(state, &warning);
    *noted = true;
}

static void note_mishaps(viewer *state) {
    warn_once(state, &state->noted_loss, PT_WARNING_LOSS);
    warn_once(state, &state->noted_blockage, PT_WARNING_BLOCKED);
    warn_once(state, &state->noted_cut, PT_WARNING_CUT);
}

/* A frame that cannot be read leaves the picture where it was, and so the slider. */
static void learn_frame(viewer *state) {
    if (state->work.message.status == PT_OK) {
        state->shown_frame = state->work.asked.frame;
        return;
    }
    state->running = false;
    state->frame = state->asked.go_to_frame ? state->frame : state->shown_frame;
}

static void learn_from_turn(viewer *state) {
    const turn *work = &state->work;
    /* An overlay takes one frame to find its size, and shows from the next. */
    if (work->halt.status != state->halt.status || work->now.chosen.id != state->now.chosen.id)
        state->repaints = 3;
    state->now = work->now;
    state->cast = work->drawn ? work->cast : state->cast;
    snprintf(state->device, sizeof state->device, "%s", work->now.info.device);
    if (work->message.message[0] != '\0')
        say(state, &work->message);
    if (work->halt.status != PT_OK && state->halt.status == PT_OK)
        complain("%s", work->halt.message);
    state->halt = work->halt;
    if (work->measured &&
        (state->plotted == 0 || work->now.info.time > state->energies[state->plotted - 1][0]))
        plot_energy(state, work->now.info.time, work->kinetic_energy);
    if (work->now.info.step == state->pause_step) {
        state->pause_step = UINT64_MAX;
        state->running &= !state->cost.running;
        state->stale = true; /* for the energy at this step */
    }
    state->running &= state->halt.status == PT_OK;
    if (work->asked.go_to_frame)
        learn_frame(state);
    if (work->asked.built_in != NULL)
        greet_scene(state);
    else if (state->scene == NULL)
        state->scene = pt_scene_describe(state->shown.scene);
    note_mishaps(state);
}

static pt_status finish_turn(viewer *state, pt_error *error) {
    const turn *work = &state->work;
    frame_cost *cost = &state->cost;
    const double shading_began = wall_seconds();
    state->busy = false;
    if (work->read_maps && pt_set_map_values(state->painter, &state->shown.maps, error) != PT_OK)
        return error->status;
    if (work->draw &&
        pt_finish_picture(state->painter, state->shown.sim, work->drawn ? &work->cast : NULL, error) != PT_OK)
        return error->status;
    pt_wait_for_drawing();
    const double shaded = wall_seconds();
    learn_from_turn(state);
    state->noted_host_copy = state->noted_host_copy || note_host_copy(state->shown.given, state->painter);
    paint(state);
    if (!work->drawn)
        return PT_OK;

    cost->ended = wall_seconds();
    cost->stepping = work->seconds_stepping;
    cost->measuring = work->seconds_measuring;
    cost->picture += work->seconds_casting + shaded - shading_began;
    cost->presenting = cost->ended - shaded;
    cost->steps = work->steps;
    cost->simulated = (double)work->steps * work->now.dt;
    cost->held_back = work->steps == work->most_steps && state->shown.replay == NULL;
    cost->measured = work->measured;
    book_frame(&state->timing, cost);
    state->refine_at = cost->rough ? cost->ended + SECONDS_BEFORE_REFINING : 0;
    if (work->asked.screenshot)
        take_screenshot(state);
    return PT_OK;
}

/* At the last frame of a run that goes on, it keeps playing, and so shows each new one. */
static void follow_replay(viewer *state, double now) {
    pt_replay *replay = state->shown.replay;
    if (now >= state->next_refresh_at) {
        const pt_replay_info before = pt_replay_describe(replay);
        pt_error error;
        state->next_refresh_at = now + SECONDS_BETWEEN_REFRESHES;
        if (pt_replay_refresh(replay, &error) != PT_OK) {
            state->next_refresh_at = INFINITY;
            state->running = false;
            say(state, &error);
        }
        const pt_replay_info after = pt_replay_describe(replay);
        state->repaints += after.frame_count != before.frame_count || after.finished != before.finished;
    }
    const pt_replay_info run = pt_replay_describe(replay);
    if (state->running && state->frame + 1 < run.frame_count && now >= state->next_frame_at &&
        !state->asked.go_to_frame) {
        state->next_frame_at = now + 1.0 / REPLAYED_FRAMES_A_SECOND;
        go_to_frame(state, state->frame + 1);
    }
    state->running &= !run.finished || state->frame + 1 < run.frame_count;
}

static double turn_due(const viewer *state) {
    const bool steps = state->running && state->shown.replay == NULL;
    return state->busy             ? INFINITY
           : steps || state->stale ? state->timing.next_turn
           : state->refine_at > 0  ? state->refine_at
                                   : INFINITY;
}

/* A turn ends in a paint, so another is needed only if that is some way off. */
static double paint_due(const viewer *state) {
    const double patience = state->busy ? fmax(4 * state->timing.drawing, 3 * SECONDS_BETWEEN_REPAINTS)
                                        : SECONDS_BETWEEN_REPAINTS;
    return state->repaints > 0        ? state->painted_at + patience
           : state->message_until > 0 ? state->message_until
                                      : INFINITY;
}

static double replay_due(const viewer *state) {
    if (state->shown.replay == NULL || state->busy)
        return INFINITY;
    const bool has_more = state->frame + 1 < pt_replay_describe(state->shown.replay).frame_count;
    return state->running && has_more && !state->asked.go_to_frame
               ? fmin(state->next_frame_at, state->next_refresh_at)
               : state->next_refresh_at;
}

static void wait_for_work(const viewer *state) {
    const double left = fmin(turn_due(state), fmin(paint_due(state), replay_due(state))) - wall_seconds();
    if (isinf(left))
        glfwWaitEvents();
    else if (left > 0)
        glfwWaitEventsTimeout(left);
    else
        glfwPollEvents();
}

static pt_status attend(viewer *state, pt_error *error) {
    if (state->busy && turn_is_done(&state->helper))
        return finish_turn(state, error);
    const double now = wall_seconds();
    if (state->message_until > 0 && now >= state->message_until) {
        state->message_until = 0;
        state->repaints++;
    }
    if (state->shown.replay != NULL && !state->busy)
        follow_replay(state, now);
    if (now >= turn_due(state))
        return begin_turn(state, now, error);
    if (now >= paint_due(state))
        paint(state);
    return PT_OK;
}

/* What was asked to be saved is saved, even if the window was closed straight after. */
static bool has_work_to_end(const viewer *state) {
    const bool has_more = state->key_count > 0 || has_order(&state->asked);
    if (state->scene == NULL && !has_more) /* a scene may take minutes to fill, and nothing is lost with it */
        quick_exit(0);
    return state->busy || has_more;
}

pt_status run_viewer(viewer *state, pt_error *error) {
    state->timing.limit = 1;
    state->asked.count = state->shown.given->scene.count;
    state->now.info = pt_sim_describe(state->shown.sim);
    state->now.dt = pt_scene_describe(state->shown.scene)->dt;
    greet_scene(state);
    if (state->shown.replay != NULL)
        go_to_frame(state, pt_replay_describe(state->shown.replay).finished ? 0 : SIZE_MAX);
    state->next_frame_at = wall_seconds() + SECONDS_BETWEEN_REFRESHES;
    if (!start_worker(&state->helper, &state->shown, glfwPostEmptyEvent)) {
        *error = (pt_error){PT_FAILED, "cannot start a thread"};
        return PT_FAILED;
    }
    pt_status status = PT_OK;
    while (status == PT_OK && (!glfwWindowShouldClose(state->window) || has_work_to_end(state))) {
        wait_for_work(state);
        resize_for_true_scale(state);
        status = attend(state, error);
        act_on_waiting_keys(state);
        update_title(state);
    }
    stop_worker(&state->helper);
    return status;
}
