// A map matters most where the particles are, so both must show there. Particles keep their shapes, and take more of a
// cell's colour the higher its value is: as through stained glass if it is in front, and as if lit by it if it is close
// behind. Elsewhere the map is solid.
uniform sampler2D palette, layer, layer_nearness;
uniform float nearest;
out vec4 result; // with the coverage multiplied in

const float GLOW_IN_RADII = 24.0; // the depth of particles through which half of a cell's colour shows

float stain(float share, float depth_of_cover) {
    if (depth_of_cover <= 0.0)
        return mix(0.3, 0.9, smoothstep(0.0, 0.3, share));
    float cover = depth_of_cover / (GLOW_IN_RADII * particle_radius);
    return 0.8 * smoothstep(FOOT_OF_BAR, 0.4, share) / (1.0 + cover * cover);
}

vec4 colour_at(ivec2 place) {
    float nearness = texelFetch(layer_nearness, place, 0).x;
    if (nearness == 0.0)
        return vec4(0.0);
    vec2 cell = texelFetch(layer, place, 0).xy;
    vec3 colour = texelFetch(palette, ivec2(255.0 * cell.x + 0.5, 0), 0).rgb;
    uvec2 found = sample_at(place);
    if (found.y == NOTHING)
        return vec4(to_display(colour * cell.y), 1.0) * mix(0.7, 1.0, min(cell.x / FOOT_OF_BAR, 1.0));
    vec3 ray = ray_of_sample(place);
    float facing = -dot(normal_of(found, ray), normalize(ray));
    float depth_of_cover = nearest / nearness - depth_of(found);
    float light = depth_of_cover <= 0.0 ? cell.y * mix(0.35, 1.1, facing) : facing;
    return vec4(to_display(colour * light), 1.0) * stain(cell.x, depth_of_cover);
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * detail;
    float nearness = 0.0;
    for (int k = 0; k < detail * detail; k++)
        nearness += texelFetch(layer_nearness, first + ivec2(k & 1, k >> 1), 0).x;
    if (nearness == 0.0)
        discard;
    vec4 sum = vec4(0.0);
    for (int k = 0; k < detail * detail; k++)
        sum += colour_at(first + ivec2(k & 1, k >> 1));
    result = sum / float(detail * detail);
}
