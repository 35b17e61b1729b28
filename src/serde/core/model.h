// What each format gives the serializers. Everything here is immutable and safe on any thread.
#pragma once

#include <memory>

#include "format/incompatibility.h"
#include "format/source.h"
#include "serde/core/options.h"

namespace tenet::serde::detail {

// Writes records of one type under one registered schema. Each format adds calls for its own types.
class Encoder {
 public:
  virtual ~Encoder() = default;

  // What follows the schema's ID: Protobuf's message indexes.
  [[nodiscard]] virtual std::string frame_suffix() const { return {}; }
  // Appends. After a failure the caller takes back what was appended.
  virtual Status from_json(std::string_view json, std::string& out) const = 0;
};

// Reads the records of one writer schema as one reader schema.
class Decoder {
 public:
  virtual ~Decoder() = default;

  virtual Status to_json(const Framed& record, std::string& out) const = 0;
};

// A parsed schema. The other Model that a call takes must be of the same format.
class Model : public std::enable_shared_from_this<Model> {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual Format format() const = 0;
  // For the subject name strategies. Empty if the schema names no record.
  [[nodiscard]] virtual std::string record_name(const Framed* record) const = 0;
  [[nodiscard]] virtual bool is_equivalent(const Model& other) const = 0;
  [[nodiscard]] virtual Result<Incompatibilities> can_read(const Model& writer,
                                                           Budget& budget) const = 0;

  // For records of this schema, to be sent as `registered`.
  [[nodiscard]] virtual Result<std::unique_ptr<const Encoder>> encoder(
      const Model& registered, const Options& options) const = 0;
  // With this as the reader.
  [[nodiscard]] virtual Result<std::unique_ptr<const Decoder>> decoder(
      const Model& writer, const Options& options) const = 0;
};

using SharedModel = std::shared_ptr<const Model>;

// How to parse each format, by its number. Null for one that the caller does not handle.
using Parser = Result<SharedModel> (*)(const Source& source);
using Parsers = std::array<Parser, 3>;

}  // namespace tenet::serde::detail
