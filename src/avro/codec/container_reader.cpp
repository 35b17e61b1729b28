#include <algorithm>
#include <cerrno>
#include <fstream>

#include "avro/codec/compression.h"
#include "avro/codec/container_format.h"
#include "avro/codec/explain.h"

namespace tenet::avro {
namespace {

// The parts of a file around the records.
class Frames {
 public:
  Frames(std::istream& stream, size_t max_bytes) : stream_(stream), max_bytes_(max_bytes) {}

  Result<bool> at_end() {
    const bool ended = stream_.peek() == std::istream::traits_type::eof();
    if (stream_.bad()) return cut_short();
    return ended;
  }

  Result<int64_t> read_long() {
    std::array<char, 10> bytes{};
    for (char& byte : bytes) {
      if (!stream_.get(byte)) return cut_short();
      if (static_cast<uint8_t>(byte) < 0x80) break;
    }
    detail::Input input({bytes.data(), bytes.size()});
    const int64_t number = detail::Reader{input.begin, &input}.read_long();
    if (input.flaw != detail::Flaw::none) return detail::data_error("", flaw_text(input.flaw));
    return number;
  }

  // A size is only a claim, so memory is taken as the bytes arrive.
  Status read_fixed(size_t size, std::string& out) {
    constexpr size_t piece_bytes = 1 << 20;
    for (out.clear(); out.size() < size;) {
      const size_t piece = std::min(size - out.size(), piece_bytes);
      out.resize(out.size() + piece);
      if (!stream_.read(&out[out.size() - piece], static_cast<std::streamsize>(piece)))
        return cut_short();
    }
    return {};
  }

  Status read_sized(std::string& out) {
    TENET_ASSIGN(const int64_t size, read_long());
    if (size < 0) return detail::data_error("", flaw_text(detail::Flaw::bad_length, size));
    if (static_cast<size_t>(size) > max_bytes_) return too_large();
    return read_fixed(size, out);
  }

  Result<FileMetadata> read_metadata() {
    constexpr size_t entry_bytes = 128;  // About what the map itself takes.
    FileMetadata metadata;
    size_t total = 0;
    for (std::string key;;) {
      TENET_ASSIGN(int64_t count, read_long());
      if (count == 0) return metadata;
      if (count < 0) TENET_TRY(read_long());
      for (; count != 0; count += count < 0 ? 1 : -1) {
        TENET_TRY(read_sized(key));
        std::string& value = metadata[key];
        TENET_TRY(read_sized(value));
        total += entry_bytes + key.size() + value.size();
        if (total > max_bytes_) return too_large();
      }
    }
  }

  [[nodiscard]] size_t max_bytes() const { return max_bytes_; }

 private:
  [[nodiscard]] Failure cut_short() const {
    if (stream_.bad())
      return fail(Code::io_failed, "Cannot read the file: {}", std::strerror(errno));
    return fail(Code::invalid_data, "The file ends too soon");
  }
  [[nodiscard]] Failure too_large() const {
    return fail(Code::invalid_data, "The block has more than {} bytes (setting max-block-bytes)",
                max_bytes_);
  }

  std::istream& stream_;
  size_t max_bytes_;
};

struct Header {
  FileMetadata metadata;
  std::string sync;
  Schema schema;
  Compression compression;
};

Result<Header> read_header(Frames& frames) {
  TENET_ASSIGN(FileMetadata metadata, frames.read_metadata());
  std::string sync;
  TENET_TRY(frames.read_fixed(detail::sync_bytes, sync));
  const auto text = metadata.find(detail::schema_key);
  if (text == metadata.end()) return fail(Code::invalid_data, "There is no schema");
  TENET_ASSIGN(Schema schema, Schema::parse(text->second));
  const auto codec = metadata.find(detail::codec_key);
  TENET_ASSIGN(const Compression compression,
               detail::compression_named(codec == metadata.end() ? "null" : codec->second));
  return Header{std::move(metadata), std::move(sync), std::move(schema), compression};
}

}  // namespace

struct ContainerReader::State {
  State(Frames source, Header found) : frames(source), header(std::move(found)) {}

