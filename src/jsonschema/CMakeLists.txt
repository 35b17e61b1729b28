find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)

tenet_module(jsonschema PUBLIC tenet_format tenet_json PRIVATE PkgConfig::PCRE2)
