cmake_minimum_required(VERSION 3.22)
project(friction-sweep LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(particles 0.3 REQUIRED)
endif()
add_executable(friction-sweep friction_sweep.c)
target_link_libraries(friction-sweep PRIVATE particles::particles)
