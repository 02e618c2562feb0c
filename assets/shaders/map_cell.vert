#version 330 core

uniform ivec2 size;
uniform float focal;
uniform float nearest;
uniform mat3 axes; // the wall's frame, in eye space
uniform vec3 origin;
uniform mat3 world_axes;
uniform samplerBuffer values;
uniform vec2 range;

layout(location = 0) in vec3 corner;
layout(location = 1) in int cell;

out vec3 point;
out vec3 arm;         // from the frame's origin, in the world's axes
flat out float share; // of the colour bar

void main() {
    point = axes * corner + origin;
    arm = world_axes * corner;
    share = clamp((texelFetch(values, cell).x - range.x) / (range.y - range.x), 0.0, 1.0);
    gl_Position = vec4(2.0 * focal * point.xy / vec2(size), 0.5 * point.z - 1.5 * nearest, point.z);
}
