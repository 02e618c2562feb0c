# The package particles_dem. Its modules use Python's stable ABI, so one build serves 3.10 and later.

# pip names its own.
find_python_with(Python_EXECUTABLE "cffi, matplotlib, numpy, scipy, yaml"
                 "The Python that builds and tests the package")
if(NOT Python_EXECUTABLE)
  set(lack "No Python has cffi, NumPy, SciPy, Matplotlib and PyYAML, so the Python package cannot be built")
  if(PARTICLES_PYTHON)
    message(FATAL_ERROR "${lack}")
  endif()
  message(WARNING "${lack}")
  return()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB headers CONFIGURE_DEPENDS ../sim/particles.h ../sim/particles/*.h)
add_custom_command(
  OUTPUT capi.c
  COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/write_binding.py"
          "${PROJECT_SOURCE_DIR}/sim/particles.h" capi.c
  DEPENDS write_binding.py ${headers}
  VERBATIM)
# It is cffi's code, and only passes arguments on.
set_source_files_properties(capi.c PROPERTIES COMPILE_OPTIONS "-w;-O1")

# With links to the sources beside the modules, PYTHONPATH=build/python gives the package as it is being edited.
set(package "${CMAKE_CURRENT_BINARY_DIR}/particles_dem")
file(MAKE_DIRECTORY "${package}")
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/particles_dem" particles_dem/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/particles_dem/${entry}" "${package}/${entry}" SYMBOLIC)
endforeach()

add_custom_target(python-package)
foreach(name capi dlpack)
  Python_add_library(_${name} MODULE ${name}.c)
  target_compile_definitions(_${name} PRIVATE Py_LIMITED_API=0x030A0000)
  set_target_properties(_${name} PROPERTIES SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY "${package}")
  add_dependencies(python-package _${name})
  install(TARGETS _${name} DESTINATION particles_dem COMPONENT python EXCLUDE_FROM_ALL)
endforeach()

target_sources(_capi PRIVATE fork.c)
target_link_libraries(_capi PRIVATE libparticles OpenMP::OpenMP_C)
# Hidden, so that its copy of the CUDA runtime and that of PyTorch or CuPy do not meet.
target_link_options(_capi PRIVATE "LINKER:--exclude-libs,ALL")

if(SKBUILD AND WITH_CUDA AND EXISTS "${CUDA_NOTICE}")
  install(FILES "${CUDA_NOTICE}" RENAME cuda DESTINATION "${SKBUILD_METADATA_DIR}/licenses" COMPONENT python)
elseif(SKBUILD AND WITH_CUDA)
  message(WARNING "The wheel lacks the terms of CUDA's runtime, since there is no ${CUDA_NOTICE}")
endif()
