add_library(c11_threads OBJECT c11_threads.cpp)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=thread")
  target_link_libraries(tenet PRIVATE c11_threads)
  # It has an operator new of its own, as the sanitizer has.
  target_link_options(serde_unit PRIVATE LINKER:--allow-multiple-definition)
endif()
