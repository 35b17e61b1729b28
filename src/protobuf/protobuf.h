// Protobuf schemas: parsing, canonical text, descriptors, compatibility and inline tags.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/incompatibility.h"
#include "format/source.h"
#include "format/tags.h"

namespace tenet::protobuf {

struct Program;

// A file with everything it imports. Immutable, so any number of threads may use it.
class Schema {
 public:
  explicit Schema(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  [[nodiscard]] const Program& program() const { return *program_; }

 private:
  std::shared_ptr<const Program> program_;
};

// Takes .proto text or a base64 FileDescriptorProto. A strict parse demands that every type
// resolves and, with `validate_fields`, that libprotobuf can build a descriptor.
Result<Schema> parse(const Source& source, const ParseOptions& options);

// The text that is stored and hashed; the same bytes as Confluent's.
std::string canonical_text(const Schema& schema);

// The text for `normalize=true`. Fails if a type does not resolve.
Result<std::string> normalized_text(const Schema& schema);

// `format` is "serialized" or "ignore_extensions"; any other gives the canonical text.
Result<std::string> formatted_text(const Schema& schema, std::string_view format);

// Compares the files themselves, not what they import.
bool equivalent(const Schema& a, const Schema& b);

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget);

// Whether any top-level message has a field of this name outside its oneofs.
bool has_top_level_field(const Schema& schema, std::string_view name);

// Paths leave out the package: "Outer.Inner.field".
Result<std::vector<EntityTags>> inline_tags(const Schema& schema);

// The canonical text of the edited schema.
Result<std::string> edit_tags(const Schema& schema, const TagEdits& edits);

// An estimate, for caches.
size_t memory_bytes(const Schema& schema);

}  // namespace tenet::protobuf
