in vec3 point;
flat in vec3 normal;
out vec3 result;

void main() {
    if (sample_at(ivec2(gl_FragCoord.xy) * detail).y != NOTHING)
        discard;
    result = vec3(measure_openness(point, normal), point.z);
}
