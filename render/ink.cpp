/* Through a Dear ImGui context of its own, which has no window and takes no input. */
#include "render/ink.h"

#include "render/assets.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

struct pt_ink {
    ImGuiContext *own, *before;
    float font_pixels;
    pt_colour halo;
};

static void add_font(float pixels) {
    static const ImWchar latin_greek_cyrillic[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0};
    const pt_asset font = pt_asset_named("DejaVuSans.ttf");
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char *>(font.bytes), (int)font.size, pixels,
                                               &config, latin_greek_cyrillic);
}

/* From 1.92, Dear ImGui makes glyphs as they are needed, at the framebuffer's scale. */
void pt_use_font(float pixels, float pixels_for_each_unit) {
    ImGuiIO &io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 19200
    if (io.Fonts->Fonts.empty())
        add_font(pixels);
    ImGui::GetStyle().FontSizeBase = pixels / pixels_for_each_unit;
#else
    ImGui_ImplOpenGL3_NewFrame(); /* the first makes a font texture of its own */
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    io.Fonts->Clear();
    add_font(pixels);
    ImGui_ImplOpenGL3_CreateFontsTexture();
    io.FontGlobalScale = 1 / pixels_for_each_unit;
#endif
}

static void enter(pt_ink *ink) {
    ink->before = ImGui::GetCurrentContext();
    ImGui::SetCurrentContext(ink->own);
}

/* Dear ImGui cannot be told of a failure, and would write through the null pointer. */
static void *allocate_or_exit(size_t bytes, void * /*context*/) {
    const int run_failed = 3;
    void *data = malloc(bytes);
    if (data == nullptr && bytes > 0) {
        fprintf(stderr, "particles: out of main memory: drawing text needs %zu bytes more\n", bytes);
        _Exit(run_failed);
    }
    return data;
}

pt_ink *pt_ink_create(void) {
    ImGui::SetAllocatorFunctions(allocate_or_exit, [](void *data, void * /*context*/) { free(data); });
    auto *ink = static_cast<pt_ink *>(calloc(1, sizeof(pt_ink)));
    if (ink == nullptr)
        return nullptr;
    ImGuiContext *before = ImGui::GetCurrentContext();
    ink->own = ImGui::CreateContext();
    ImGui::SetCurrentContext(ink->own);
    ImGui::GetIO().IniFilename = nullptr;
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
        ImGui::DestroyContext(ink->own);
        free(ink);
        ink = nullptr;
    }
    ImGui::SetCurrentContext(before);
    return ink;
}

void pt_ink_free(pt_ink *ink) {
    if (ink == nullptr)
        return;
    enter(ink);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(ink->own);
    ImGui::SetCurrentContext(ink->before);
    free(ink);
}

void pt_begin_ink(pt_ink *ink, pt_size size, float font_pixels, pt_colour halo) {
    enter(ink);
    if (font_pixels != ink->font_pixels)
        pt_use_font(font_pixels, 1);
    ink->font_pixels = font_pixels;
    ink->halo = halo;
    ImGui::GetIO().DisplaySize = ImVec2((float)size.width, (float)size.height);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void pt_finish_ink(pt_ink *ink) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    ImGui::SetCurrentContext(ink->before);
}

static ImU32 packed(pt_colour colour, float opacity) {
    return ImGui::ColorConvertFloat4ToU32(ImVec4(colour.r, colour.g, colour.b, opacity));
}

void pt_ink_text(const pt_ink *ink, pt_point place, pt_point anchor, pt_colour colour, const char *text) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    const ImVec2 size = ImGui::CalcTextSize(text);
    const ImVec2 corner(std::round(place.x - anchor.x * size.x), std::round(place.y - anchor.y * size.y));
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            list->AddText(ImVec2(corner.x + (float)x, corner.y + (float)y), packed(ink->halo, 0.6F), text);
    list->AddText(corner, packed(colour, 1), text);
}

void pt_ink_line(pt_point from, pt_point to, float width, pt_colour colour) {
    ImGui::GetBackgroundDrawList()->AddLine(ImVec2(from.x, from.y), ImVec2(to.x, to.y), packed(colour, 1),
                                            width);
}

void pt_ink_box(pt_point top_left, pt_point bottom_right, pt_colour colour) {
    ImGui::GetBackgroundDrawList()->AddRectFilled(
        ImVec2(std::round(top_left.x), std::round(top_left.y)),
        ImVec2(std::round(bottom_right.x), std::round(bottom_right.y)), packed(colour, 1));
}
