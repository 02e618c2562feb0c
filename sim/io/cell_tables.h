/* The files of maps, fields and sinks' logs. As in formats.h, a writer leaves errors on its stream. */
#ifndef PT_IO_CELL_TABLES_H
#define PT_IO_CELL_TABLES_H

#include "sim/io/formats.h"

/* How the files of every release start. */
#define PT_MAP_HEADER "x,y,z,area,pressure,shear,sliding_work,impact_energy,wear_depth"
#define PT_FIELD_HEADER "x,y,z,packing,vx,vy,vz,granular_temperature,sxx,syy,szz,sxy,sxz,syz"
#define PT_LOG_HEADER "time,id,radius,mass,material,group,age,x,y,z,vx,vy,vz"
#define PT_VTI_START PT_VTK_START("ImageData")

/* The second is false if there is no memory. */
void pt_write_map_csv(const pt_wall_map *map, FILE *stream);
bool pt_write_map_vtp(const pt_map_info *info, const pt_wall_map *map, FILE *stream);

void pt_write_field_csv(const pt_mean_field *field, FILE *stream);
void pt_write_field_vti(const pt_mean_field_info *info, const pt_mean_field *field, FILE *stream);

#endif
