# The second toolchain, `make build DEPS=conda`: newer libraries than the distribution's.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=12.4
  - cmake=4.4
  - ninja=1.13
  - pkg-config=0.29
  - cli11=2.7
  - cpp-expected=1.3
  - fmt=12.1
  - gtest=1.18
  - libboost-devel=1.91
  - libcurl=8
  - libprotobuf=7.35
  - librdkafka=2.14
  - libsodium=1.0
  - libsqlite=3.54
  - mimalloc=3
  - nodejs>=18
  - openssl=3.6
  - pcre2=10.47
  - poco=1.15
  - simdjson=4
  - snappy=1
  - spdlog=1.17
  - zlib=1
  - zstd=1
