uniform vec3 tint;
in vec3 point;
flat in vec3 normal;
out vec4 result;

void main() {
    float grazing = 1.0 - abs(normal.z);
    result = vec4(tint, 1.0) * (0.02 + 0.04 * grazing * grazing) * uncovered(point.z);
}
