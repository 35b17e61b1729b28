# tenet_module(<name> [PUBLIC <libs>...] [PRIVATE <libs>...])
#
# Builds the current folder into the library tenet_<name>, with two test programs if they have
# sources: tests/unit/<name>/ (run by `make test`) and tests/conformance/<name>/ (run by
# `make conformance`, on outside data).
function(tenet_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(tenet_${name} STATIC ${sources})
  tenet_compile_as_one(tenet_${name})
  target_include_directories(tenet_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(tenet_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(TENET_TESTS)
    tenet_test_program(${name} unit ${arg_PRIVATE})
    tenet_test_program(${name} conformance ${arg_PRIVATE})
  endif()
endfunction()

# Most of a file's compile time goes on headers and templates that its neighbours share.
function(tenet_compile_as_one target)
  if(TENET_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # GCC takes an included .cpp file for a header, in which a file-local type would be a fault.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

function(tenet_test_program module kind)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${kind}/${module}/*.cpp)
  if(sources)
    tenet_test(${module}_${kind} ${kind} ${sources})
    target_link_libraries(${module}_${kind} PRIVATE tenet_${module} ${ARGN})
  endif()
endfunction()

# tenet_test(<target> unit|conformance <sources>...)
function(tenet_test target kind)
  add_executable(${target} ${ARGN})
  tenet_compile_as_one(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Optimising assertion macros takes longer than running them.
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${target} PROPERTIES LABELS ${kind} TIMEOUT 600)
endfunction()

# tenet_embed(<target> <output.inc> BASE <dir> FILES <relative paths>...)
#
# Writes `{"relative/path", R"(content)"},` for each text file, to #include in an initialiser.
function(tenet_embed target output)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "BASE" "FILES")
  set(entries "")
  foreach(path IN LISTS arg_FILES)
    file(READ ${arg_BASE}/${path} content)
    string(APPEND entries "{\"${path}\", R\"embedded(${content})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_BASE}/${path})
  endforeach()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  file(WRITE ${folder}/${output}.new "${entries}")
  file(COPY_FILE ${folder}/${output}.new ${folder}/${output} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
