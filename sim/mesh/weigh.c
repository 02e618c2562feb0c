#include "sim/mesh/weigh.h"

#include "sim/mesh/polygon.h"

#define MOST_LEAK 3e-4 /* in volumes of a part: what cracks may leave */

/* Whether the triangles close up as they face: then the flux of x through them is the volume along x, and 0
 * along y and z, and that of a constant is 0. It is not so where a part passes through itself. */
static bool is_tight(const pt_mesh *mesh, const uint32_t *members, uint32_t count, const double *facings) {
    const double *apex = mesh->triangles[members[0]].corner[0];
    double flux[3][4] = {{0}};
    double reach = 0;
    for (uint32_t k = 0; k < count; k++) {
        const double(*corner)[3] = mesh->triangles[members[k]].corner;
        double area[3];
        double middle[4] = {[3] = 1};
        pt_area_vector(corner[0], corner[1], corner[2], area);
        for (int axis = 0; axis < 3; axis++)
            middle[axis] = (corner[0][axis] + corner[1][axis] + corner[2][axis]) / 3 - apex[axis];
        reach = fmax(reach, sqrt(pt_dot3(middle, middle)));
        for (int entry = 0; entry < 12; entry++)
            flux[entry / 4][entry % 4] += facings[members[k]] * area[entry / 4] * middle[entry % 4];
    }
    double leak = 0;
    for (int row = 0; row < 3; row++) {
        leak = fmax(leak, reach * fabs(flux[row][3]));
        for (int column = 0; column < 3; column++)
            leak = fmax(leak, fabs(flux[row][column] - (row == column ? flux[0][0] : 0)));
    }
    return leak < MOST_LEAK * fabs(flux[0][0]);
}

static void add_tetrahedron(pt_moments *sum, const double apex[3], const double corner[3][3], double facing) {
    double area[3];
    double rise[3];
    double total[3] = {0};
    pt_area_vector(corner[0], corner[1], corner[2], area);
    pt_sub3(corner[0], apex, rise);
    const double volume = facing * pt_dot3(area, rise) / 6;
    for (int k = 0; k < 4; k++) {
        pt_add_moments(sum, volume / 20, k < 3 ? corner[k] : apex, 1);
        pt_scale_add3(k < 3 ? corner[k] : apex, 1, total, total);
    }
    pt_add_moments(sum, volume / 20, total, 4);
}

bool pt_weigh_solid(const pt_solid *solid, const pt_mesh *mesh, double *facings, pt_moments *sum) {
    const pt_parts *parts = pt_parts_of(solid);
    bool is_sure = parts->count == 1;
    for (uint32_t part = 0; part < parts->count; part++) {
        const uint32_t *members = parts->members + parts->starts[part];
        const uint32_t count = parts->starts[part + 1] - parts->starts[part];
        for (uint32_t k = 0; k < count; k++)
            facings[members[k]] = pt_facing_of(solid, members[k]);
        const bool is_counted = is_tight(mesh, members, count, facings);
        for (uint32_t k = 0; k < count; k++) {
            facings[members[k]] *= is_counted;
            add_tetrahedron(sum, mesh->triangles[members[0]].corner[0], mesh->triangles[members[k]].corner,
                            facings[members[k]]);
            is_sure &= is_counted && parts->signatures[members[k]] == parts->signatures[members[0]];
        }
    }
    return is_sure;
}
