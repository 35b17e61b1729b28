# Bundles the web UI into the library tenet_ui, whose one source file defines server::ui_files().
# The work is done on a copy in the build folder, which gets only the packages that bundling needs.
find_program(NODE_PROGRAM node REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(manifests ${here}/package.json ${here}/package-lock.json ${here}/.npmrc)
# In full, since CMake takes a relative name for the source folder's file when that exists.
set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/installed)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM_PROGRAM} ci --omit=dev --prefer-offline --silent --loglevel error
  COMMAND ${CMAKE_COMMAND} -E touch ${installed}
  DEPENDS ${manifests}
  COMMENT "Installing the packages of the web UI"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
set(recipe ${here}/build.mjs ${here}/tsconfig.json)
add_custom_command(
  OUTPUT ui_files.cpp
  COMMAND ${CMAKE_COMMAND} -E rm -rf src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${here}/src src
  COMMAND ${CMAKE_COMMAND} -E copy ${recipe} .
  COMMAND ${NODE_PROGRAM} build.mjs ui_files.cpp
  DEPENDS ${installed} ${sources} ${recipe}
  COMMENT "Bundling the web UI"
  VERBATIM)

add_library(tenet_ui STATIC ui_files.cpp)
target_include_directories(tenet_ui PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(tenet_ui PRIVATE -Wno-overlength-strings)
