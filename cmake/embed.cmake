# Compiles files in, so that warpsim needs no data folder.

# Sets `variable` to a file's text as a C++ string literal, and configures again when the file changes.
function(warpsim_literal_of file variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(${variable} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

# Writes `output` in the build folder, with a row {"NAME", TEXT} for each further argument. <> in
# `path` stands for the name.
function(warpsim_embed output path)
  set(rows "")
  foreach(name ${ARGN})
    string(REPLACE "<>" ${name} file ${path})
    warpsim_literal_of(${file} literal)
    string(APPEND rows "{\"${name}\", ${literal}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()
