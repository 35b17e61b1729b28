#include "avro/codec/compression.h"

#include <algorithm>
#include <array>

#define ZLIB_CONST
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include "base/failure.h"

namespace tenet::avro::detail {
namespace {

constexpr std::array<std::string_view, 4> names = {"null", "deflate", "snappy", "zstandard"};
constexpr int raw_deflate_window = -15;  // Negative for no header and no checksum.
constexpr size_t crc_bytes = 4;

Failure damaged(std::string_view why) {
  return fail(Code::invalid_data, "The block is damaged: {}", why);
}

Failure too_large(size_t max_bytes) {
  return fail(Code::invalid_data,
              "The block expands to more than {} bytes (setting max-block-bytes)", max_bytes);
}

// Big-endian, as it follows a snappy block.
uint32_t stored_crc(std::string_view bytes) {
  return __builtin_bswap32(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

std::string_view compression_name(Compression compression) {
  return names[static_cast<size_t>(compression)];
}

Result<Compression> compression_named(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Compression>(found - names.begin());
  return fail(Code::invalid_data,
              "The codec '{}' is not supported (null, deflate, snappy and zstandard are)",
              excerpt(name));
}

// Each is set up at its first use.
struct Compressor::Engines {
  z_stream deflater{};
  z_stream inflater{};
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd_writer{nullptr, ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_reader{nullptr, ZSTD_freeDCtx};
  std::string buffer;  // Only grows.

  char* room_for(size_t bytes) {
    if (buffer.size() < bytes) buffer.resize(bytes);
    return buffer.data();
  }

  // `step` fills some of the space given, and says whether the block is complete.
  template <class Step>
  Result<std::string_view> expand_in_steps(size_t max_bytes, Step step) {
    constexpr size_t least_step = 1 << 16;
    constexpr size_t most_step = 1 << 30;
    for (size_t size = 0; size <= max_bytes;) {
      const size_t space =
          std::min(std::clamp(size, least_step, most_step) - 1, max_bytes - size) + 1;
      size_t written = 0;
      TENET_ASSIGN(const bool complete, step(room_for(size + space) + size, space, written));
      size += written;
      if (complete && size <= max_bytes) return std::string_view(buffer.data(), size);
      if (!complete && written < space) return damaged("its compressed data ends too soon");
    }
    return too_large(max_bytes);
  }

  Result<std::string_view> deflate_block(std::string_view block) {
    constexpr int memory_level = 8;
    const int started = deflater.state != nullptr
                            ? deflateReset(&deflater)
                            : deflateInit2(&deflater, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                           raw_deflate_window, memory_level, Z_DEFAULT_STRATEGY);
    TENET_ASSERT(started == Z_OK);
    const size_t bound = deflateBound(&deflater, block.size());
    if (bound > UINT32_MAX) return too_large(UINT32_MAX);
    deflater.next_in = reinterpret_cast<const Bytef*>(block.data());
    deflater.avail_in = block.size();
    deflater.next_out = reinterpret_cast<Bytef*>(room_for(bound));
    deflater.avail_out = bound;
    TENET_ASSERT(deflate(&deflater, Z_FINISH) == Z_STREAM_END);
    return std::string_view(buffer.data(), deflater.total_out);
  }

  Result<std::string_view> inflate_block(std::string_view stored, size_t max_bytes) {
    TENET_ASSERT((inflater.state != nullptr ? inflateReset(&inflater)
                                            : inflateInit2(&inflater, raw_deflate_window)) == Z_OK);
    if (stored.size() > UINT32_MAX) return too_large(UINT32_MAX);
    inflater.next_in = reinterpret_cast<const Bytef*>(stored.data());
    inflater.avail_in = stored.size();
    return expand_in_steps(max_bytes, [&](char* to, size_t space, size_t& written) -> Result<bool> {
      inflater.next_out = reinterpret_cast<Bytef*>(to);
      inflater.avail_out = space;
      const int outcome = inflate(&inflater, Z_NO_FLUSH);
      written = space - inflater.avail_out;
      if (outcome == Z_OK || outcome == Z_BUF_ERROR || outcome == Z_STREAM_END)
        return outcome == Z_STREAM_END;
      return damaged(inflater.msg == nullptr ? zError(outcome) : inflater.msg);
    });
  }

  Result<std::string_view> snappy_block(std::string_view block) {
    if (block.size() > UINT32_MAX) return too_large(UINT32_MAX);
    size_t size = 0;
    snappy::RawCompress(block.data(), block.size(),
                        room_for(snappy::MaxCompressedLength(block.size()) + crc_bytes), &size);
    store(&buffer[size], stored_crc(block));
    return std::string_view(buffer.data(), size + crc_bytes);
  }

  Result<std::string_view> unsnappy_block(std::string_view stored, size_t max_bytes) {
    // Three bytes copy at most 64.
    constexpr size_t best_ratio = 22;
    const size_t body = stored.size() - std::min(stored.size(), crc_bytes);
    size_t size = 0;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    if (!snappy::GetUncompressedLength(stored.data(), body, &size) || size / best_ratio > body) {
      return damaged("it is not snappy data");
    }
    if (size > max_bytes) return too_large(max_bytes);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    if (!snappy::RawUncompress(stored.data(), body, room_for(size)))
      return damaged("it is not snappy data");
    const std::string_view block(buffer.data(), size);
    if (stored_crc(block) != load<uint32_t>(&stored[body])) return damaged("its checksum is wrong");
    return block;
  }

  Result<std::string_view> zstd_block(std::string_view block) {
    if (!zstd_writer) zstd_writer.reset(ZSTD_createCCtx());
    const size_t bound = ZSTD_compressBound(block.size());
    const size_t size = ZSTD_compressCCtx(zstd_writer.get(), room_for(bound), bound, block.data(),
                                          block.size(), ZSTD_CLEVEL_DEFAULT);
    TENET_ASSERT(ZSTD_isError(size) == 0);
    return std::string_view(buffer.data(), size);
  }

  Result<std::string_view> unzstd_block(std::string_view stored, size_t max_bytes) {
    if (!zstd_reader) zstd_reader.reset(ZSTD_createDCtx());
    ZSTD_DCtx_reset(zstd_reader.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer from{stored.data(), stored.size(), 0};
    return expand_in_steps(max_bytes,
                           [&](char* start, size_t space, size_t& written) -> Result<bool> {
                             ZSTD_outBuffer to{start, space, 0};
                             size_t wanted = 0;
                             do {  // A block may hold several frames.
                               wanted = ZSTD_decompressStream(zstd_reader.get(), &to, &from);
                               if (ZSTD_isError(wanted) != 0)
                                 return damaged(ZSTD_getErrorName(wanted));
                             } while (from.pos < from.size && to.pos < to.size);
                             written = to.pos;
                             return wanted == 0 && from.pos == from.size;
                           });
  }
};

Compressor::Compressor(Compression compression)
    : compression_(compression), engines_(std::make_unique<Engines>()) {}

Compressor::~Compressor() {
  deflateEnd(&engines_->deflater);
  inflateEnd(&engines_->inflater);
}

Result<std::string_view> Compressor::compress(std::string_view block) {
  switch (compression_) {
    case Compression::deflate: return engines_->deflate_block(block);
    case Compression::snappy: return engines_->snappy_block(block);
    case Compression::zstandard: return engines_->zstd_block(block);
    default: return block;
  }
}

Result<std::string_view> Compressor::expand(std::string_view stored, size_t max_bytes) {
  switch (compression_) {
    case Compression::deflate: return engines_->inflate_block(stored, max_bytes);
    case Compression::snappy: return engines_->unsnappy_block(stored, max_bytes);
    case Compression::zstandard: return engines_->unzstd_block(stored, max_bytes);
    default: return stored;
  }
}

}  // namespace tenet::avro::detail
