# Every build compiles all of this, and test-regression replays the inputs in tests/data/fuzz with it.
add_library(fuzzing STATIC entry.c exercise.c readers.c)
target_link_libraries(fuzzing PUBLIC libparticles PRIVATE dependency::xxhash)
target_link_options(fuzzing INTERFACE "LINKER:--wrap=fopen")
target_link_libraries(test-regression PRIVATE fuzzing)

# As `./dev fuzz` configures it.
if(CMAKE_C_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
  add_executable(fuzz-readers entry.c)
  target_link_libraries(fuzz-readers PRIVATE fuzzing)
  target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)
endif()
