// A cell at the foot of the colour bar must hide neither particles nor other cells. It counts as far behind all else,
// so it shows only where nothing more is to be seen. Each of four samples turns solid at another value, or one cell
// just under the limit would be a window, and a bright far cell would seem to be a near one.
uniform float nearest;
uniform vec3 shown_min, shown_max; // measured as `arm` is
in vec3 point;
in vec3 arm;
flat in float share;
out vec2 result; // the place on the colour bar, and the light

const float BEHIND = 1e6;

void main() {
    vec3 normal = facet_normal(point);
    if (any(lessThan(arm, shown_min)) || any(greaterThan(arm, shown_max)))
        discard;
    ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
    float least_solid = FOOT_OF_BAR * float(1 + 2 * (odd.x ^ odd.y) + odd.y) / 4.0;
    gl_FragDepth = nearest / (point.z * (share < least_solid ? BEHIND : 1.0));
    result = vec2(share, 0.7 + 0.3 * smoothstep(-0.4, 0.9, dot(normal, TO_LIGHT)));
}
