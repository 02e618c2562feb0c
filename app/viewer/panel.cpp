/* The panel and the overlays, in Dear ImGui. It reads the viewer's state, and changes it as the keys do. */
#include "app/viewer/viewer.h"
#include "render/assets.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <iterator>

static const float FONT_PIXELS = 15;
static const ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                      ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;
static const ImGuiWindowFlags OVERLAY = FIXED | ImGuiWindowFlags_NoInputs |
                                        ImGuiWindowFlags_AlwaysAutoResize |
                                        ImGuiWindowFlags_NoFocusOnAppearing;

static float em(float count) {
    return count * ImGui::GetFontSize();
}

static ImVec4 grey(float level, float opacity = 1) {
    return {level, level * 1.08F, level * 1.27F, opacity};
}

static ImVec4 accent(float opacity) {
    return {1.0F, 0.62F, 0.36F, opacity};
}

/* The font is made in real pixels, so it is sharp whether or not the system scales the window's coordinates.
 */
static void follow_scale(viewer *state) {
    const float scale = content_scale(state);
    if (scale == state->panel_scale)
        return;
    state->panel_scale = scale;
    const auto pixels = (float)pixels_for_each_unit(state);
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = ImVec2(12, 10);
    style.ItemSpacing = ImVec2(6, 4);
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = 3;
    style.ScaleAllSizes(scale / pixels);
    pt_use_font(std::round(FONT_PIXELS * scale), pixels);
    ImVec4 *colours = style.Colors;
    colours[ImGuiCol_WindowBg] = colours[ImGuiCol_PopupBg] = grey(0.115F);
    colours[ImGuiCol_Text] = ImVec4(0.88F, 0.9F, 0.93F, 1);
    colours[ImGuiCol_TextDisabled] = grey(0.55F);
    colours[ImGuiCol_Header] = grey(0.16F);
    colours[ImGuiCol_FrameBg] = colours[ImGuiCol_Button] = grey(0.2F);
    colours[ImGuiCol_FrameBgHovered] = colours[ImGuiCol_ButtonHovered] = colours[ImGuiCol_HeaderHovered] =
        grey(0.27F);
    colours[ImGuiCol_FrameBgActive] = colours[ImGuiCol_ButtonActive] = colours[ImGuiCol_HeaderActive] =
        grey(0.33F);
    colours[ImGuiCol_SliderGrab] = accent(0.55F);
    colours[ImGuiCol_CheckMark] = colours[ImGuiCol_SliderGrabActive] = accent(1);
}

static void label(const char *text) {
    ImGui::TextDisabled("%s", text);
    ImGui::SameLine(em(6.2F));
    ImGui::SetNextItemWidth(-1);
}

static void control(const char *text) {
    ImGui::AlignTextToFramePadding();
    label(text);
}

