set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor -Wimplicit-fallthrough
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these inside std::string, std::optional and std::variant for correct code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  set(is_reference_compiler ON)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # It finds deprecated calls inside libstdc++, and takes other files' local names for shadowed.
  add_compile_options(-Wno-deprecated-declarations -Wno-shadow)
endif()
# Only with the compiler that CI uses: a newer one's new warning must not stop `make run`.
if(TENET_WERROR AND is_reference_compiler)
  add_compile_options(-Werror)
endif()

# A project that embeds Tenet chooses its own launcher and linker.
if(PROJECT_IS_TOP_LEVEL)
  # Assertions name their file, and the checkout's place belongs in neither program nor cache key.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

  find_program(CCACHE ccache)
  if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base directory, separate checkouts share their cached objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                    ${CCACHE})
  endif()

  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=mold HAVE_MOLD)
  if(HAVE_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()
