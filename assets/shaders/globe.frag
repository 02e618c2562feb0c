// A spherical wall, ray-cast: solid if it is the ball, and otherwise glass with a bright rim.
uniform vec4 globe; // centre and radius
uniform vec3 tint;
uniform float glass, half_width;
uniform bool is_ball;
out vec4 result;

void main() {
    vec3 ray = ray_through(gl_FragCoord.xy);
    float along = dot(globe.xyz, ray) / dot(ray, ray);
    vec3 miss = (ray * along - globe.xyz) / globe.w;
    float pixels_inside = (1.0 - length(miss)) * globe.w * focal / max(along, 1e-3 * globe.w);
    float inset = sqrt(max(1.0 - dot(miss, miss), 0.0) / dot(ray, ray));
    float front = along - inset * globe.w;
    float back = along + inset * globe.w;
    if (pixels_inside < -0.5 || back <= 0.0)
        discard;
    float coverage = min(pixels_inside + 0.5, 1.0);
    if (is_ball && front > 0.0) {
        // A trace shows through the particles, so that it can be found again.
        vec3 colour = to_display(lit(vec3(0.75, 0.78, 0.8), miss - ray * inset, ray, vec2(0.8)));
        result = vec4(colour, 1.0) * coverage * mix(0.13, 1.0, uncovered(front));
        return;
    }
    float grazing = 1.0 - inset * length(ray);
    float rim = 0.6 * clamp(2.0 * half_width + 0.5 - pixels_inside, 0.0, 1.0);
    float layers = (front > 0.0 ? uncovered(front) : 0.0) + uncovered(back);
    result = vec4(tint, 1.0) * coverage * 0.5 * layers * max(rim, glass * (0.05 + 0.2 * grazing * grazing));
}
