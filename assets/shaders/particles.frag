uniform sampler2D palette;
out vec4 result; // with the coverage multiplied in

vec3 light_of(uvec2 found, vec3 ray, vec2 open) {
    vec3 normal = normal_of(found, ray);
    vec3 colour = texelFetch(palette, ivec2(found.x >> 20 & 255u, 0), 0).rgb;
    vec3 ink = vec3(dot(colour, vec3(0.2, 0.7, 0.1)) > 0.3 ? 0.02 : 0.9);
    vec3 light = lit(mix(colour, ink, 0.7 / 7.0 * float(found.x >> 28 & 7u)), normal, ray, open);
    float rim = float(found.x >> 31) * smoothstep(-0.8, -0.5, dot(normal, normalize(ray)));
    return mix(light, vec3(0.1, 1.0, 0.5), rim);
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * detail;
    vec2 depths = vec2(1e30, 0.0); // the nearest and furthest
    for (int k = 0; k < detail * detail; k++) {
        float depth = depth_of(sample_at(first + ivec2(k & 1, k >> 1)));
        depths = depth < 1e30 ? vec2(min(depths.x, depth), max(depths.y, depth)) : depths;
    }
    if (depths.y == 0.0)
        discard;
    vec4 open = openness_near(depths);
    vec4 sum = vec4(0.0);
    for (int k = 0; k < detail * detail; k++) {
        ivec2 place = first + ivec2(k & 1, k >> 1);
        uvec2 found = sample_at(place);
        bool is_near = 2.0 * depth_of(found) < depths.x + depths.y;
        if (found.y != NOTHING)
            sum += vec4(light_of(found, ray_of_sample(place), is_near ? open.xy : open.zw), 1.0);
    }
    result = vec4(to_display(sum.rgb / sum.a), 1.0) * sum.a / float(detail * detail);
}
