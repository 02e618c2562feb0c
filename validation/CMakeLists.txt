# The cases that tests/physics does not repeat, as slow tests on both back ends. The hopper and the compaction
# would add minutes, and are left to ./dev validate.
foreach(case silo silo-mesh janssen column heap wet-heap)
  foreach(backend cpu cuda)
    set(name validation.${case}.${backend})
    add_test(NAME ${name}
             COMMAND ${test_python} -m validation.run ${case} --backend ${backend} --jobs 1
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)
    if(backend STREQUAL "cuda")
      set_property(TEST ${name} APPEND PROPERTY LABELS gpu)
    endif()
  endforeach()
endforeach()

foreach(case tumbling cantilever oblique bridges plastic conduction drag)
  add_test(NAME validation.${case}
           COMMAND ${test_python} -m validation.run ${case} --backend cpu
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
