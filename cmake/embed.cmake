# Compiles files into a program, so that it needs none beside it.
#
#   embed_files(OUTPUT TYPE TABLE HEADER FILE...)
#
# writes a C file with `const TYPE TABLE[]`: each file's name and bytes, and then an entry of zeros. With
# NAME_ONLY, names lose their extensions. With SIZES, the number of bytes is a third field.
function(embed_files output type table header)
  cmake_parse_arguments(PARSE_ARGV 4 given "NAME_ONLY;SIZES" "" "")
  list(JOIN given_UNPARSED_ARGUMENTS "|" files)
  add_custom_command(
    OUTPUT ${output}
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=${output} -DTYPE=${type} -DTABLE=${table} -DHEADER=${header}
            -DNAME_ONLY=${given_NAME_ONLY} -DSIZES=${given_SIZES} "-DFILES=${files}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${given_UNPARSED_ARGUMENTS} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "|" ";" files "${FILES}")
  file(WRITE "${OUTPUT}" "#include \"${HEADER}\"\n\nconst ${TYPE} ${TABLE}[] = {\n")
  foreach(path IN LISTS files)
    cmake_path(GET path FILENAME name)
    if(NAME_ONLY)
      cmake_path(GET path STEM name)
    endif()
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    set(size "")
    if(SIZES)
      file(SIZE "${path}" size)
    endif()
    file(APPEND "${OUTPUT}" "    {\"${name}\", \"${bytes}\", ${size}},\n")
  endforeach()
  file(APPEND "${OUTPUT}" "    {0}};\n")
endif()
