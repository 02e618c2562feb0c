// Comes before every fragment shader. Places are in eye space: x to the right, y up and z forward.
#version 330 core

uniform usamplerBuffer samples;    // as pt_cast_def describes them
uniform sampler2D nearness_map;    // one over the depth, with its mipmaps
uniform sampler2D occlusion_map;   // how open each pixel is to the sky and the lamp, and its depth
uniform ivec2 size;                // in pixels
uniform int detail;                // samples along each side of a pixel
uniform float focal;               // in pixels
uniform vec3 zenith;               // the world's z
uniform float particle_radius;
uniform bool occluding;

const uint NOTHING = 0xFFFFFFFFu;
const vec3 TO_LIGHT = vec3(-0.3, 0.72, -0.626);
const float SKY_SHADE = 1.6;
const float LAMP_SHADE = 2.7;
const float FOOT_OF_BAR = 0.02;    // the share of a map's colour bar that counts as next to nothing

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

// Of the flat face that is being drawn, towards the eye.
vec3 facet_normal(vec3 point) {
    vec3 across = cross(dFdx(point) * (focal / point.z), dFdy(point) * (focal / point.z));
    return faceforward(across, point, across) * inversesqrt(max(dot(across, across), 1e-12));
}

// The share of this pixel at which no particle is nearer than `depth`.
float uncovered(float depth) {
    ivec2 first = ivec2(gl_FragCoord.xy) * detail;
    float share = step(depth, depth_of(sample_at(first)));
    if (detail == 1)
        return share;
    share += step(depth, depth_of(sample_at(first + ivec2(1, 0))));
    share += step(depth, depth_of(sample_at(first + ivec2(0, 1))));
    return 0.25 * (share + step(depth, depth_of(sample_at(first + ivec2(1, 1)))));
}

// How much of the sky, and of the lamp, a point sees. The taps spiral out from the crevices between particles to the
// shape of the heap. Each pixel of a 4 by 4 block turns the spiral its own way, and `openness_near` averages them.
vec2 measure_openness(vec3 point, vec3 normal) {
    int taps = 8 * detail;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int turn = ((pixel.x ^ pixel.y) & 1) * 8 + (pixel.y & 1) * 4 + ((pixel.x ^ pixel.y) & 2) + (pixel.y & 2) / 2;
    float phase = (float(detail == 1 ? turn & 12 : turn) + 0.5) / 16.0;
    float particle = particle_radius * focal / point.z;
    float inner = max(0.5 * particle, 1.0);
    float outer = max(min(12.0 * particle, 0.3 * float(size.y)), max(4.0 * inner, 0.05 * float(size.y)));
    float octaves = log2(outer / inner) / float(taps);
    float growth = exp2(octaves);
    float reach = inner * exp2(octaves * fract(phase * 5.0));
    float level = log2(reach) - 2.5; // far taps read a coarse level, which stays in the cache
    vec2 way = vec2(cos(6.2831853 * phase), sin(6.2831853 * phase));
    vec3 facing = normalize(normal - 0.6 * normalize(point));
    vec2 hidden = vec2(0.0);
    for (int k = 0; k < taps; k++) {
        vec2 place = gl_FragCoord.xy + way * reach;
        float nearness = max(textureLod(nearness_map, place / vec2(size), level).x, 0.25 / point.z);
        vec3 apart = (ray_through(place) / nearness - point) * (focal / point.z);
        float squared = dot(apart, apart);
        float span = 5.0 * reach + 10.0 * particle; // what is much further in front casts no shade
        vec2 rise = max(vec2(dot(apart, facing), dot(apart, TO_LIGHT)) * inversesqrt(squared) - vec2(0.1, 0.0), 0.0);
        hidden += rise * vec2(1.0, rise.y) / (1.0 + squared / (span * span));
        way = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688) * way; // the golden angle
        reach *= growth;
        level += octaves;
    }
    return 1.0 - hidden * vec2(SKY_SHADE, LAMP_SHADE) / float(taps);
}

// For two depths at once, since a pixel on an edge holds a near particle and a far one.
vec4 openness_near(vec2 depths) {
    if (!occluding)
        return vec4(1.0);
    float tolerance = 1.0 / max(0.5 * particle_radius, 4.0 * depths.x / focal);
    int side = 2 * detail;
    ivec2 first = ivec2(gl_FragCoord.xy) - side / 2 + 1;
    vec4 sum = vec4(0.0);
    vec2 total = vec2(1e-12);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            vec3 found = texelFetch(occlusion_map, clamp(first + ivec2(x, y), ivec2(0), size - 1), 0).xyz;
            vec2 apart = min(abs(found.z - depths) * tolerance, 1000.0);
            vec2 weights = 1.0 / (1.0 + apart * apart);
            sum += found.xyxy * weights.xxyy;
            total += weights;
        }
    }
    vec4 open = max(sum / total.xxyy, 0.0);
    return open * open;
}

vec3 lit(vec3 colour, vec3 normal, vec3 ray, vec2 open) {
    float sky = (0.5 + 0.15 * dot(normal, zenith)) * mix(0.05, 1.0, open.x);
    float lamp = max(dot(normal, TO_LIGHT), 0.0) * mix(0.04, 1.0, open.y);
    float gloss = max(dot(normal, normalize(TO_LIGHT - normalize(ray))), 0.0);
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    return colour * (sky + 0.85 * lamp) + lamp * (0.04 * gloss + 0.45 * gloss * gloss * gloss * gloss);
}

vec3 to_display(vec3 light) {
    return pow(clamp(light, 0.0, 1.0), vec3(1.0 / 2.2));
}
