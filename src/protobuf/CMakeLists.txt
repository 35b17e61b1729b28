# Current versions need their own package file, which links Abseil; Debian 12 ships none.
find_package(Protobuf CONFIG QUIET GLOBAL)
if(NOT Protobuf_FOUND)
  find_package(Protobuf 3.21 REQUIRED GLOBAL)
endif()

tenet_module(protobuf PUBLIC tenet_format PRIVATE protobuf::libprotobuf OpenSSL::Crypto)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/built_in)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.proto)
tenet_embed(tenet_protobuf built_in_files.inc BASE ${folder} FILES ${files})

if(TARGET protobuf_conformance)
  target_link_libraries(protobuf_conformance PRIVATE tenet_json)
endif()
