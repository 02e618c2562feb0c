// Glass with enough light on it to show its shape. It is fainter in front of particles, which matter more.
uniform vec3 tint;
in vec3 point;
out vec4 result;

void main() {
    vec3 normal = facet_normal(point);
    float grazing = 1.0 + dot(normal, normalize(point));
    float lamp = max(dot(normal, TO_LIGHT), 0.0);
    float opacity = (0.035 + 0.13 * lamp * lamp + 0.1 * grazing * grazing) * mix(0.3, 1.0, uncovered(1e29));
    result = vec4(tint, 1.0) * opacity * uncovered(point.z);
}
