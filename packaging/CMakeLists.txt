# What is installed. Every file finds the others by a relative path, so the whole can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS particles)
install(TARGETS libparticles_shared EXPORT particles INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES ../sim/particles.h TYPE INCLUDE)
install(DIRECTORY ../sim/particles TYPE INCLUDE)

set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/particles")
install(EXPORT particles NAMESPACE particles:: FILE particles-config.cmake DESTINATION "${cmake_folder}")
write_basic_package_version_file(particles-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/particles-config-version.cmake" DESTINATION "${cmake_folder}")

file(RELATIVE_PATH headers_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(particles.pc.in particles.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/particles.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

configure_file(particles.1.in particles.1 @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/particles.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES completion.bash RENAME particles DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/*.md")
install(FILES ${pages} TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC PATTERN build EXCLUDE)

file(READ ../LICENSE copyright)
if(PARTICLES_GRAPHICS)
  string(APPEND copyright "\nThe program includes Dear ImGui, cglm and the font DejaVu Sans, under their own terms.\n")
endif()
if(WITH_CUDA)
  string(APPEND copyright "\nThe program and the library include NVIDIA's CUDA runtime and CUB, under their own terms.\n")
endif()
file(CONFIGURE OUTPUT copyright CONTENT "@copyright@" @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/copyright" TYPE DOC)

include(deb.cmake)
