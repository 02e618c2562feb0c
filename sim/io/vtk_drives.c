#include "sim/io/vtk_drives.h"

#include <stdlib.h>

#define DRIVES_NAME "driven_walls"
#define DRIVE_NUMBERS 14
#define COUNT_MARK "NumberOfTuples=\""

/* What a frame holds of a driver, after its wall. */
static void list_numbers(pt_drive_state *drive, bool is_body, double *numbers[DRIVE_NUMBERS - 1]) {
    for (int k = 0; k < 4; k++)
        numbers[k] = &drive->departure.turn[k];
    for (int axis = 0; axis < 3; axis++) {
        numbers[4 + axis] = &drive->departure.shift[axis];
        numbers[7 + axis] = is_body ? &drive->body.velocity[axis] : &drive->stroke.velocity[axis];
        numbers[10 + axis] = &drive->body.spin[axis];
    }
}

void pt_write_vtk_drives(const pt_scene *scene, FILE *stream) {
    const uint32_t count = scene->model.driver_count;
    if (count == 0)
        return;
    fprintf(stream,
            "<DataArray type=\"Float64\" Name=\"" DRIVES_NAME
            "\" NumberOfComponents=\"%d\" NumberOfTuples=\"%u\" format=\"ascii\">",
            DRIVE_NUMBERS, count);
    for (uint32_t index = 0; index < count; index++) {
        pt_drive_state drive = scene->drives[index];
        double *numbers[DRIVE_NUMBERS - 1];
        list_numbers(&drive, scene->model.drivers[index].has_body, numbers);
        fprintf(stream, "%u ", (uint32_t)drive.wall);
        for (size_t k = 0; k < PT_COUNT_OF(numbers); k++)
            fprintf(stream, "%.17g ", *numbers[k] + 0.0);
    }
    fputs("</DataArray>\n", stream);
}

static bool read_drive(char **cursor, pt_drive_state *drive) {
    double *numbers[DRIVE_NUMBERS - 1];
    list_numbers(drive, true, numbers);
    drive->wall = strtoul(*cursor, cursor, 10);
    bool valid = true;
    for (size_t k = 0; k < PT_COUNT_OF(numbers); k++) {
        *numbers[k] = strtod(*cursor, cursor);
        valid &= pt_in_range(PT_ANY_VALUE, *numbers[k]);
    }
    memcpy(drive->stroke.velocity, drive->body.velocity, sizeof drive->stroke.velocity);
    return valid && pt_is_turn(drive->departure.turn);
}

bool pt_read_vtk_drives(char *xml, pt_where where, pt_particle_table *table, pt_error *error) {
    char *cursor = strstr(xml, " Name=\"" DRIVES_NAME "\"");
    if (cursor == NULL)
        return true;
    const char *mark = strstr(cursor, COUNT_MARK);
    const size_t count = mark != NULL ? strtoull(mark + strlen(COUNT_MARK), NULL, 10) : 0;
    cursor += strcspn(cursor, ">");
    bool valid = *cursor++ == '>' && count > 0 && count <= strlen(cursor) / DRIVE_NUMBERS;
    table->drives = valid ? calloc(count, sizeof *table->drives) : NULL;
    if (valid && table->drives == NULL)
        return PT_NO_MEMORY(error);
    for (; valid && table->drive_count < count; table->drive_count++)
        valid = read_drive(&cursor, &table->drives[table->drive_count]);
    return valid || PT_REFUSE_AT(error, where, "its array '" DRIVES_NAME "' is not as a run writes it");
}
