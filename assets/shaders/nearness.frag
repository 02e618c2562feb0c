// Averages of this stay on a sloping surface, as those of the depth would not, and the background is 0.
out float result;

void main() {
    result = 1.0 / depth_of(sample_at(ivec2(gl_FragCoord.xy) * detail));
}
