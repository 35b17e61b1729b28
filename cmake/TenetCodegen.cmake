# tenet_codegen(TARGET <target> SCHEMAS <file.avsc>... [NAMESPACE <namespace>])
#
# Generates a header for each schema (`trip.avsc` gives `#include "trip.h"`) before <target> is
# compiled, and again whenever a schema changes. A schema may use the types of those before it.
# Call it in the directory that defines <target>, and link <target> to tenet::avro.
function(tenet_codegen)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;NAMESPACE" "SCHEMAS")
  if(NOT arg_TARGET OR NOT arg_SCHEMAS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: tenet_codegen(TARGET <target> SCHEMAS <file>... [NAMESPACE <name>])")
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/tenet_codegen/${arg_TARGET})
  set(schemas "")
  set(headers "")
  foreach(schema IN LISTS arg_SCHEMAS)
    get_filename_component(schema "${schema}" ABSOLUTE)
    get_filename_component(stem "${schema}" NAME_WLE)
    list(APPEND schemas "${schema}")
    list(APPEND headers "${folder}/${stem}.h")
  endforeach()

  add_custom_command(
    OUTPUT ${headers}
    COMMAND tenet::codegen "${folder}" "::${arg_NAMESPACE}" ${schemas}
    DEPENDS tenet::codegen ${schemas}
    COMMENT "Generating Avro types for ${arg_TARGET}"
    VERBATIM)

  get_target_property(type ${arg_TARGET} TYPE)
  set(scope PUBLIC)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
  endif()
  target_sources(${arg_TARGET} PRIVATE ${headers})
  target_include_directories(${arg_TARGET} ${scope} "$<BUILD_INTERFACE:${folder}>")
endfunction()
