cmake_minimum_required(VERSION 3.25)
project(tenet_examples LANGUAGES CXX)

if(NOT TARGET tenet::avro) # Tenet's own build has the targets already.
  find_package(tenet REQUIRED COMPONENTS avro json protobuf)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(rdkafkacpp REQUIRED IMPORTED_TARGET rdkafka++)

add_library(example_kafka STATIC kafka.cpp)
target_link_libraries(example_kafka PUBLIC tenet::client PRIVATE PkgConfig::rdkafkacpp)

add_library(example_avro INTERFACE)
target_link_libraries(example_avro INTERFACE tenet::avro)
tenet_codegen(TARGET example_avro SCHEMAS schemas/stop.avsc schemas/trip.avsc)

add_library(example_json INTERFACE)
target_link_libraries(example_json INTERFACE tenet::json)

add_library(example_protobuf STATIC)
target_link_libraries(example_protobuf PUBLIC tenet::protobuf)
target_include_directories(example_protobuf SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
find_program(PROTOC protoc REQUIRED)
add_custom_command(
  OUTPUT tick.pb.cc tick.pb.h
  COMMAND ${PROTOC} --cpp_out=. -I${CMAKE_CURRENT_SOURCE_DIR}/schemas tick.proto
  DEPENDS schemas/tick.proto)
target_sources(example_protobuf PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tick.pb.cc)

foreach(format avro json protobuf)
  foreach(side producer consumer)
    add_executable(${format}_${side} ${format}_${side}.cpp)
    target_link_libraries(${format}_${side} PRIVATE example_${format} example_kafka)
  endforeach()
endforeach()
