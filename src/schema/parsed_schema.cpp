#include "schema/parsed_schema.h"

#include "avro/avro.h"
#include "jsonschema/jsonschema.h"
#include "protobuf/protobuf.h"
#include "schema/native.h"

namespace tenet {
namespace {

// Each format has the same free functions. Calls from here find them by their argument's namespace;
// inside the class, the members of the same names would hide them.
namespace each_format {
std::string canonical(const auto& schema) { return canonical_text(schema); }
auto normalized(const auto& schema) { return normalized_text(schema); }
auto formatted(const auto& schema, std::string_view as) { return formatted_text(schema, as); }
bool same(const auto& schema, const auto& other) { return equivalent(schema, other); }
bool has_field(const auto& schema, std::string_view name) {
  return has_top_level_field(schema, name);
}
auto tags(const auto& schema) { return inline_tags(schema); }
auto retagged(const auto& schema, const TagEdits& edits) { return edit_tags(schema, edits); }
size_t bytes(const auto& schema) { return memory_bytes(schema); }
}  // namespace each_format

template <class Schema>
class Parsed final : public ParsedSchema {
 public:
  explicit Parsed(Schema schema) : schema_(std::move(schema)) {}

  std::string canonical_text() const override { return each_format::canonical(schema_); }
  Result<std::string> normalized_text() const override { return each_format::normalized(schema_); }
  Result<std::string> formatted_text(std::string_view format) const override {
    return each_format::formatted(schema_, format);
  }
  bool equivalent(const ParsedSchema& other) const override {
    return each_format::same(schema_, native<Schema>(other));
  }
  Result<Incompatibilities> can_read(const ParsedSchema& writer, const CheckOptions& options,
                                     Budget& budget) const override {
    return check(schema_, native<Schema>(writer), options, budget);
  }
  bool has_top_level_field(std::string_view name) const override {
    return each_format::has_field(schema_, name);
  }
  Result<std::vector<EntityTags>> inline_tags() const override {
    return each_format::tags(schema_);
  }
  Result<std::string> edit_tags(const TagEdits& edits) const override {
    return each_format::retagged(schema_, edits);
  }
  size_t memory_bytes() const override { return each_format::bytes(schema_); }

  [[nodiscard]] const Schema& schema() const { return schema_; }

 private:
  Schema schema_;
};

template <class Schema>
Result<std::shared_ptr<const ParsedSchema>> share(Result<Schema> parsed) {
  TENET_TRY(parsed);
  return std::make_shared<const Parsed<Schema>>(std::move(*parsed));
}

}  // namespace

template <class Schema>
const Schema& native(const ParsedSchema& parsed) {
  const auto* same_format = dynamic_cast<const Parsed<Schema>*>(&parsed);
  TENET_ASSERT(same_format != nullptr);
  return same_format->schema();
}
template const avro::Schema& native(const ParsedSchema&);
template const jsonschema::Schema& native(const ParsedSchema&);
template const protobuf::Schema& native(const ParsedSchema&);

Result<std::shared_ptr<const ParsedSchema>> ParsedSchema::parse(Format format, const Source& source,
                                                                const ParseOptions& options) {
  if (format == Format::avro) return share(avro::parse(source, options));
  if (format == Format::json) return share(jsonschema::parse(source, options));
  return share(protobuf::parse(source, options));
}

}  // namespace tenet
