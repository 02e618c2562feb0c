uniform vec3 tint;
uniform float half_width;
in vec3 point;
noperspective in float aside;
out vec4 result;

void main() {
    result = vec4(tint, 1.0) * 0.4 * clamp(half_width + 0.5 - abs(aside), 0.0, 1.0) * uncovered(point.z);
}
