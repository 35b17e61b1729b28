// Avro's object container files, one block in memory at a time. One thread may use each object.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <tenet/avro/binary.h>

namespace tenet::avro {

enum class Compression { null, deflate, snappy, zstandard };

using FileMetadata = std::map<std::string, std::string, std::less<>>;

struct ReadOptions {
  // For the header, and for a block both as stored and when decompressed.
  size_t max_block_bytes = 64 << 20;
};

class ContainerReader {
 public:
  static Result<ContainerReader> open(const std::string& path, const ReadOptions& options = {});
  // The stream must outlive the reader.
  static Result<ContainerReader> open(std::istream& stream, const ReadOptions& options = {});

  ContainerReader(ContainerReader&& other) noexcept;
  ContainerReader& operator=(ContainerReader&& other) noexcept;
  ~ContainerReader();

  // The writer's.
  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] Compression compression() const;
  [[nodiscard]] const FileMetadata& metadata() const;

  // Resolves the records that follow to this schema. Reading into a generated type does so too.
  [[nodiscard]] Status read_as(const Schema& reader);

  // False after the last record. An error names the record, and every later call repeats it.
  template <Record T>
  [[nodiscard]] Result<bool> next(T& record) {
    if constexpr (Typed<T>) {
      if (Status ready = read_as(schema_for<T>()); !ready) return tl::unexpected(ready.error());
    }
    Result<bool> more = find_record();
    if (!more || !*more) return more;
    return pass_record(decoder().decode(unread(), record));
  }
  // Appends the record as JSON, with no line end.
  [[nodiscard]] Result<bool> next_json(std::string& out, const JsonOptions& options = {});

 private:
  struct State;
  explicit ContainerReader(std::unique_ptr<State> state);

  Result<bool> find_record();
  Result<bool> pass_record(Result<size_t> used);
  [[nodiscard]] const Decoder& decoder() const;
  [[nodiscard]] std::string_view unread() const;

  std::unique_ptr<State> state_;
};

struct WriteOptions {
  Compression compression = Compression::null;
  size_t block_bytes = 64 << 10;  // A block ends with the record that reaches this size.
  FileMetadata metadata;          // Keys that start with "avro." are reserved.
};

class ContainerWriter {
 public:
  // Replaces the file if it exists.
  static Result<ContainerWriter> create(const std::string& path, const Schema& schema,
                                        const WriteOptions& options = {});
  // The stream must outlive the writer.
  static Result<ContainerWriter> create(std::ostream& stream, const Schema& schema,
                                        const WriteOptions& options = {});

  ContainerWriter(ContainerWriter&& other) noexcept;
  ContainerWriter& operator=(ContainerWriter&& other) noexcept;
  // Flushes. Call `flush` first to learn whether that worked.
  ~ContainerWriter();

  // The record must have the file's schema. One that does not fit it leaves the file as it was.
  template <Record T>
  [[nodiscard]] Status append(const T& record) {
    return block_for(schema_for(record))
        .and_then([&](std::string* block) { return encode(record, *block); })
        .and_then([&] { return count_record(); });
  }
  [[nodiscard]] Status append_json(std::string_view json, const JsonOptions& options = {});

  // Ends the block, after which the file is complete. More records may follow.
  [[nodiscard]] Status flush();

 private:
  struct State;
  explicit ContainerWriter(std::unique_ptr<State> state);

  Result<std::string*> block_for(const Schema& schema);
  Status count_record();

  std::unique_ptr<State> state_;
};

}  // namespace tenet::avro
