# Tests of the package as the build folder has it. Each file is one CTest test.
foreach(folder python calibration)
  set(source "${PROJECT_SOURCE_DIR}/tests/${folder}")
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/test_*.py")
  list(TRANSFORM files REPLACE "test_(.+)\\.py" "\\1" OUTPUT_VARIABLE subjects)
  foreach(subject IN LISTS subjects)
    add_test(NAME ${folder}.${subject} COMMAND ${test_python} -m unittest test_${subject}
             WORKING_DIRECTORY "${source}")
    set_tests_properties(${folder}.${subject} PROPERTIES LABELS python TIMEOUT 600
                         ENVIRONMENT "PARTICLES=$<TARGET_FILE:particles>")
  endforeach()
endforeach()
