cmake_minimum_required(VERSION 3.25)
project(
  tenet
  VERSION 0.1.0
  DESCRIPTION "A schema registry for Apache Kafka"
  LANGUAGES CXX)

include(CMakeDependentOption)
option(TENET_PROGRAM "Build the tenet program as well as the library" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(TENET_PROTOBUF "Build the library's Protobuf part" ON "NOT TENET_PROGRAM" ON)
cmake_dependent_option(TENET_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL}
                       TENET_PROGRAM OFF)
cmake_dependent_option(TENET_BENCHMARKS "Build the benchmarks" ON TENET_TESTS OFF)
option(TENET_UNITY "Compile each folder as one unit: quicker from cold, slower after an edit" ON)
option(TENET_FUZZ "Build the fuzzers; the preset `fuzz` has the flags that they need" OFF)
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
set(modules base json format avro codegen jsonschema)
if(TENET_PROTOBUF)
  list(APPEND modules protobuf)
endif()
list(APPEND modules api client serde)
if(TENET_PROGRAM)
  list(APPEND modules schema explain registry kafka auth store http server cli)
endif()
foreach(module IN LISTS modules)
  add_subdirectory(src/${module})
endforeach()

if(TENET_PROGRAM)
  add_subdirectory(ui)
  target_link_libraries(tenet_server PRIVATE tenet_ui)
endif()

include(cmake/Package.cmake)

if(TENET_TESTS)
  add_subdirectory(tests/sanitizers)
  add_subdirectory(examples) # The end-to-end tests run them.
endif()
if(TENET_BENCHMARKS)
  add_subdirectory(bench/avro)
  add_subdirectory(bench/serde)
endif()
if(TENET_TESTS OR TENET_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
