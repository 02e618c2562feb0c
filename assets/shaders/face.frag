// A flat wall. One that grains can lie on is nearly solid, and takes their shade.
uniform vec3 tint, floor_tint;
uniform bool is_floor;
in vec3 point;
flat in vec3 normal;
out vec4 result;

void main() {
    float shown = uncovered(point.z);
    if (shown == 0.0)
        discard;
    if (is_floor) {
        // Solid only where nothing is behind it, since a shelf must not hide the grains under it.
        float opacity = mix(0.3, 0.9, uncovered(1e29));
        result = vec4(floor_tint * mix(0.3, 1.0, sqrt(openness_near(point.z))), 1.0) * opacity * shown;
        return;
    }
    float grazing = 1.0 - abs(dot(normal, normalize(point)));
    result = vec4(tint, 1.0) * (0.025 + 0.07 * grazing * grazing) * shown;
}
