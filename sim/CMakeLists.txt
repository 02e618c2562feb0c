set(scenes dam-break gas bed hopper drum mixer heap conveyor shaker cohesive) # the first is the default
list(TRANSFORM scenes REPLACE ".+" "${PROJECT_SOURCE_DIR}/assets/scenes/\\0.yaml")
embed_files(builtins.c pt_builtin pt_builtins sim/particles.h NAME_ONLY ${scenes})
file(GLOB meshes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/meshes/*.stl")
embed_files(builtin_meshes.c pt_builtin_mesh pt_builtin_meshes sim/scene/builtins.h SIZES ${meshes})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(libparticles STATIC ${sources} builtins.c builtin_meshes.c ${KERNEL_OBJECTS})
set_target_properties(libparticles PROPERTIES OUTPUT_NAME particles)
target_compile_definitions(libparticles PRIVATE PT_VERSION="${PROJECT_VERSION}")
target_link_libraries(libparticles PUBLIC m
                      PRIVATE dependency::assimp dependency::csv dependency::xxhash dependency::yaml OpenMP::OpenMP_C
                              Threads::Threads)
