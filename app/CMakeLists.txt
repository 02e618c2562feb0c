find_package(glfw3 3.3 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(particles ${sources})
target_link_libraries(particles PRIVATE render glfw Threads::Threads)
install(TARGETS particles)
