# The Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The particles authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "It runs spheres with friction, rolling resistance and cohesion in moving
equipment, by the discrete element method. This package holds the program,
its manual, and the C library with its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/finish-deb.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, paraview")

# For the library: packages that are built on it depend on this minor version, and ldconfig hears of a change.
get_target_property(soversion libparticles_shared SOVERSION)
math(EXPR next_minor "${PROJECT_VERSION_MINOR} + 1")
file(CONFIGURE OUTPUT shlibs CONTENT
     "libparticles ${soversion} particles (>= ${soversion}), particles (<< ${PROJECT_VERSION_MAJOR}.${next_minor})\n")
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_BINARY_DIR}/triggers" "${CMAKE_CURRENT_BINARY_DIR}/shlibs")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

if(PARTICLES_GRAPHICS)
  # Loaded at run time, so dpkg-shlibdeps cannot see them. With these, pictures and the viewer need no GPU.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl-mesa0, libglx-mesa0, libgl1-mesa-dri")
  foreach(package fonts-dejavu-core libcglm-dev libimgui-dev)
    list(APPEND CPACK_PARTICLES_NOTICES "${package}=/usr/share/doc/${package}/copyright")
  endforeach()
else()
  string(APPEND CPACK_PACKAGE_DESCRIPTION "\n\nThis build has no viewer and draws no pictures.")
endif()
if(WITH_CUDA)
  list(APPEND CPACK_PARTICLES_NOTICES "cuda=${CUDA_NOTICE}")
else()
  string(APPEND CPACK_PACKAGE_DESCRIPTION "\n\nThis build has no CUDA, and runs on the CPU.")
endif()
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
