# The library as applications see it, through find_package(tenet) or add_subdirectory.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tenet)

# tenet_component(<name> ARCHIVES <modules>... [PUBLIC <libs>...])
#
# Defines and installs tenet::<name>, which links the first module without exposing its private
# headers. Each component has its own export file, so an unused one needs none of its dependencies.
function(tenet_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARCHIVES;PUBLIC")
  set(target tenet_component_${name})
  add_library(${target} INTERFACE)
  add_library(tenet::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  list(GET arg_ARCHIVES 0 first)
  target_link_libraries(${target} INTERFACE $<LINK_ONLY:${first}> tl::expected ${arg_PUBLIC})
  install(TARGETS ${target} ${arg_ARCHIVES} EXPORT ${name} COMPONENT library)
  install(EXPORT ${name} NAMESPACE tenet:: FILE tenet_${name}.cmake DESTINATION ${package_folder}
          COMPONENT library)
endfunction()

tenet_component(client ARCHIVES tenet_serde tenet_client tenet_api tenet_format tenet_json tenet_base)
tenet_component(avro ARCHIVES tenet_serde_avro tenet_avro)
install(TARGETS tenet_codegen_tool EXPORT avro COMPONENT library)
tenet_component(json ARCHIVES tenet_serde_json tenet_jsonschema)
if(TENET_PROTOBUF)
  tenet_component(protobuf ARCHIVES tenet_serde_protobuf tenet_protobuf PUBLIC protobuf::libprotobuf)
  tenet_component(text ARCHIVES tenet_serde_text)
endif()

write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/tenetConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES cmake/tenetConfig.cmake cmake/TenetCodegen.cmake
              ${PROJECT_BINARY_DIR}/package/tenetConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY include/tenet TYPE INCLUDE COMPONENT library)
if(TENET_PROGRAM)
  install(TARGETS tenet RUNTIME_DEPENDENCY_SET program_libraries COMPONENT program)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(packaging)
  endif()
endif()
