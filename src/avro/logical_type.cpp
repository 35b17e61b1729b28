#include "avro/logical_type.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "avro/schema.h"
#include "base/text.h"

namespace tenet::avro {
namespace {

constexpr std::array<std::string_view, 16> logical_names = {"",
                                                            "decimal",
                                                            "big-decimal",
                                                            "uuid",
                                                            "duration",
                                                            "date",
                                                            "time-millis",
                                                            "time-micros",
                                                            "timestamp-millis",
                                                            "timestamp-micros",
                                                            "timestamp-nanos",
                                                            "local-timestamp-millis",
                                                            "local-timestamp-micros",
                                                            "local-timestamp-nanos",
                                                            "map",
                                                            "variant"};

std::string_view name_of(Logical kind) { return logical_names[static_cast<size_t>(kind)]; }

const json::Value* find_property(const Node& node, std::string_view key) {
  const auto found = std::ranges::find(node.properties, key, &json::Member::key);
  return found == node.properties.end() ? nullptr : &found->value;
}

// Negative if the property is there and is not an int.
int32_t int_property(const Node& node, std::string_view key) {
  const json::Value* value = find_property(node, key);
  if (value == nullptr) return 0;
  const json::Number* number = value->if_number();
  return number == nullptr ? -1 : parse_integer<int32_t>(number->text).value_or(-1);
}

// Java ignores a logical type next to a property that names a Java class.
bool names_java_class(const json::Member& member) {
  const std::string& key = member.key;
  return member.value.if_string() != nullptr &&
         (key == "avro.java.string" || key == "java-class" || key == "java-key-class" ||
          key == "java-element-class");
}

bool is_map_entry(const Node& node) {
  return node.fields.size() == 2 && node.fields[0].name == "key" && node.fields[1].name == "value";
}

bool is_variant(const Node& node, std::span<const Node> nodes) {
  return node.fields.size() == 2 && std::ranges::all_of(node.fields, [&](const Field& field) {
           return (field.name == "metadata" || field.name == "value") &&
                  nodes[field.type].type == Type::bytes;
         });
}

bool can_carry(const Node& node, Logical kind, std::span<const Node> nodes) {
  const bool is_fixed = node.type == Type::fixed;
  switch (kind) {
    case Logical::decimal: return node.type == Type::bytes || is_fixed;
    case Logical::big_decimal: return node.type == Type::bytes;
    case Logical::uuid: return node.type == Type::string || (is_fixed && node.size == 16);
    case Logical::duration: return is_fixed && node.size == 12;
    case Logical::date:
    case Logical::time_millis: return node.type == Type::int32;
    case Logical::map: return node.type == Type::array && is_map_entry(nodes[node.element]);
    case Logical::variant: return is_variant(node, nodes);
    default: return node.type == Type::int64;
  }
}

LogicalType decimal_of(const Node& node) {
  const int32_t precision = int_property(node, "precision");
  const int32_t scale = int_property(node, "scale");
  if (precision <= 0 || scale < 0 || scale > precision) return {};
  if (node.type == Type::fixed && precision > std::log10(2.0) * (8.0 * node.size - 1)) return {};
  return {Logical::decimal, precision, scale};
}

}  // namespace

LogicalType logical_type_of(const Node& node, std::span<const Node> nodes) {
  const json::Value* declared = find_property(node, "logicalType");
  if (declared == nullptr || declared->if_string() == nullptr) return {};
  const auto* found = std::ranges::find(logical_names, *declared->if_string());
  if (found == logical_names.end()) return {};
  const auto kind = static_cast<Logical>(found - logical_names.begin());
  if (!can_carry(node, kind, nodes)) return {};
  return kind == Logical::decimal ? decimal_of(node) : LogicalType{kind};
}

void put_logical_type_first(Node& node) {
  if (node.logical.kind == Logical::none) return;
  if (std::ranges::any_of(node.properties, names_java_class)) return;
  const auto declares = [&](const json::Member& member) {
    return member.key == "logicalType" ||
           (member.key == "precision" && node.logical.precision != 0) ||
           (member.key == "scale" && node.logical.scale != 0);
  };
  auto front = node.properties.begin();
  for (auto member = front; member != node.properties.end(); ++member) {
    if (declares(*member)) std::rotate(front++, member, member + 1);
  }
}

bool differ_only_in_unit(Logical a, Logical b) {
  const auto without_unit = [](Logical kind) {
    return name_of(kind).substr(0, name_of(kind).rfind('-'));
  };
  return a != b && without_unit(a) == without_unit(b);
}

std::string describe(const LogicalType& logical) {
  if (logical.kind != Logical::decimal) return std::string(name_of(logical.kind));
  return fmt::format("decimal({}, {})", logical.precision, logical.scale);
}

}  // namespace tenet::avro
