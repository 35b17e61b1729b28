#include <cerrno>
#include <fstream>
#include <random>

#include <tenet/avro/json.h>

#include "avro/codec/compression.h"
#include "avro/codec/container_format.h"
#include "base/failure.h"

namespace tenet::avro {
namespace {

template <class Write>
void append_binary(std::string& out, Write write) {
  detail::Output output(out);
  auto writer = detail::Writer::to(output);
  write(writer);
  writer.finish();
}

std::string random_sync() {
  std::random_device random;
  std::string sync(detail::sync_bytes, 0);
  for (char& byte : sync) byte = static_cast<char>(random());
  return sync;
}

Result<FileMetadata> metadata_for(const Schema& schema, const WriteOptions& options) {
  FileMetadata metadata = options.metadata;
  for (const auto& [key, value] : metadata) {
    if (key.starts_with("avro."))
      return fail(Code::invalid_setting, "The metadata key '{}' is reserved", excerpt(key));
  }
  metadata.emplace(detail::schema_key, schema.text());
  metadata.emplace(detail::codec_key, detail::compression_name(options.compression));
  return metadata;
}

}  // namespace

struct ContainerWriter::State {
  State(std::ostream& target, Schema own_schema, const WriteOptions& options)
      : stream(target),
        schema(std::move(own_schema)),
        compressor(options.compression),
        block_bytes(options.block_bytes) {}
  State(const State&) = delete;
  ~State() { (void)flush(); }

  std::unique_ptr<std::ostream> own_stream;
  std::ostream& stream;
  Schema schema;
  detail::Compressor compressor;
  size_t block_bytes;
  std::string sync = random_sync();
  std::string block;
  std::string frame;
  int64_t records = 0;

  [[nodiscard]] Status status() const {
    if (stream) return {};
    return fail(Code::io_failed, "Cannot write the file: {}", std::strerror(errno));
  }

  void write_header(const FileMetadata& metadata) {
    append_binary(frame, [&](detail::Writer& out) {
      out.write_fixed(detail::container_magic);
      out.write_count(metadata.size());
      for (const auto& [key, value] : metadata) {
        out.write_sized(key);
        out.write_sized(value);
      }
      out.write_count(0);
    });
    stream << frame << sync;
  }

  Status end_block() {
    if (records == 0) return status();
    TENET_ASSIGN(const std::string_view stored, compressor.compress(block));
    frame.clear();
    append_binary(frame, [&](detail::Writer& out) {
      out.write_long(std::exchange(records, 0));
      out.write_count(stored.size());
    });
    stream << frame << stored << sync;
    block.clear();
    return status();
  }

  Status flush() {
    TENET_TRY(end_block());
    stream.flush();
    return status();
  }
};

ContainerWriter::ContainerWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
ContainerWriter::ContainerWriter(ContainerWriter&& other) noexcept = default;
ContainerWriter& ContainerWriter::operator=(ContainerWriter&& other) noexcept = default;
ContainerWriter::~ContainerWriter() = default;

Result<ContainerWriter> ContainerWriter::create(const std::string& path, const Schema& schema,
                                                const WriteOptions& options) {
  TENET_TRY(metadata_for(schema, options));  // Before an old file is emptied.
  auto file = std::make_unique<std::ofstream>(path, std::ios::binary);
  if (!*file) return fail(Code::io_failed, "Cannot write {}: {}", path, std::strerror(errno));
  Result<ContainerWriter> writer = create(*file, schema, options);
  if (writer) writer->state_->own_stream = std::move(file);
  return writer;
}

Result<ContainerWriter> ContainerWriter::create(std::ostream& stream, const Schema& schema,
                                                const WriteOptions& options) {
  TENET_ASSIGN(const FileMetadata metadata, metadata_for(schema, options));
  auto state = std::make_unique<State>(stream, schema, options);
  state->write_header(metadata);
  TENET_TRY(state->status());
  return ContainerWriter(std::move(state));
}

Result<std::string*> ContainerWriter::block_for(const Schema& schema) {
  if (schema != state_->schema) {
    return fail(Code::incompatible_schema, "The record's schema ({}) is not the file's ({})",
                excerpt(schema.name()), excerpt(state_->schema.name()));
  }
  // The next record's is then recognised without comparing text.
  if (schema.identity() != state_->schema.identity()) state_->schema = schema;
  return &state_->block;
}

Status ContainerWriter::count_record() {
  const bool is_full =
      ++state_->records == detail::free_values || state_->block.size() >= state_->block_bytes;
  return is_full ? state_->end_block() : Status();
}

Status ContainerWriter::append_json(std::string_view json, const JsonOptions& options) {
  TENET_TRY(json_to_binary(state_->schema, json, state_->block, options));
  return count_record();
}

Status ContainerWriter::flush() { return state_->flush(); }

}  // namespace tenet::avro
