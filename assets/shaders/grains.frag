uniform sampler2D palette;
out vec4 result; // with the coverage multiplied in

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * detail;
    float open = -1.0;
    vec4 sum = vec4(0.0);
    for (int k = 0; k < detail * detail; k++) {
        ivec2 place = first + ivec2(k & 1, k >> 1);
        uvec2 found = sample_at(place);
        if (found.y == NOTHING)
            continue;
        if (open < 0.0)
            open = openness_near(depth_of(found));
        vec3 ray = ray_of_sample(place);
        vec3 normal = normal_of(found, ray);
        vec3 colour = texelFetch(palette, ivec2(found.x >> 20 & 255u, 0), 0).rgb;
        vec3 ink = vec3(dot(colour, vec3(0.2, 0.7, 0.1)) > 0.3 ? 0.02 : 0.9);
        vec3 light = lit(mix(colour, ink, 0.8 / 7.0 * float(found.x >> 28 & 7u)), normal, ray, open);
        if (found.x >> 31 != 0u)
            light = mix(light, vec3(0.1, 1.0, 0.5), smoothstep(-0.8, -0.5, dot(normal, normalize(ray))));
        sum += vec4(light, 1.0);
    }
    if (sum.a == 0.0)
        discard;
    result = vec4(to_display(sum.rgb / sum.a), 1.0) * sum.a / float(detail * detail);
}
