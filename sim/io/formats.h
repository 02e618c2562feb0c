/* The file formats of frames. A writer leaves errors on its stream, for pt_finish_output to find. */
#ifndef PT_FORMATS_H
#define PT_FORMATS_H

#include "sim/scene/columns.h"

/* For VTP and dumps, the table has a row for each sphere of a clump: see members.h. */
typedef void pt_frame_writer(const pt_scene *scene, const pt_particle_table *table, FILE *stream);
pt_frame_writer pt_write_vtp, pt_write_csv, pt_write_dump, pt_write_lammps_data;

void pt_write_contacts_vtp(const pt_scene *scene, const pt_contact_forces *forces, double time, FILE *stream);
void pt_write_walls_vtp(const pt_scene *scene, uint64_t step, FILE *stream);

/* A row of stats.csv, or its header if `stats` is NULL. */
void pt_write_stats_line(const pt_scene *scene, const pt_stats *stats, FILE *stream);

/* Returns the number of its columns. Unless `are_counts` is NULL, notes there which hold whole numbers. */
size_t pt_mark_counts_in_stats(const pt_scene *scene, bool *are_counts);

/* The same with no scene, by how a heading ends. */
bool pt_may_be_count(const char *heading);

/* Finds a frame's arrays by name, and leaves out a field that it lacks. The table must have the frame's time.
 * Free it either way. */
bool pt_read_vtp(const char *path, pt_particle_table *table, pt_error *error);

/* How the files of every release start. */
#define PT_VTK_START(type)                                                                                   \
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"" type                                                         \
    "\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
#define PT_VTP_START PT_VTK_START("PolyData") "<PolyData>\n"
#define PT_INDEX_START                                                                                       \
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\" "                                 \
    "byte_order=\"LittleEndian\">\n<Collection>\n"
#define PT_STATS_COLUMNS                                                                                     \
    "step,time,count,mass,kinetic_energy,rotational_energy,contacts,max_overlap,max_speed,emitted,removed,"  \
    "lost"
#define PT_CSV_HEADER "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,material,frozen"
#define PT_DUMP_START "ITEM: TIMESTEP\n"

/* What a LAMMPS data file says of its types, in its title and in comments that LAMMPS ignores. */
#define PT_FROZEN_TYPES_NOTE "; types above %u are frozen"
#define PT_TYPE_NOTE "type %u is \"%s\""

#endif
