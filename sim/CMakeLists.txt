# The first is the default.
set(scenes dam-break gas bed hopper drum mixer heap conveyor shaker cohesive chute screw repose
           shear-cell triaxial wheel tablets gravel crush wet-sand compaction kiln winnower)
list(TRANSFORM scenes REPLACE ".+" "${PROJECT_SOURCE_DIR}/assets/scenes/\\0.yaml")
embed_files(builtins.c pt_builtin pt_builtins sim/particles.h NAME_ONLY ${scenes})
file(GLOB meshes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/meshes/*")
embed_files(builtin_meshes.c pt_builtin_mesh pt_builtin_meshes sim/scene/builtins.h SIZES ${meshes})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(dependencies dependency::csv dependency::xxhash dependency::yaml OpenMP::OpenMP_C Threads::Threads)
add_library(sim OBJECT ${sources} builtins.c builtin_meshes.c)
target_compile_definitions(sim PRIVATE PT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sim PRIVATE ${dependencies})

# For the program and the tests, which use internal names too.
add_library(libparticles STATIC $<TARGET_OBJECTS:sim> ${KERNEL_OBJECTS})
set_target_properties(libparticles PROPERTIES OUTPUT_NAME particles)
target_link_libraries(libparticles PUBLIC m PRIVATE ${dependencies})

# For users. Callers allocate structs that grow between releases, so each minor version has its own SONAME.
add_library(libparticles_shared SHARED $<TARGET_OBJECTS:sim> ${KERNEL_OBJECTS})
add_library(particles::particles ALIAS libparticles_shared)
set_target_properties(libparticles_shared PROPERTIES OUTPUT_NAME particles EXPORT_NAME particles
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(libparticles_shared INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(libparticles_shared PRIVATE m ${dependencies})
file(GLOB public_headers CONFIGURE_DEPENDS particles/*.h)
export_only(libparticles_shared "${public_headers}")
