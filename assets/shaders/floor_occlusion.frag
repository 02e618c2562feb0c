in vec3 point;
flat in vec3 normal;
out vec2 result;

void main() {
    if (sample_at(ivec2(gl_FragCoord.xy) * detail).y != NOTHING)
        discard;
    result = vec2(measure_openness(point, normal, 8 * detail), point.z);
}
