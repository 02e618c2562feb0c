#version 330 core

uniform ivec2 size;
uniform float focal;
uniform float nearest;

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 extra;

out vec3 point;
flat out vec3 normal;             // of a face
noperspective out float aside;    // from the middle of a line, in pixels

void main() {
    point = corner;
    normal = extra;
    aside = extra.x;
    gl_Position = vec4(2.0 * focal * corner.xy / vec2(size), 0.5 * corner.z - 1.5 * nearest, corner.z);
}
