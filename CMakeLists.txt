cmake_minimum_required(VERSION 3.25)
project(
  tenet
  VERSION 0.1.0
  DESCRIPTION "A schema registry for Apache Kafka"
  LANGUAGES CXX)

option(TENET_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TENET_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Modules.cmake)
include(cmake/TenetCodegen.cmake)

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)

if(TENET_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()

# Each folder is one target, and links only to folders named before it.
foreach(module base json format avro codegen jsonschema protobuf schema api registry store http server cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${module}/CMakeLists.txt)
    add_subdirectory(src/${module})
  endif()
endforeach()
