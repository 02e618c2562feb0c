// Comes before every fragment shader. Places are in eye space: x to the right, y up and z forward.
#version 330 core

uniform usamplerBuffer samples;    // as pt_cast_def describes them
uniform sampler2D occlusion_map;   // how open each pixel is, and its depth
uniform ivec2 size;                // in pixels
uniform int detail;                // samples along each side of a pixel
uniform float focal;               // in pixels
uniform vec3 zenith;               // the world's z
uniform float grain_radius;
uniform bool occluding;

const uint NOTHING = 0xFFFFFFFFu;
const vec3 TO_LIGHT = vec3(-0.42, 0.64, -0.64);

uvec2 sample_at(ivec2 place) {
    return texelFetch(samples, place.y * size.x * detail + place.x).xy;
}

float depth_of(uvec2 found) {
    return found.y == NOTHING ? 1e30 : uintBitsToFloat(found.y);
}

vec3 ray_through(vec2 pixel) {
    return vec3((pixel - 0.5 * vec2(size)) / focal, 1.0);
}

vec3 ray_of_sample(ivec2 place) {
    return ray_through((vec2(place) + 0.5) / float(detail));
}

// The ray's nearest point lies at right angles to the ray, which gives the third component of the miss.
vec3 normal_of(uvec2 found, vec3 ray) {
    vec2 aside = (vec2(uvec2(found.x, found.x >> 10) & 1023u) - 511.5) / 511.5;
    vec3 miss = vec3(aside, -dot(aside, ray.xy));
    return miss - ray * sqrt(max(1.0 - dot(miss, miss), 0.0) / dot(ray, ray));
}

// The share of this pixel at which no grain is nearer than `depth`.
float uncovered(float depth) {
    ivec2 first = ivec2(gl_FragCoord.xy) * detail;
    float share = step(depth, depth_of(sample_at(first)));
    if (detail == 1)
        return share;
    share += step(depth, depth_of(sample_at(first + ivec2(1, 0))));
    share += step(depth, depth_of(sample_at(first + ivec2(0, 1))));
    return 0.25 * (share + step(depth, depth_of(sample_at(first + ivec2(1, 1)))));
}

// How much of the sky a point sees. The taps spiral out from the crevices between grains to the shape of the
// heap. Each pixel of a 4 by 4 block turns the spiral its own way, and `openness_near` averages them again.
float measure_openness(vec3 point, vec3 normal, int taps) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int turn = ((pixel.x ^ pixel.y) & 1) * 8 + (pixel.y & 1) * 4 + ((pixel.x ^ pixel.y) & 2) + (pixel.y & 2) / 2;
    float phase = (float(turn) + 0.5) / 16.0;
    float grain = grain_radius * focal / point.z;
    float inner = max(0.35 * grain, 1.0);
    float outer = max(min(14.0 * grain, 0.3 * float(size.y)), max(4.0 * inner, 0.045 * float(size.y)));
    float growth = pow(outer / inner, 1.0 / float(taps));
    float reach = inner * pow(growth, fract(phase * 5.0));
    vec2 way = vec2(cos(6.2831853 * phase), sin(6.2831853 * phase));
    float hidden = 0.0;
    for (int k = 0; k < taps; k++) {
        ivec2 place = clamp(ivec2((gl_FragCoord.xy + way * reach) * float(detail)), ivec2(0), size * detail - 1);
        vec3 apart = ray_of_sample(place) * min(depth_of(sample_at(place)), 4.0 * point.z) - point;
        apart *= focal / (reach * point.z);
        float squared = dot(apart, apart) + 1e-6;
        hidden += max(dot(apart, normal) * inversesqrt(squared) - 0.05, 0.0) / (1.0 + 0.012 * squared);
        way = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688) * way; // the golden angle
        reach *= growth;
    }
    float open = max(1.0 - 1.75 * hidden / float(taps), 0.0);
    return open * open;
}

float openness_near(float depth) {
    if (!occluding)
        return 1.0;
    float tolerance = 1.0 / max(grain_radius, 6.0 * depth / focal);
    int side = 2 * detail;
    ivec2 first = ivec2(gl_FragCoord.xy) - side / 2 + 1;
    vec2 sum = vec2(1e-4);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            vec2 found = texelFetch(occlusion_map, clamp(first + ivec2(x, y), ivec2(0), size - 1), 0).xy;
            float apart = min(abs(found.y - depth) * tolerance, 100.0);
            sum += vec2(found.x, 1.0) / (1.0 + 4.0 * apart * apart);
        }
    }
    return sum.x / sum.y;
}

vec3 lit(vec3 colour, vec3 normal, vec3 ray, float open) {
    float sky = 0.36 + 0.14 * dot(normal, zenith);
    float sun = max(dot(normal, TO_LIGHT), 0.0) * mix(0.14, 1.0, open);
    float gloss = max(dot(normal, normalize(TO_LIGHT - normalize(ray))), 0.0);
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    return colour * (sky * mix(0.08, 1.15, open) + 0.8 * sun) + sun * (0.03 * gloss + 0.3 * gloss * gloss * gloss * gloss);
}

vec3 to_display(vec3 light) {
    return pow(clamp(light, 0.0, 1.0), vec3(1.0 / 2.2));
}
