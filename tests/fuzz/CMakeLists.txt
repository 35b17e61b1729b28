# With the preset `fuzz`, each target is a libFuzzer program. Otherwise one test replays their seeds.
set(targets avro_format json_schemas protobuf_schemas records requests files)

find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
include_directories(${PROJECT_SOURCE_DIR}/tests)

if(NOT TENET_FUZZ)
  list(TRANSFORM targets APPEND .cpp)
  tenet_test(fuzz_unit unit replay_test.cpp avro_data.cpp schemas.cpp splice.cpp ${targets})
  target_compile_definitions(fuzz_unit PRIVATE TENET_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
  target_link_libraries(fuzz_unit PRIVATE tenet_cli tenet_codegen tenet_jsonschema tenet_serde_text
                                          spdlog::spdlog)
  # Only so that the compiler and the linter see it.
  add_library(fuzz_main OBJECT main.cpp)
  target_compile_definitions(fuzz_main PRIVATE TENET_FUZZ_TARGET=files)
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(fuzz_splice STATIC splice.cpp)
add_library(fuzz_schemas STATIC schemas.cpp)
target_link_libraries(fuzz_schemas PUBLIC tenet_explain)

# tenet_fuzzer(<name> LIBRARIES <libs>... [SOURCES <files of src>...])
#
# SOURCES spare it a build of the whole server or command line, for the sake of a few parsers.
function(tenet_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SOURCES")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_executable(fuzz_${name} main.cpp ${name}.cpp ${arg_SOURCES})
  target_compile_definitions(fuzz_${name} PRIVATE TENET_FUZZ_TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_splice ${arg_LIBRARIES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  tenet_compile_as_one(fuzz_${name})
endfunction()

# These are not under test.
set_source_files_properties(splice.cpp ${PROJECT_SOURCE_DIR}/src/cli/options.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

tenet_fuzzer(avro_format LIBRARIES fuzz_schemas tenet_codegen)
target_sources(fuzz_avro_format PRIVATE avro_data.cpp)
tenet_fuzzer(json_schemas LIBRARIES fuzz_schemas)
tenet_fuzzer(protobuf_schemas LIBRARIES fuzz_schemas tenet_auth)
tenet_fuzzer(records LIBRARIES tenet_serde_text)
tenet_fuzzer(
  requests
  LIBRARIES tenet_auth tenet_registry PkgConfig::PCRE2
  SOURCES http/request_reader.cpp http/url.cpp server/cluster/ticket.cpp server/media_type.cpp
          server/search_words.cpp server/signin/channel.cpp server/signin/identity.cpp
          server/signin/password_checker.cpp server/signin/session.cpp server/worker_pool.cpp)
tenet_fuzzer(
  files
  LIBRARIES tenet_auth tenet_registry tenet_serde CLI11::CLI11 protobuf::libprotobuf spdlog::spdlog
  SOURCES cli/command.cpp cli/config_file.cpp cli/files/manifest.cpp cli/files/schema_file.cpp cli/input.cpp
          cli/line_splitter.cpp cli/options.cpp cli/output.cpp cli/plain_type.cpp cli/printable.cpp
          cli/properties.cpp cli/time_text.cpp store/kafka/decode.cpp store/kafka/encode.cpp
          store/kafka/replay.cpp store/kafka/topic_key.cpp)
