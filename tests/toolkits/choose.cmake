# Makes the build's choice of a CUDA compiler, and prints it.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/find_nvcc.cmake")
find_nvcc(found)
message(STATUS "found=${found} compiler=${CMAKE_CUDA_COMPILER}")
