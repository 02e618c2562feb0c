/* The file formats of frames. A writer leaves errors on its stream, for pt_finish_output to find. */
#ifndef PT_FORMATS_H
#define PT_FORMATS_H

#include "sim/scene/scene.h"

typedef void (*pt_frame_writer)(const pt_scene *scene, const pt_frame *frame, FILE *stream);

/* vtk.c and vtk_walls.c */
#define PT_VTP_START                                                                                         \
    "<?xml version=\"1.0\"?>\n"                                                                              \
    "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" "                                \
    "header_type=\"UInt64\">\n<PolyData>\n"
#define PT_INDEX_START                                                                                       \
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\" "                                 \
    "byte_order=\"LittleEndian\">\n<Collection>\n"
#define PT_VTP_DATA_START "<AppendedData encoding=\"raw\">\n_"
#define PT_VTP_END "\n</AppendedData>\n</VTKFile>\n"
void pt_write_vtp(const pt_scene *scene, const pt_frame *frame, FILE *stream);
void pt_write_contacts_vtp(const pt_contact_forces *forces, double time, FILE *stream);
void pt_write_walls_vtp(const pt_scene *scene, uint64_t step, FILE *stream);

/* Only as pt_write_vtp wrote it. Sets the count and the particles, which the caller frees either way. */
bool pt_read_vtp(const char *path, pt_frame *frame, pt_error *error);

/* csv.c */
#define PT_STATS_COLUMNS                                                                                     \
    "step,time,count,mass,kinetic_energy,rotational_energy,contacts,max_overlap,max_speed,emitted,removed,"  \
    "lost"
#define PT_CSV_HEADER "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,material,frozen\n"
void pt_write_csv(const pt_scene *scene, const pt_frame *frame, FILE *stream);
void pt_write_stats_header(const pt_scene *scene, FILE *stream);
void pt_write_stats_row(const pt_scene *scene, const pt_stats *stats, FILE *stream);

/* lammps.c */
#define PT_DUMP_START "ITEM: TIMESTEP\n"
void pt_write_dump(const pt_scene *scene, const pt_frame *frame, FILE *stream);
void pt_write_lammps_data(const pt_scene *scene, const pt_frame *frame, FILE *stream);

#endif