static bool section(const char *title) {
    ImGui::Spacing();
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

struct button {
    const char *text;
    int key;
};

static void buttons(viewer *state, std::initializer_list<button> row) {
    const auto count = (float)row.size();
    const float width =
        (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count;
    for (const button &one : row) {
        if (&one != row.begin())
            ImGui::SameLine();
        if (ImGui::Button(one.text, ImVec2(width, 0)))
            act(state, one.key);
    }
}

static bool slider(const char *text, double *value, double low, double high, const char *format) {
    control(text);
    ImGui::PushID(text);
    const bool moved = ImGui::SliderScalar("", ImGuiDataType_Double, value, &low, &high, format);
    ImGui::PopID();
    return moved;
}

static void draw_plot(const double (*points)[2], size_t count, double time) {
    double top = 0;
    double now = 0;
    for (size_t k = 0; k < count; k++) {
        top = std::max(top, points[k][1]);
        now = points[k][0] <= time * (1 + 1e-12) ? points[k][1] : now;
    }
    label("kinetic");
    ImGui::Text("%.4g J", now);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, em(3.2F));
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImGui::Dummy(size);
    list->AddRectFilled(corner, ImVec2(corner.x + size.x, corner.y + size.y),
                        ImGui::GetColorU32(grey(0.075F)), em(0.2F));
    if (count < 2 || top <= 0)
        return;
    const auto place = [&](double at, double energy) {
        return ImVec2(corner.x +
                          size.x * (float)((at - points[0][0]) / (points[count - 1][0] - points[0][0])),
                      corner.y + size.y * (float)(0.95 - 0.88 * energy / top));
    };
    for (size_t k = 0; k < count; k += count / MOST_PLOTTED + 1)
        list->PathLineTo(place(points[k][0], points[k][1]));
    list->PathStroke(ImGui::GetColorU32(accent(1)), 0, em(0.1F));
    list->AddCircleFilled(place(std::clamp(time, points[0][0], points[count - 1][0]), now), em(0.17F),
                          ImGui::GetColorU32(ImGuiCol_Text));
}

static void draw_status(const viewer *state) {
    const pt_sim_info *info = &state->now.info;
    const tally *rate = &state->timing.shown;
    const double seconds = rate->seconds > 0 ? rate->seconds : 1;
    label("time");
    ImGui::Text("%.5g s, step %" PRIu64, info->time, info->step);
    label("particles");
    ImGui::Text("%" PRIu64, info->particles);
    if (state->shown.replay == nullptr) {
        label("steps/s");
        ImGui::Text("%.0f (%.2g × real time)", rate->steps / seconds, rate->steps / seconds * state->now.dt);
    }
    label("frames/s");
    ImGui::Text("%.0f (drawing %.0f %%)", rate->frames / seconds, 100 * rate->drawing / seconds);
    label("back end");
    ImGui::TextWrapped("%s", state->device);
    label("picture");
    const char *why = pt_why_host_copy(state->painter);
    ImGui::TextUnformatted(why != nullptr ? "copied through the host" : "CUDA-GL interop");
    if (why != nullptr && ImGui::IsItemHovered())
        ImGui::SetTooltip("Because %s", why);
}

static void draw_run(viewer *state) {
    static const double limits[] = {0.001, 0.01, 0.1, 1, INFINITY};
    static const char *const limit_names[] = {"1/1000 of real time", "1/100 of real time",
                                              "1/10 of real time", "real time", "no limit"};
    buttons(state, {{state->running ? "Pause###go" : "Run###go", ' '}, {"Step", '.'}, {"Reset", 'R'}});
    control("scene");
    if (ImGui::BeginCombo("##scene", state->name, ImGuiComboFlags_HeightLargest)) {
        for (int k = 0; pt_builtin_at((size_t)k) != nullptr; k++)
            if (ImGui::Selectable(pt_builtin_at((size_t)k)->name))
                act(state, KEY_OF_FIRST_SCENE + k);
        ImGui::Separator();
        ImGui::SetNextItemWidth(em(6));
        ImGui::InputScalar("particles (0: its own)", ImGuiDataType_U64, &state->asked.count);
        ImGui::EndCombo();
    }
    auto limit = (int)(std::find(std::begin(limits), std::end(limits), state->timing.limit) - limits);
    control("at most");
    if (ImGui::Combo("##limit", &limit, limit_names, IM_ARRAYSIZE(limit_names)))
        state->timing.limit = limits[limit];
    draw_status(state);
    draw_plot(state->energies, state->plotted, state->now.info.time);
}

static void draw_replay(viewer *state) {
    const pt_replay_info run = pt_replay_describe(state->shown.replay);
    buttons(state, {{state->running ? "Pause###go" : "Play###go", ' '},
                    {"<", GLFW_KEY_LEFT},
                    {">", GLFW_KEY_RIGHT},
                    {"Last", GLFW_KEY_END}});
    auto frame = (int)std::min(state->frame, run.frame_count - 1);
    char time[64];
    snprintf(time, sizeof time, "%.5g s", run.frames[frame].time);
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderInt("##time", &frame, 0, (int)run.frame_count - 1, time, ImGuiSliderFlags_NoInput)) {
        go_to_frame(state, (size_t)frame);
        state->running = false;
    }
    label("frame");
    ImGui::Text("%d of %zu%s", frame + 1, run.frame_count, run.finished ? "" : ", unfinished");
    draw_status(state);
    draw_plot(run.energies, run.row_count, state->now.info.time);
}

