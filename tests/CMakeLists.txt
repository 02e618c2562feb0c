require_library(cmocka cmocka.h)

# The programs look for their data beside themselves, so that both can be copied to another machine.
set(data "${CMAKE_CURRENT_SOURCE_DIR}/data")
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS "${data}/*")
add_custom_command(
  OUTPUT data.stamp
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${PROJECT_BINARY_DIR}/test-data"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${data}" "${PROJECT_BINARY_DIR}/test-data"
  COMMAND "${CMAKE_COMMAND}" -E touch data.stamp
  DEPENDS ${data_files}
  COMMENT "Copying the test data"
  VERBATIM)
add_custom_target(copy-test-data DEPENDS data.stamp)

add_library(testing STATIC support/harness.c support/picture.c support/trial.c)
target_link_libraries(testing PUBLIC libparticles dependency::cmocka)

# Builds test-FOLDER from main.c, the sources and one file for each subject, and registers every subject on
# both back ends.
function(add_test_program folder)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SUBJECTS;SLOW_SUBJECTS;SOURCES")
  set(subjects ${given_SUBJECTS} ${given_SLOW_SUBJECTS})
  set(names main ${given_SOURCES} ${subjects})
  list(TRANSFORM names REPLACE ".+" "${folder}/\\0.c" OUTPUT_VARIABLE files)
  add_executable(test-${folder} ${files})
  target_link_libraries(test-${folder} PRIVATE testing)
  add_dependencies(test-${folder} copy-test-data)
  foreach(subject IN LISTS subjects)
    foreach(backend cpu cuda)
      set(name ${folder}.${subject}.${backend})
      add_test(NAME ${name} COMMAND test-${folder} ${backend} ${subject})
      # Idle threads that spin would starve the tests that run alongside.
      set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT OMP_WAIT_POLICY=passive)
      if(backend STREQUAL "cuda")
        set_property(TEST ${name} APPEND PROPERTY LABELS gpu)
      endif()
      if(subject IN_LIST given_SLOW_SUBJECTS)
        set_property(TEST ${name} APPEND PROPERTY LABELS slow)
      endif()
    endforeach()
  endforeach()
endfunction()

add_test_program(physics SOURCES table lab facets brick
                 SUBJECTS impacts contacts walls spheres ball room motion guards fills rings meshes dirty_meshes
                          leaks poses moving_walls gates rolling friction seams cohesion emitters births zones
                          contact_list auto_step packing stress mixing slopes recoil failures
                          mean_loads maps mean_fields bodies body_contacts body_restarts servos drives
                          clumps bonds changes bridges plastic heat drag
                 SLOW_SUBJECTS bulk)
add_test_program(exactness
                 SUBJECTS settings skin all_pairs edits changes looks columns measures recording instruction_sets
                 SLOW_SUBJECTS long_runs)
add_test_program(ensemble SUBJECTS members turns launches)
add_test_program(sweep SUBJECTS calls)
add_test_program(random SOURCES dice draft laws scenes shapes SUBJECTS exactness momentum energy)
add_test_program(viewing SOURCES plain_rays SUBJECTS casts shades drawings replay saved_scenes stages)
add_test_program(regression SUBJECTS snapshots format findings forgeries pose_files)
add_test_program(unit SUBJECTS numbers locale sizes mesh_files flow_files mesh_index map_cells mass queue)

add_library(exactness OBJECT exactness/forced_passes.c exactness/outcome.c exactness/plain_bonds.c
                             exactness/plain_check.c exactness/plain_contacts.c exactness/plain_loop.c)
target_link_libraries(exactness PRIVATE testing)
target_link_libraries(test-exactness PRIVATE exactness)
target_link_libraries(test-ensemble PRIVATE exactness)
target_link_libraries(test-random PRIVATE exactness)

# Lets a test put narrower passes where the library looks for the widest.
if(TARGET kernels_avx2)
  target_link_options(exactness INTERFACE "LINKER:--wrap=pt_avx2_passes,--wrap=pt_avx512_passes")
endif()

# Under `./dev test --sanitize`, checks on the addresses of small locals make a step three times as slow again. The
# vector passes go without those, and the baseline passes, which the subject instruction_sets runs, keep them.
if(TARGET kernels_avx2 AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_FLAGS MATCHES "-fsanitize=address")
  set_property(TARGET kernels_avx2 kernels_avx512 APPEND PROPERTY COMPILE_OPTIONS
               -O2 -Ualways_inline -fno-sanitize-address-use-after-scope
               -fno-sanitize=null,alignment,object-size,pointer-overflow)
endif()

if(CMAKE_C_FLAGS MATCHES "-fsanitize=address")
  target_sources(particles PRIVATE support/keep_libraries.c)
endif()

add_custom_target(renew-snapshots
  COMMAND "${CMAKE_COMMAND}" -E env "PARTICLES_TEST_DATA=${data}" $<TARGET_FILE:test-regression> cpu renew
  COMMENT "Rewriting tests/data/snapshots"
  VERBATIM)

add_subdirectory(fuzz)
add_subdirectory(cli)
add_subdirectory(viewer)

# In a whole build, since it reads the objects.
add_test(NAME layers COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/layers/test_layers.py")
set_tests_properties(layers PROPERTIES ENVIRONMENT "PARTICLES_BUILD=${PROJECT_BINARY_DIR}")
add_test(NAME toolkits COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/toolkits/test_toolkits.py")
