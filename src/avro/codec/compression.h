// The compression of a container file's blocks.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <tenet/avro/container.h>

namespace tenet::avro::detail {

// As in a file's `avro.codec`.
std::string_view compression_name(Compression compression);
Result<Compression> compression_named(std::string_view name);

// Keeps its working memory from one block to the next. A result is valid until the next call.
class Compressor {
 public:
  explicit Compressor(Compression compression);
  Compressor(const Compressor&) = delete;
  ~Compressor();

  Result<std::string_view> compress(std::string_view block);
  Result<std::string_view> expand(std::string_view stored, size_t max_bytes);

 private:
  struct Engines;

  Compression compression_;
  std::unique_ptr<Engines> engines_;
};

}  // namespace tenet::avro::detail