/* A slider shows the order that waits or is under way, or else what the simulation has. */
static void edit_slider(viewer *state, const char *text, bool orders::*is_set, double orders::*wanted,
                        double value, double low, double high) {
    value = state->asked.*is_set                 ? state->asked.*wanted
            : state->busy && state->sent.*is_set ? state->sent.*wanted
                                                 : value;
    const bool is_given = !std::isnan(value);
    value = is_given ? value : low;
    if (slider(text, &value, low, high, is_given ? "%.2f" : "not given")) {
        state->asked.*is_set = state->stale = true;
        state->asked.*wanted = value;
    }
}

static void draw_physics(viewer *state) {
    orders *asked = &state->asked;
    const double *shown = asked->set_gravity                       ? asked->gravity
                          : state->busy && state->sent.set_gravity ? state->sent.gravity
                                                                   : state->now.gravity;
    double gravity[3] = {shown[0], shown[1], shown[2]};
    const double *first = state->scene->gravity;
    const double strength = std::hypot(first[0], first[1], first[2]);
    const double most = strength > 0 ? 2 * strength : 20;
    const char *const names[] = {"gravity x", "gravity y", "gravity z"};
    for (int axis = 0; axis < 3; axis++) {
        if (slider(names[axis], &gravity[axis], -most, most, most >= 1 ? "%.2f m/s²" : "%.3g m/s²")) {
            std::copy(gravity, gravity + 3, asked->gravity);
            asked->set_gravity = state->stale = true;
        }
    }
    edit_slider(state, "friction", &orders::set_friction, &orders::friction, state->now.friction, 0, 1.5);
    edit_slider(state, "restitution", &orders::set_restitution, &orders::restitution, state->now.restitution,
                0.01, 1);
    control("of");
    if (ImGui::BeginCombo("##material", asked->material != nullptr ? asked->material : "all materials")) {
        for (size_t k = 0; k <= state->scene->material_count; k++) {
            const char *name = k > 0 ? state->scene->materials[k - 1].name : nullptr;
            ImGui::PushID((int)k);
            if (ImGui::Selectable("")) {
                asked->material = name;
                state->stale = true;
            }
            ImGui::SameLine();
            ImGui::TextUnformatted(
                name != nullptr ? name : "all materials"); /* as a label, ## would hide the rest */
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    buttons(state,
            {{state->now.has_ball ? "Remove ball###ball" : "Add ball###ball", 'B'}, {"Add grains", 'D'}});
}

/* Two numbers to type, and a button. Returns whether that was pressed. */
static bool edit_range(const char *id, double wanted[2], const char *button, bool *typed) {
    control("range");
    ImGui::PushID(id);
    ImGui::SetNextItemWidth(-em(3.1F));
    *typed = ImGui::InputScalarN("", ImGuiDataType_Double, wanted, 2, nullptr, nullptr, "%.3g");
    ImGui::SameLine();
    const bool pressed = ImGui::Button(button, ImVec2(-1, 0));
    ImGui::PopID();
    return pressed;
}

static bool take_range(const double wanted[2], double range[2]) {
    const bool is_valid =
        (float)wanted[0] < (float)wanted[1] && std::fabs(wanted[0]) + std::fabs(wanted[1]) < 1e30;
    if (is_valid)
        std::copy(wanted, wanted + 2, range);
    return is_valid;
}

static bool draw_colours(viewer *state) {
    pt_view *view = &state->view;
    const char *titles[PT_MAX_FIELDS];
    pt_field fields[PT_MAX_FIELDS];
    int count = 0;
    int chosen = 0;
    for (auto field = PT_FIELD_SPEED; pt_field_name(field) != nullptr; field = (pt_field)(field + 1)) {
        if (field == view->color)
            chosen = count;
        else if (view->lacks[field])
            continue;
        fields[count] = field;
        titles[count++] = pt_field_describe(field).title;
    }
    control("colour");
    bool changed = ImGui::Combo("##colour", &chosen, titles, count, count);
    if (!pt_field_describe(view->color).is_categorical) {
        double *range = view->range[view->color];
        double wanted[2] = {range[0], range[1]};
        bool typed = false;
        if (edit_range("range", wanted, "Fit", &typed)) {
            wanted[1] = state->cast.range[1];
            wanted[0] = view->color == PT_FIELD_LOAD ? wanted[1] / 1000 : state->cast.range[0];
            typed = true;
        }
        changed |= typed && take_range(wanted, range);
    }
    view->color = changed ? fields[chosen] : view->color;
    return changed;
}

static void draw_map(viewer *state) {
    const char *titles[PT_MAP_QUANTITIES + 1];
    for (int k = 0; k < PT_MAP_QUANTITIES; k++)
        titles[k] = pt_map_quantity_describe((pt_map_quantity)k).title;
    titles[PT_MAP_QUANTITIES] = "none";
    pt_view *view = &state->view;
    auto quantity = (int)view->map;
    control("wall map");
    if (ImGui::Combo("##map", &quantity, titles, IM_ARRAYSIZE(titles)))
        show_map(state, (pt_map_quantity)quantity);
    if (view->map == PT_MAP_QUANTITIES)
        return;
    double wanted[2];
    bool typed = false;
    pt_shown_map_range(state->painter, view, wanted);
    if (edit_range("map range", wanted, "Auto", &typed)) {
        std::fill(view->map_range, view->map_range + 2, NAN);
        state->stale = true;
    }
    state->stale |= typed && take_range(wanted, view->map_range);
}

static bool draw_clip(viewer *state) {
    static const char *const sides[] = {"off",     "hide -x", "hide +x", "hide -y",
                                        "hide +y", "hide -z", "hide +z"};
    pt_view *view = &state->view;
    double *normal = view->clip_normal;
    auto axis = (int)(std::max_element(normal, normal + 3,
                                       [](double a, double b) { return std::fabs(a) < std::fabs(b); }) -
                      normal);
    int side = view->clipped ? 1 + 2 * axis + (normal[axis] > 0 ? 1 : 0) : 0;
    control("clip");
    bool changed = ImGui::Combo("##clip", &side, sides, IM_ARRAYSIZE(sides));
    view->clipped = side > 0;
    if (changed && view->clipped) {
        axis = (side - 1) / 2;
        std::fill(normal, normal + 3, 0.0);
        normal[axis] = side % 2 == 0 ? 1 : -1;
    }
    const pt_bounds *stage = &state->home.stage;
    if (view->clipped)
        changed |= slider("at", &view->clip_point[axis], stage->min[axis], stage->max[axis], "%.4g m");
    return changed;
}

static void draw_view(viewer *state) {
    static const char *const styles[] = {"glass", "outline", "hidden"};
    pt_view *view = &state->view;
    buttons(state, {{"Fit", 'F'}, {"Home", 'H'}, {"X", 'X'}, {"Y", 'Y'}, {"Z", 'Z'}});
    state->stale |= draw_colours(state);
    if (view->has_maps)
        draw_map(state);
    state->stale |= draw_clip(state);
    auto style = (int)view->walls;
    control("walls");
    state->stale |= ImGui::Combo("##walls", &style, styles, IM_ARRAYSIZE(styles));
    view->walls = (pt_wall_style)style;
    state->stale |= ImGui::Checkbox("occlusion", &view->occlusion);
    ImGui::SameLine();
    state->stale |= ImGui::Checkbox("legend", &view->legend);
    ImGui::SameLine();
    state->stale |= ImGui::Checkbox("light", &view->light);
}

static void draw_controls(viewer *state) {
    const bool is_live = state->shown.replay == nullptr;
    (is_live ? draw_run : draw_replay)(state);
    if (is_live && section("Physics"))
        draw_physics(state);
    if (section("View"))
        draw_view(state);
    const bool saves = section("Save");
    if (saves && is_live)
        buttons(state, {{"Snapshot", 'S'}, {"Scene", 'V'}, {"Picture", 'P'}});
    else if (saves)
        buttons(state, {{"Picture", 'P'}});
    ImGui::Spacing();
    ImGui::TextDisabled("Press ? for the keys");
}

/* `x` and `y` are shares of the picture. */
static void begin_overlay(const char *name, float left, float x, float y, ImVec4 colour) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(
        ImVec2(left + em(1) + x * (size.x - left - em(2)), em(3.5F) + y * (size.y - em(5))), ImGuiCond_Always,
        ImVec2(x, y));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colour);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::Begin(name, nullptr, OVERLAY);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

static void draw_message(const char *name, float left, float y, const pt_error *message, const char *advice) {
    begin_overlay(name, left, 0.5F, y,
                  message->status != PT_OK ? ImVec4(0.45F, 0.1F, 0.1F, 0.95F) : grey(0.2F, 0.95F));
    ImGui::PushTextWrapPos(std::min(em(36), ImGui::GetIO().DisplaySize.x - left - em(3)));
    ImGui::Text("%s%s", message->message, advice);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

static void draw_chosen(const viewer *state, float left) {
    const pt_particle *particle = &state->now.chosen;
    begin_overlay("chosen", left, 0, 0, grey(0.115F, 0.92F));
    label("grain");
    ImGui::Text("%" PRIu32 ", of %s%s", particle->id, state->scene->materials[particle->material].name,
                particle->frozen ? ", frozen" : "");
    label("radius");
    ImGui::Text("%.5g m%s", particle->radius, state->view.lacks[PT_FIELD_SHAPE] ? "" : ", by volume");
    label("position");
    ImGui::Text("%.6g, %.6g, %.6g m", particle->position[0], particle->position[1], particle->position[2]);
    label("velocity");
    ImGui::Text("%.4g, %.4g, %.4g m/s", particle->velocity[0], particle->velocity[1], particle->velocity[2]);
    label("spin");
    ImGui::Text("%.4g, %.4g, %.4g rad/s", particle->spin[0], particle->spin[1], particle->spin[2]);
    ImGui::End();
}

static void draw_help(const viewer *state, float left) {
    begin_overlay("keys", left, 0.5F, 0.4F, grey(0.115F, 0.95F));
    for (const shortcut *one = shortcuts; one->keys != nullptr; one++) {
        if ((one->applies & (state->shown.replay != nullptr ? REPLAY : LIVE)) == 0)
            continue;
        ImGui::TextColored(accent(1), "%s", one->keys);
        ImGui::SameLine(em(7));
        ImGui::TextUnformatted(one->does);
    }
    ImGui::End();
}

/* Before 1.87, Dear ImGui reads the mouse once a frame, so a quick click would land where the pointer went
 * next. */
static void replay_click(viewer *state) {
    const click next = state->clicks[0];
    const bool is_new = state->click_count > 0;
    if (is_new) {
        std::copy(state->clicks + 1, state->clicks + state->click_count, state->clicks);
        state->click_count--;
        state->panel_is_pressed = next.down;
        state->repaints = 3;
    }
#if IMGUI_VERSION_NUM < 18700
    ImGuiIO &io = ImGui::GetIO();
    const double pixels = pixels_for_each_unit(state);
    io.MouseDown[0] = state->panel_is_pressed;
    if (is_new)
        io.MousePos = ImVec2((float)(next.cursor[0] / pixels), (float)(next.cursor[1] / pixels));
#endif
}

void draw_panel(viewer *state) {
    follow_scale(state);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    replay_click(state);
    ImGui::NewFrame();
    const auto left = (float)(panel_width(state) / pixels_for_each_unit(state));
    if (state->has_panel) {
        ImGui::SetNextWindowPos(ImVec2(0, 0));
        ImGui::SetNextWindowSize(ImVec2(left, ImGui::GetIO().DisplaySize.y));
        ImGui::Begin("panel", nullptr, FIXED | ImGuiWindowFlags_NoBringToFrontOnFocus);
        if (state->scene != nullptr)
            draw_controls(state);
        else
            ImGui::TextUnformatted("Loading the scene...");
        ImGui::End();
    }
    if (state->scene != nullptr && state->now.chosen.id != PT_NO_PARTICLE)
        draw_chosen(state, left);
    if (state->halt.status != PT_OK)
        draw_message("halt", left, 0.25F, &state->halt,
                     state->halt.status == PT_UNSTABLE ? "\n\nR resets the run." : "");
    if (state->message_until > 0)
        draw_message("message", left, 1, &state->message, "");
    if (state->has_help)
        draw_help(state, left);
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool open_panel(viewer *state) {
    ImGui::SetCurrentContext(ImGui::CreateContext());
    ImGui::GetIO().IniFilename = nullptr;
    return ImGui_ImplGlfw_InitForOpenGL(state->window, true) && ImGui_ImplOpenGL3_Init("#version 330 core");
}

void close_panel(void) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

bool panel_takes_keys(void) {
    return ImGui::GetIO().WantTextInput;
}

bool panel_has_popup(void) {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}
