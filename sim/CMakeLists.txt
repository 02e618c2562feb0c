set(scenes dam-break gas bed hopper drum mixer heap conveyor shaker cohesive) # the first is the default
list(TRANSFORM scenes REPLACE ".+" "${PROJECT_SOURCE_DIR}/assets/scenes/\\0.yaml")
embed_files(builtins.c pt_builtin pt_builtins sim/particles.h NAME_ONLY ${scenes})
file(GLOB meshes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/meshes/*.stl")
embed_files(builtin_meshes.c pt_builtin_mesh pt_builtin_meshes sim/scene/builtins.h SIZES ${meshes})

add_library(libparticles STATIC
  compare.c load.c readings.c replay.c resume.c sim.c snapshot.c stage.c view.c
  base/arena.c base/error.c base/file.c base/numbers.c base/pages.c base/text.c
  grains/crowd.c grains/drafts.c grains/emit.c grains/feed.c grains/fill.c grains/from_frame.c grains/populate.c
  grains/read_csv.c grains/read_lammps.c grains/region.c
  live/ball.c live/clump.c live/edit.c live/look.c live/room.c live/save_scene.c
  mesh/guards.c mesh/index.c mesh/read.c mesh/stl.c
  output/csv.c output/export.c output/folder.c output/frames.c output/index.c output/lammps.c
  output/queue.c output/recorder.c output/vtk.c output/vtk_walls.c output/wall_outline.c output/wall_sheet.c
  scene/check_walls.c scene/equipment.c scene/fields.c scene/laws.c scene/override.c scene/put.c scene/read.c
  scene/read_flow.c scene/read_groups.c scene/read_materials.c scene/read_mesh.c scene/read_motion.c
  scene/read_view.c scene/read_walls.c scene/sizes.c scene/space.c scene/timestep.c scene/tree.c
  scene/wall_speed.c scene/warnings.c scene/write.c scene/write_equipment.c
  builtins.c builtin_meshes.c ${KERNEL_OBJECTS})
set_target_properties(libparticles PROPERTIES OUTPUT_NAME particles)
target_compile_definitions(libparticles PRIVATE PT_VERSION="${PROJECT_VERSION}")
target_link_libraries(libparticles PUBLIC m
                      PRIVATE dependency::assimp dependency::csv dependency::xxhash dependency::yaml OpenMP::OpenMP_C
                              Threads::Threads)
