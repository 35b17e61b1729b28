# The target `dist` packs this build into dist/: a tarball if it is on conda's libraries, which no
# system has, and a .deb if it is on the system's. What only a package holds is in the components
# `notices`, `service` and `bundle`, which a plain `cmake --install` leaves out.
set(docs share/doc/tenet)
set(notices COMPONENT notices EXCLUDE_FROM_ALL)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${docs} ${notices})
install(DIRECTORY ../docs DESTINATION ${docs} ${notices})
configure_file(ui_licenses.cmake.in ui_licenses.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/ui_licenses.cmake ${notices})

find_path(CONDA_PREFIX conda-meta/history PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH NO_CACHE)
if(CONDA_PREFIX)
  include(Tarball.cmake)
else()
  include(Deb.cmake)
endif()

set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_OUTPUT_FILE_PREFIX ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

add_custom_target(dist COMMAND ${CMAKE_CPACK_COMMAND} WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(dist ${programs})
