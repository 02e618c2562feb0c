/* Three-by-three matrices in double precision. */
#ifndef PT_MATRIX_H
#define PT_MATRIX_H

#include "kernels/physics/vec3.h"

typedef struct pt_matrix {
    double row[3][3];
} pt_matrix;

/* Of a unit quaternion. */
PT_SHARED pt_matrix pt_matrix_of(const double turn[4]) {
    pt_matrix matrix;
    PT_FOR_UNROLLED (k, 3) {
        const int next = (k + 1) % 3;
        const int last = (k + 2) % 3;
        const double product = 2 * turn[1 + next] * turn[1 + last];
        const double skew = 2 * turn[0] * turn[1 + k];
        matrix.row[k][k] = 1 - 2 * (turn[1 + next] * turn[1 + next] + turn[1 + last] * turn[1 + last]);
        matrix.row[next][last] = product - skew;
        matrix.row[last][next] = product + skew;
    }
    return matrix;
}

/* In each, the result may be the same array as the vector. */
PT_SHARED void pt_apply(const pt_matrix *matrix, const double vector[3], double result[3]) {
    const double given[3] = {vector[0], vector[1], vector[2]};
    PT_FOR_UNROLLED (k, 3)
        result[k] = pt_dot3(matrix->row[k], given);
}

PT_SHARED void pt_apply_transposed(const pt_matrix *matrix, const double vector[3], double result[3]) {
    const double given[3] = {vector[0], vector[1], vector[2]};
    PT_FOR_UNROLLED (k, 3)
        result[k] =
            matrix->row[0][k] * given[0] + matrix->row[1][k] * given[1] + matrix->row[2][k] * given[2];
}

PT_SHARED pt_vec3 pt_turned(const pt_matrix *rotation, pt_vec3 vector) {
    return pt_vec(pt_dot(pt_narrow(rotation->row[0]), vector), pt_dot(pt_narrow(rotation->row[1]), vector),
                  pt_dot(pt_narrow(rotation->row[2]), vector));
}

/* R S R^T, for a symmetric S. */
PT_SHARED pt_matrix pt_rotated_tensor(const pt_matrix *rotation, const pt_matrix *tensor) {
    pt_matrix rotated;
    PT_FOR_UNROLLED (k, 3) {
        double column[3];
        pt_apply(tensor, rotation->row[k], column);
        PT_FOR_UNROLLED (other, 3)
            rotated.row[k][other] = other < k ? rotated.row[other][k] : pt_dot3(rotation->row[other], column);
    }
    return rotated;
}

/* The inverse of the part whose rows and columns have their bits in `kept`, and 0 elsewhere. */
PT_SHARED pt_matrix pt_inverse_of_part(const pt_matrix *matrix, uint32_t kept) {
    double columns[3][3];
    pt_matrix inverse;
    PT_FOR_UNROLLED (k, 3)
        PT_FOR_UNROLLED (row, 3)
            columns[k][row] = pt_has_bit(kept, k) && pt_has_bit(kept, row) ? matrix->row[row][k]
                              : k == row                                   ? 1.0
                                                                           : 0.0;
    PT_FOR_UNROLLED (row, 3)
        pt_cross3(columns[(row + 1) % 3], columns[(row + 2) % 3], inverse.row[row]);
    const double per_determinant = 1 / pt_dot3(inverse.row[0], columns[0]);
    PT_FOR_UNROLLED (row, 3)
        PT_FOR_UNROLLED (k, 3)
            inverse.row[row][k] *= pt_has_bit(kept, row) ? per_determinant : 0;
    return inverse;
}

#endif
