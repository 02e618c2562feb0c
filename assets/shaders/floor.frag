// A wall that particles can lie on takes their shade. It is solid only where nothing is behind it, since a shelf must
// not hide the particles under it.
uniform vec3 floor_tint;
in vec3 point;
out vec4 result;

void main() {
    float shown = uncovered(point.z);
    if (shown == 0.0)
        discard;
    vec4 open = openness_near(vec2(point.z));
    float opacity = mix(0.3, 0.9, uncovered(1e29));
    result = vec4(floor_tint * mix(0.3, 1.0, sqrt(0.5 * (open.x + open.y))), 1.0) * opacity * shown;
}
