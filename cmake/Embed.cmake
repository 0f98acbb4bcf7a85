# hipshift_embed(TARGET FOLDERS...) puts every file of the folders into TARGET, behind the
# function allResources() of Core/Resources.h.

function(hipshift_embed target)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
  list(SORT paths)
  set(index 0)
  foreach(path IN LISTS paths)
    string(APPEND definitions "EMBED(${index}, \"${path}\")\n")
    string(APPEND rows "    {\"${path}\", HipshiftBegin${index}, HipshiftEnd${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embedded.cpp.in" "${source}" @ONLY)
  list(TRANSFORM paths PREPEND "${PROJECT_SOURCE_DIR}/")
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE "${source}")
endfunction()
