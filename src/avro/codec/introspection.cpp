// Schemas as the library's users see them.
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <tenet/avro/generated.h>

#include "avro/avro.h"
#include "avro/codec/layout.h"
#include "avro/fingerprint.h"
#include "avro/outline.h"
#include "base/digest.h"
#include "base/text.h"
#include "json/writer.h"

namespace tenet::avro {
namespace {

// Text with other schemas' types written out, as `text()` gives it, may be this deep.
constexpr size_t max_inlined_depth = 10 * Limits().json_depth;

Result<Schema> parse_after(std::string_view text, std::span<const std::string_view> earlier,
                           const ParseOptions& options) {
  std::vector<Import> imports;
  imports.reserve(earlier.size());
  for (const std::string_view other : earlier)
    imports.push_back({{std::to_string(imports.size() + 1)}, other});
  return parse({without_byte_order_mark(text), imports}, options);
}

FieldView field_at(const detail::Shape& record, size_t position) {
  const Field& field = record.node->fields[position];
  return {field.name,
          position,
          TypeView(*record.parts[position]),
          field.doc ? *field.doc : std::string_view(),
          field.aliases,
          field.default_value ? std::optional(json::to_text(*field.default_value)) : std::nullopt};
}

}  // namespace

Result<Schema> Schema::parse(std::string_view text, std::span<const Schema> earlier) {
  std::vector<std::string_view> texts;
  texts.reserve(earlier.size());
  for (const Schema& schema : earlier) texts.emplace_back(schema.text());
  return parse_with_references(text, texts);
}

Result<Schema> Schema::parse_with_references(std::string_view text,
                                             std::span<const std::string_view> references) {
  return parse_after(text, references, {});
}

Result<Schema> Schema::load(const std::string& path, std::span<const Schema> earlier) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  // The parser refuses what is over the limit.
  for (std::array<char, 1 << 14> piece; file && text.size() <= Limits().schema_bytes;) {
    text.append(piece.data(), file.read(piece.data(), piece.size()).gcount());
  }
  if (!file && !file.eof())
    return fail(Code::io_failed, "Cannot read {}: {}", path, std::strerror(errno));
  Result<Schema> schema = parse(text, earlier);
  if (!schema) return fail(schema.error().code, "{}: {}", path, schema.error().message);
  return schema;
}

Schema detail::embedded_schema(std::string_view source, std::string_view name) {
  ParseOptions options;
  options.limits.json_depth = max_inlined_depth;
  options.limits.schema_bytes = SIZE_MAX / 8;
  Result<Schema> schema = parse_after(source, {}, options);
  if (schema && !name.empty()) schema = schema->named(name);
  TENET_ASSERT(schema.has_value());
  return *schema;
}

const detail::Layout& Schema::layout() const {
  std::call_once(data_->has_layout,
                 [this] { data_->layout = std::make_shared<detail::Layout>(*this); });
  return *data_->layout;
}

TypeView Schema::type() const { return TypeView(*layout().root); }

std::string_view Schema::name() const {
  const Node& node = (*this)[root()];
  return is_named(node.type) ? node.name : type_name(node.type);
}

Result<Schema> Schema::named(std::string_view full_name) const {
  const auto found = std::ranges::find(nodes(), full_name, &Node::name);
  if (found == nodes().end() || !is_named(found->type)) {
    return fail(Code::invalid_schema, "The schema has no type '{}'", excerpt(full_name));
  }
  const auto id = static_cast<NodeId>(found - nodes().begin());
  if (id == root()) return *this;
  std::vector<Node> copy = data_->nodes;
  copy[id].is_reference = false;
  Schema schema(std::move(copy), id);
  if (outline(schema, References::inlined, max_inlined_depth)) return schema;
  return fail(Code::invalid_schema, "Type '{}' nests too deeply to stand alone",
              excerpt(full_name));
}

const std::string& Schema::text() const {
  std::call_once(data_->has_text, [this] { data_->text = *formatted_text(*this, "resolved"); });
  return data_->text;
}

std::string Schema::text_with_references() const { return canonical_text(*this); }
std::string Schema::canonical_form() const { return parsing_canonical_form(*this); }
std::array<uint8_t, 16> Schema::md5() const { return tenet::md5({canonical_form()}); }
std::array<uint8_t, 32> Schema::sha256() const { return tenet::sha256({canonical_form()}); }

uint64_t Schema::crc64() const {
  std::call_once(data_->has_crc64, [this] { data_->crc64 = crc64_fingerprint(canonical_form()); });
  return data_->crc64;
}

Type TypeView::type() const { return shape_->type; }
LogicalType TypeView::logical_type() const { return shape_->node->logical; }
std::string_view TypeView::name() const { return shape_->name(); }
std::span<const std::string> TypeView::aliases() const { return shape_->node->aliases; }
std::span<const std::string> TypeView::symbols() const { return shape_->node->symbols; }
size_t TypeView::fixed_size() const { return shape_->node->size; }

std::string_view TypeView::doc() const {
  return shape_->node->doc ? *shape_->node->doc : std::string_view();
}

std::optional<std::string> TypeView::property(std::string_view key) const {
  const json::Object& properties = shape_->node->properties;
  const auto found = std::ranges::find(properties, key, &json::Member::key);
  return found == properties.end() ? std::nullopt : std::optional(json::to_text(found->value));
}

std::vector<FieldView> TypeView::fields() const {
  std::vector<FieldView> views;
  views.reserve(shape_->node->fields.size());
  for (size_t i = 0; i < shape_->node->fields.size(); ++i) views.push_back(field_at(*shape_, i));
  return views;
}

std::optional<FieldView> TypeView::field(std::string_view name) const {
  const auto position = shape_->node->find_field(name);
  return position ? std::optional(field_at(*shape_, *position)) : std::nullopt;
}

std::vector<TypeView> TypeView::branches() const {
  std::vector<TypeView> views;
  views.reserve(shape_->node->branches.size());
  for (size_t i = 0; i < shape_->node->branches.size(); ++i) views.emplace_back(*shape_->parts[i]);
  return views;
}

std::optional<TypeView> TypeView::element() const {
  if (type() != Type::array && type() != Type::map) return std::nullopt;
  return TypeView(shape_->element());
}

}  // namespace tenet::avro
