// `normalize=true`: the canonical text of a tidied copy of the schema.
#include <algorithm>
#include <unordered_set>

#include "avro/avro.h"
#include "avro/defaults.h"
#include "avro/java_number.h"
#include "avro/namesakes.h"
#include "avro/outline.h"
#include "base/text.h"

namespace tenet::avro {
namespace {

void sort_properties(json::Object& properties) {
  std::ranges::sort(properties, Utf16Less(), &json::Member::key);
  for (json::Member& member : properties) member.value.sort_keys();
}

bool retype_number(json::Value& value, Type type) {
  const json::Number& number = *value.if_number();
  if (number.is_integer() && !number.to_int64()) return false;
  if (type == Type::float32) {
    value = java_float(number.to_double());
  } else if (type == Type::float64) {
    value = java_double(number.to_double());
  } else {
    return number.is_integer() && (type == Type::int32 || type == Type::int64);
  }
  return true;
}

bool retype_string(json::Value& value, Type type) {
  if (type == Type::bytes || type == Type::fixed) {
    value = text_of_bytes(bytes_of_text(*value.if_string()));
    return true;
  }
  if (type == Type::float32 || type == Type::float64) return floating_value(value).has_value();
  return type == Type::string || type == Type::enumeration;
}

// Rewrites a default as its type would print it, always taking a union for its first branch.
// False for a number or string that is not of that type.
bool retype(const Schema& schema, NodeId type, json::Value& value) {
  const Node& node = schema[type];
  if (node.type == Type::union_) {
    return node.branches.empty() || retype(schema, node.branches.front(), value);
  }
  if (value.if_number() != nullptr) return retype_number(value, node.type);
  if (value.if_string() != nullptr) return retype_string(value, node.type);
  // Confluent fails on a mismatch further in. Such a part stays as it was written.
  if (json::Array* items = value.if_array(); items != nullptr && node.type == Type::array) {
    for (json::Value& item : *items) retype(schema, node.element, item);
  } else if (json::Object* members = value.if_object()) {
    for (json::Member& member : *members) {
      if (node.type == Type::map) retype(schema, node.element, member.value);
      if (const auto position = node.find_field(member.key)) {
        retype(schema, node.fields[*position].type, member.value);
      }
    }
  }
  return true;
}

void tidy(const Schema& schema, Field& field) {
  std::ranges::sort(field.aliases, Utf16Less());
  sort_properties(field.properties);
  if (!field.default_value) return;
  field.default_value->sort_keys();
  // Confluent quirk: this drops the default 5 of ["null","int"].
  if (!retype(schema, field.type, *field.default_value)) field.default_value.reset();
}

void tidy(const Schema& schema, Node& node) {
  node.is_error = false;
  if (node.doc && node.doc->empty()) node.doc.reset();
  std::ranges::sort(node.aliases, Utf16Less());
  sort_properties(node.properties);
  put_logical_type_first(node);
  for (Field& field : node.fields) tidy(schema, field);
}

// Confluent quirk: a type with no namespace moves into that of the record around it.
Status inherit_namespaces(const Schema& schema, std::vector<Node>& nodes) {
  std::unordered_set<std::string_view> taken;
  size_t added_bytes = 0;
  const std::vector<Definition> definitions = *outline(schema, References::named);
  for (const Definition& definition : definitions) {
    Node& node = nodes[definition.node];
    if (!definition.outer || !namespace_of(node.name).empty()) continue;
    const std::string_view space = namespace_of(nodes[*definition.outer].name);
    if (space.empty()) continue;
    added_bytes += space.size();
    if (const size_t limit = Limits().schema_bytes; added_bytes > limit) {
      return fail(Code::invalid_schema, "Normalizing adds over {} bytes of namespaces", limit);
    }
    if (taken.empty()) {
      for (const Node& other : schema.nodes()) taken.insert(other.name);
    }
    std::string moved = fmt::format("{}.{}", space, node.name);
    if (taken.contains(moved)) continue;
    node.set_name(std::move(moved));
    // An alias with no namespace moves too, and may become one that the type already has.
    std::unordered_set<std::string> printed;
    std::erase_if(node.aliases, [&](const std::string& alias) {
      return !printed.emplace(namespace_of(alias) == space ? short_name_of(alias) : alias).second;
    });
  }
  return {};
}

}  // namespace

Result<std::string> normalized_text(const Schema& schema) {
  std::vector<Node> nodes(schema.nodes().begin(), schema.nodes().end());
  for (Node& node : nodes) tidy(schema, node);
  TENET_TRY(inherit_namespaces(schema, nodes));
  const Schema normal(std::move(nodes), schema.root());
  TENET_TRY(check_namesakes(normal, {}, Limits()));
  return canonical_text(normal);
}

}  // namespace tenet::avro
