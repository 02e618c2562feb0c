# Hides every name of a shared library but the pt_ functions that the headers declare. Internal names start with pt_
# too, so the linker gets a list and not a pattern.
function(export_only target headers)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  add_custom_command(
    OUTPUT "${script}"
    COMMAND "${CMAKE_COMMAND}" "-DHEADERS=${headers}" "-DOUTPUT=${script}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${headers} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${script}")
  target_link_options(${target} PRIVATE "SHELL:-Xlinker \"--version-script=${script}\"")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E cat ${HEADERS} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "pt_[a-z0-9_]+\\(" names "${text}")
  string(REPLACE "(" "" names "${names}")
  file(WRITE "${OUTPUT}" "{ global: ${names}; local: *; };\n")
endif()
