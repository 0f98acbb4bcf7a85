# hipshift_embed(TARGET FOLDERS...) puts every file of the folders into TARGET, behind the
# function allResources() of Core/Resources.h. A support header loses its group's folder, as it does
# in a port: support/warp/warp.h is the resource support/warp.h.

function(hipshift_embed target)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
  foreach(path IN LISTS paths)
    string(REGEX REPLACE "^support/[^/]+/([^/]+\\.h)$" "support/\\1" name "${path}")
    if(DEFINED "file of ${name}")
      message(FATAL_ERROR "${path} has the name of another support header")
    endif()
    set("file of ${name}" "${path}")
    list(APPEND names "${name}")
  endforeach()
  list(SORT names)
  set(index 0)
  foreach(name IN LISTS names)
    set(variable "file of ${name}")
    string(APPEND definitions "EMBED(${index}, \"${${variable}}\")\n")
    string(APPEND rows "    {\"${name}\", HipshiftBegin${index}, HipshiftEnd${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embedded.cpp.in" "${source}" @ONLY)
  list(TRANSFORM paths PREPEND "${PROJECT_SOURCE_DIR}/")
  # A compiler cache does not see the files that the assembler includes, but it sees their hashes.
  set(hashes "${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHashes.h")
  add_custom_command(OUTPUT "${hashes}" DEPENDS ${paths} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E echo "R\"hashes(" > "${hashes}"
    COMMAND "${CMAKE_COMMAND}" -E sha256sum ${paths} >> "${hashes}"
    COMMAND "${CMAKE_COMMAND}" -E echo ")hashes\"" >> "${hashes}")
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${hashes}")
  target_sources(${target} PRIVATE "${source}")
endfunction()
