out vec3 result;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy) * detail;
    uvec2 found = sample_at(place);
    if (found.y == NOTHING)
        discard;
    vec3 ray = ray_of_sample(place);
    result = vec3(measure_openness(ray * depth_of(found), normal_of(found, ray)), depth_of(found));
}
