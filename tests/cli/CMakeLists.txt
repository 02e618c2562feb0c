# Tests that run the program as a user would. Each file is one CTest test.

find_python_with(PARTICLES_TEST_PYTHON "vtkmodules.vtkIOXML, yaml" "A Python with VTK and PyYAML")
set(python "${PARTICLES_TEST_PYTHON}")
if(NOT python)
  message(WARNING "No Python with VTK and PyYAML was found, so some of the command-line tests will fail")
  set(python python3)
endif()

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
list(TRANSFORM files REPLACE "test_(.+)\\.py" "\\1" OUTPUT_VARIABLE subjects)
if(PARTICLES_GRAPHICS)
  list(REMOVE_ITEM subjects no_graphics)
else()
  list(FILTER subjects EXCLUDE REGEX "^(picture_.*|no_display|tutorial|view_keys)$")
endif()
foreach(subject IN LISTS subjects)
  add_test(NAME cli_${subject} COMMAND "${python}" -B -m unittest test_${subject}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(cli_${subject} PROPERTIES LABELS cli TIMEOUT 600
                       ENVIRONMENT "PARTICLES=$<TARGET_FILE:particles>")
endforeach()
if(WITH_CUDA) # it fills the GPU
  set_tests_properties(cli_memory PROPERTIES RUN_SERIAL ON LABELS "cli;gpu")
endif()
