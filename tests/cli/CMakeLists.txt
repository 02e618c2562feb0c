# Tests that run the program as a user would. Each file is one CTest test.

# The first python3 on the PATH is often a private one, which cannot see the system's VTK.
find_program(path_python python3)
foreach(candidate IN ITEMS "${path_python}" /usr/bin/python3)
  if(NOT PARTICLES_TEST_PYTHON)
    execute_process(COMMAND "${candidate}" -c "import vtkmodules.vtkIOXML, yaml"
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(PARTICLES_TEST_PYTHON "${candidate}" CACHE FILEPATH "A Python with VTK and PyYAML" FORCE)
    endif()
  endif()
endforeach()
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
