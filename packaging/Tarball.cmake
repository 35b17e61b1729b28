# The program with every library that it needs but the C library, to run from any folder.
set(bundle COMPONENT bundle EXCLUDE_FROM_ALL)
install(CODE "cmake_policy(SET CMP0207 NEW)" ${bundle}) # Or it warns of each `./` in a path.
install(RUNTIME_DEPENDENCY_SET program_libraries DESTINATION lib/tenet ${bundle}
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt)\\.so")
# Kerberos is the only way of signing in for which librdkafka needs a plugin of Cyrus SASL.
file(REAL_PATH ${CONDA_PREFIX}/lib/sasl2/libgssapiv2.so kerberos)
install(PROGRAMS ${kerberos} DESTINATION lib/tenet/sasl2 RENAME libgssapiv2.so ${bundle})
install(CODE "execute_process(COMMAND python3 \"${CMAKE_CURRENT_SOURCE_DIR}/relocate.py\"
                                      \"${CONDA_PREFIX}\" \"\${CMAKE_INSTALL_PREFIX}\"
                              COMMAND_ERROR_IS_FATAL ANY)"
        ${bundle})

set(programs tenet)
set(CPACK_GENERATOR TGZ)
# Listed this way, the components are staged in one folder, where relocate.py sees them all.
foreach(component program notices bundle)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} tenet ${component} /)
endforeach()
set(CPACK_PACKAGE_FILE_NAME tenet-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
