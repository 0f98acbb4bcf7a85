# Generates hipshift/Core/RuleIds.def, from which the enumeration of rules is made. Each page
# mappings/rules/wide-shift.md gives one line, RULE_ID(WideShift, "wide-shift").

file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/mappings/rules"
  "${PROJECT_SOURCE_DIR}/mappings/rules/*.md")
list(TRANSFORM pages REPLACE "\\.md$" "" OUTPUT_VARIABLE ids)
list(SORT ids)
set(lines "")
foreach(id IN LISTS ids)
  set(enumerator "")
  string(REPLACE "-" ";" words "${id}")
  foreach(word IN LISTS words)
    string(SUBSTRING "${word}" 0 1 first)
    string(SUBSTRING "${word}" 1 -1 rest)
    string(TOUPPER "${first}" first)
    string(APPEND enumerator "${first}${rest}")
  endforeach()
  string(APPEND lines "RULE_ID(${enumerator}, \"${id}\")\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/include/hipshift/Core/RuleIds.def" CONTENT "${lines}")
target_include_directories(hipshift-options INTERFACE "${PROJECT_BINARY_DIR}/include")
