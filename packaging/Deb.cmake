# One .deb with the program, the library and the service.
set(service COMPONENT service EXCLUDE_FROM_ALL)
install(FILES tenet.service DESTINATION lib/systemd/system ${service})
install(FILES tenet.toml DESTINATION /etc/tenet ${service})
install(FILES debian/copyright DESTINATION ${docs} ${service})
# CLI11 is compiled into the program, so no package that it depends on carries that licence.
install(FILES /usr/share/doc/libcli11-dev/copyright DESTINATION ${docs}/licenses/cli11 OPTIONAL
        ${service})

set(programs tenet tenet_codegen_tool)
set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL program library notices service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "Tenet maintainers <maintainers@tenet.invalid>"
    CACHE STRING "The .deb's Maintainer field")
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Producers and consumers agree on Avro, JSON Schema or Protobuf schemas through
Tenet, and it refuses changes that would break them. This package has the
server with its command line and web UI, a systemd unit, and the C++ library.")

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
# What a program that links the static library needs.
set(development
    libboost-json${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libcurl4-openssl-dev
    libexpected-dev libfmt-dev libpcre2-dev libprotobuf-dev libsimdjson-dev libsnappy-dev libssl-dev
    libzstd-dev pkg-config zlib1g-dev)
list(JOIN development ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
