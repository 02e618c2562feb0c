# Tests that work a real window with xdotool. Each file starts a private Xvfb, or uses the display that
# PARTICLES_TEST_DISPLAY names. They need only Python's standard library and the modules in tests/cli.

if(NOT PARTICLES_GRAPHICS)
  return()
endif()

set(python "${PARTICLES_TEST_PYTHON}")
if(NOT python)
  set(python python3)
endif()

set(subjects editing equipment gpu haste keyboards laws looking maps replay running)
# From 3.4, one GLFW serves both X11 and Wayland.
find_package(glfw3 REQUIRED)
if(glfw3_VERSION VERSION_GREATER_EQUAL 3.4)
  list(APPEND subjects wayland)
endif()

foreach(subject IN LISTS subjects)
  set(name viewer_${subject})
  if(subject STREQUAL "gpu")
    add_test(NAME ${name} COMMAND "${python}" -B test_gpu.py)
    set_tests_properties(${name} PROPERTIES LABELS "viewer;gpu" SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND "${python}" -B -m unittest test_${subject})
    set_tests_properties(${name} PROPERTIES LABELS viewer)
  endif()
  # A given display has one keyboard and one mouse, so the files take turns.
  set_tests_properties(${name} PROPERTIES
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" TIMEOUT 900 RESOURCE_LOCK display
    ENVIRONMENT "PARTICLES=$<TARGET_FILE:particles>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
