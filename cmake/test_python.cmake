# Sets test_python to the command of a Python that imports the build folder's package, and the helpers of tests/cli.
set(test_python env "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/cli" OMP_WAIT_POLICY=passive)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=address")
  # ASan must be loaded first. Python leaves much unfreed at its end, and its own allocator would hide faults.
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so OUTPUT_VARIABLE asan
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND test_python "LD_PRELOAD=${asan}" LSAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
endif()
list(APPEND test_python "${Python_EXECUTABLE}" -B)