  Frames frames;
  Header header;
  Decoder decoder{header.schema};
  detail::Compressor compressor{header.compression};
  std::unique_ptr<std::istream> own_stream;
  std::string stored;
  std::string sync;
  std::string_view unread;
  int64_t left_in_block = 0;
  int64_t records_read = 0;
  std::optional<Error> error;

  Status read_block() {
    TENET_ASSIGN(left_in_block, frames.read_long());
    TENET_TRY(frames.read_sized(stored));
    TENET_TRY(frames.read_fixed(detail::sync_bytes, sync));
    if (sync != header.sync)
      return fail(Code::invalid_data, "The block does not end with the file's sync marker");
    TENET_ASSIGN(unread, compressor.expand(stored, frames.max_bytes()));
    const int64_t most =
        header.schema.layout().root->takes_bytes ? std::ssize(unread) : detail::free_values;
    if (left_in_block >= 0 && left_in_block <= most) return {};
    return fail(Code::invalid_data, "A block of {} bytes cannot hold {} records", unread.size(),
                left_in_block);
  }

  Result<bool> find_record() {
    while (left_in_block == 0) {
      if (!unread.empty())
        return fail(Code::invalid_data, "The block before it has {} bytes left over",
                    unread.size());
      TENET_ASSIGN(const bool ended, frames.at_end());
      if (ended) return false;
      TENET_TRY(read_block());
    }
    return true;
  }

  Failure stop(const Error& cause) {
    error = fail(cause.code, "Record {}: {}", records_read + 1, cause.message).value();
    return Failure(*error);
  }
};

ContainerReader::ContainerReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
ContainerReader::ContainerReader(ContainerReader&& other) noexcept = default;
ContainerReader& ContainerReader::operator=(ContainerReader&& other) noexcept = default;
ContainerReader::~ContainerReader() = default;

Result<ContainerReader> ContainerReader::open(const std::string& path, const ReadOptions& options) {
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) return fail(Code::io_failed, "Cannot read {}: {}", path, std::strerror(errno));
  Result<ContainerReader> reader = open(*file, options);
  if (!reader) return fail(reader.error().code, "{}: {}", path, reader.error().message);
  reader->state_->own_stream = std::move(file);
  return reader;
}

Result<ContainerReader> ContainerReader::open(std::istream& stream, const ReadOptions& options) {
  Frames frames(stream, options.max_block_bytes);
  TENET_TRY(frames.at_end());
  std::string magic;
  if (!frames.read_fixed(detail::container_magic.size(), magic) ||
      magic != detail::container_magic) {
    return fail(Code::invalid_data,
                "Not an Avro container file: it does not start with \"Obj\" and the byte 1");
  }
  Result<Header> header = read_header(frames);
  if (!header) return fail(header.error().code, "In the header: {}", header.error().message);
  return ContainerReader(std::make_unique<State>(frames, std::move(*header)));
}

const Schema& ContainerReader::schema() const { return state_->header.schema; }
Compression ContainerReader::compression() const { return state_->header.compression; }
const FileMetadata& ContainerReader::metadata() const { return state_->header.metadata; }
const Decoder& ContainerReader::decoder() const { return state_->decoder; }
std::string_view ContainerReader::unread() const { return state_->unread; }

Status ContainerReader::read_as(const Schema& reader) {
  if (decoder().reader().identity() == reader.identity()) return {};
  TENET_ASSIGN(state_->decoder, Decoder::create(schema(), reader));
  return {};
}

Result<bool> ContainerReader::find_record() {
  if (state_->error) return Failure(*state_->error);
  Result<bool> found = state_->find_record();
  if (!found) return state_->stop(found.error());
  return found;
}

Result<bool> ContainerReader::pass_record(Result<size_t> used) {
  if (!used) return state_->stop(used.error());
  state_->unread.remove_prefix(*used);
  --state_->left_in_block;
  ++state_->records_read;
  return true;
}

Result<bool> ContainerReader::next_json(std::string& out, const JsonOptions& options) {
  Result<bool> more = find_record();
  if (!more || !*more) return more;
  return pass_record(decoder().to_json(unread(), out, options));
}

}  // namespace tenet::avro
