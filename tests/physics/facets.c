#include "tests/physics/facets.h"

void add_triangle(pt_facets *mesh, const double a[3], const double b[3], const double c[3]) {
    if ((mesh->count & (mesh->count - 1)) == 0) { /* it is full at each power of two */
        void *room = take(2 * (size_t)mesh->count + 1, sizeof *mesh->corners);
        if (mesh->count > 0)
            memcpy(room, mesh->corners, mesh->count * sizeof *mesh->corners);
        mesh->corners = room;
    }
    const double *corners[3] = {a, b, c};
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            mesh->corners[mesh->count][k][axis] = (float)corners[k][axis];
    mesh->count++;
}

void add_quad(pt_facets *mesh, const double a[3], const double b[3], const double c[3], const double d[3]) {
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

pt_facets flat_grid(int across, double side) {
    pt_facets mesh = {0};
    for (int x = -across; x < across; x++)
        for (int y = -across; y < across; y++)
            add_quad(&mesh, XYZ(x * side, y * side, 0), XYZ((x + 1) * side, y * side, 0),
                     XYZ((x + 1) * side, (y + 1) * side, 0), XYZ(x * side, (y + 1) * side, 0));
    return mesh;
}

pt_facets box_mesh(const double half_size[3]) {
    pt_facets mesh = {0};
    for (int face = 0; face < 6; face++) {
        double corners[4][3];
        for (int k = 0; k < 4; k++) {
            const int signs[3] = {face < 3 ? 1 : -1, k == 1 || k == 2 ? 1 : -1, k < 2 ? -1 : 1};
            for (int next = 0; next < 3; next++)
                corners[k][(face + next) % 3] = signs[next] * half_size[(face + next) % 3];
        }
        add_quad(&mesh, corners[0], corners[1], corners[2], corners[3]);
    }
    return mesh;
}

pt_facets faceted_drum(int sides, double radius, double length) {
    pt_facets mesh = {0};
    for (int k = 0; k < sides; k++) {
        const double turn[2] = {2 * M_PI * k / sides, 2 * M_PI * ((k + 1) % sides) / sides};
        const double x[2] = {radius * sin(turn[0]), radius * sin(turn[1])};
        const double z[2] = {-radius * cos(turn[0]), -radius * cos(turn[1])};
        add_quad(&mesh, XYZ(x[0], -length / 2, z[0]), XYZ(x[1], -length / 2, z[1]),
                 XYZ(x[1], length / 2, z[1]), XYZ(x[0], length / 2, z[0]));
    }
    return mesh;
}

const char *faceted_cone(int sides, double base_height) {
    pt_facets mesh = {0};
    for (int k = 0; k < sides; k++) {
        const double turn[2] = {2 * M_PI * k / sides, 2 * M_PI * ((k + 1) % sides) / sides};
        add_triangle(&mesh, XYZ(0, 0, 0), XYZ(5 * cos(turn[0]), 5 * sin(turn[0]), base_height),
                     XYZ(5 * cos(turn[1]), 5 * sin(turn[1]), base_height));
    }
    return mesh_wall(mesh);
}

const char *mesh_keys(pt_facets mesh) {
    static unsigned written;
    const char *path = scratch_path(text("mesh%u.stl", ++written));
    FILE *stream = fopen(path, "wb");
    if (stream == NULL)
        give_up("cannot write %s", path);
    pt_write_stl(mesh, stream);
    assert_int_equal(fclose(stream), 0);
    return text("material: grain, mesh: {file: '%s', scale: 0.001}", path);
}

const char *mesh_wall(pt_facets mesh) {
    return text("walls.floor={%s}", mesh_keys(mesh));
}
