add_library(c11_threads OBJECT c11_threads.cpp)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=thread")
  target_link_libraries(tenet PRIVATE c11_threads)
  # It counts allocations with an operator new of its own.
  target_link_options(serde_unit PRIVATE -fno-sanitize-link-c++-runtime)
endif()
