# Writes a C file that holds the built-in scenes, so that the program needs no files beside it.
# Run with -DOUTPUT=file -DFOLDER=folder -DNAMES=a,b
string(REPLACE "," ";" names "${NAMES}")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}.yaml" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"sim/particles.h\"\n\nconst pt_builtin pt_builtins[] = {\n${entries}    {NULL, NULL}};\n")
