// A schema with its keywords read and its references resolved: what validation and the
// compatibility check both work on. Everything points into the Graph that owns the node.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/quick_hash.h"
#include "jsonschema/catalog.h"
#include "jsonschema/instance.h"
#include "jsonschema/pattern.h"

namespace tenet::jsonschema {

struct Node;
struct Term;
using Nodes = std::vector<const Node*>;

// A bit for each JsonKind, and one for whole numbers.
using Types = uint8_t;
constexpr Types type_of(JsonKind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr Types integer_type = 1U << 6U;
constexpr Types all_types = 0x7F;
// Zero if `name` is no type.
Types type_named(std::string_view name);

struct CountRange {
  std::optional<uint64_t> min, max;
};

struct NumberRules {
  std::optional<Numeric> minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of;
  // Draft 4 writes `exclusiveMinimum: true` beside `minimum`.
  bool minimum_excluded = false;
  bool maximum_excluded = false;

  // Rounding keeps the order of numbers, so only a tie with a bound needs their digits.
  [[nodiscard]] bool surely_allow(double nearest) const {
    return !multiple_of && (!minimum || nearest > minimum->nearest) &&
           (!maximum || nearest < maximum->nearest) &&
           (!exclusive_minimum || nearest > exclusive_minimum->nearest) &&
           (!exclusive_maximum || nearest < exclusive_maximum->nearest);
  }
};

struct StringRules {
  CountRange length;
  const Pattern* pattern = nullptr;
};

struct ArrayRules {
  const Node* items = nullptr;  // For every item, unless this is a tuple.
  bool is_tuple = false;
  Nodes positions;
  const Node* additional = nullptr;  // For the items after `positions`, if this is a tuple.
  const Node* unevaluated = nullptr;
  const Node* contains = nullptr;
  CountRange contained;
  CountRange size;
  bool unique = false;
};

struct Property {
  std::string_view name;
  const Node* schema = nullptr;  // Null if the name is only required.
  bool required = false;
};

struct PatternProperty {
  const Pattern* pattern;
  const Node* schema;
};

// What the presence of `name` demands: a schema, or else other names.
struct Dependency {
  std::string_view name;
  const Node* schema = nullptr;
  std::vector<std::string_view> names;  // Sorted and distinct.

  [[nodiscard]] auto key() const { return std::pair(schema != nullptr, name); }
};

// Comparing lengths first settles most comparisons without reading the names.
struct ShorterName {
  bool operator()(std::string_view a, std::string_view b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

struct ObjectRules {
  std::vector<Property> properties;  // In ShorterName order.
  // For each hash, one more than the position of a property that has it, or else zero.
  std::vector<uint32_t> by_hash;
  size_t required_count = 0;
  std::vector<PatternProperty> patterns;
  const Node* additional = nullptr;
  const Node* unevaluated = nullptr;
  const Node* names = nullptr;
  std::vector<Dependency> dependencies;  // In order of `key()`.
  CountRange size;

  // Sets `by_hash` and `required_count` from `properties`.
  void build_index();
  [[nodiscard]] size_t slot_of(std::string_view name) const {
    return (quick_hash(name) >> 32U) * by_hash.size() >> 32U;
  }
  [[nodiscard, gnu::always_inline]] const Property* find(std::string_view name) const {
    const uint32_t slot = by_hash.empty() ? 0 : by_hash[slot_of(name)];
    if (slot == 0) return nullptr;
    return quick_equal(properties[slot - 1].name, name) ? &properties[slot - 1] : search(name);
  }
  [[nodiscard]] const Property* search(std::string_view name) const {
    const auto found = std::ranges::lower_bound(properties, name, ShorterName(), &Property::name);
    return found != properties.end() && found->name == name ? &*found : nullptr;
  }
  // Null unless `properties` declares the name.
  [[nodiscard]] const Node* declared(std::string_view name) const {
    const Property* property = find(name);
    return property ? property->schema : nullptr;
  }
};

// The values of an `enum` or a `const`.
struct ValueSet {
  struct Entry {
    size_t hash;
    const json::Value* value;
  };
  std::vector<Entry> entries;  // In order of hash.

  static ValueSet of(std::span<const json::Value> values);

  template <class Instance>
  [[nodiscard]] bool contains(Instance value, Budget& budget) const {
    size_t cost = 0;
    const size_t hash = hash_value(value, cost);
    auto entry = std::ranges::lower_bound(entries, hash, {}, &Entry::hash);
    while (budget.spend(cost) && entry != entries.end() && entry->hash == hash) {
      if (same_value(value, ValueInstance(*entry++->value))) return true;
    }
    return false;
  }
};

struct Link {
  std::string_view text;
  const Node* target = nullptr;  // Null if it leads nowhere.
  // If set, the outermost resource in scope that has this dynamic anchor replaces `target`.
  std::optional<std::string_view> dynamic_anchor;
};

// The keywords that apply to values of every type.
struct GeneralRules {
  std::vector<Link> links;
  std::optional<ValueSet> enumeration, constant;
  std::unique_ptr<Nodes> all_of, any_of, one_of;
  const Node* negation = nullptr;
  const Node* condition = nullptr;
  const Node* then = nullptr;
  const Node* otherwise = nullptr;
};

struct Definition {
  std::string_view keyword;  // `definitions` or `$defs`
  std::string_view name;
  const Node* schema;
};

struct Node {
  // In a vast schema, list items with no keywords share a node, and this is the first of them.
  const json::Value* source = nullptr;
  const Resource* resource = nullptr;
  const Term* term = nullptr;

  Types types = all_types;
  const json::Value* type_keyword = nullptr;
  // Each is null if the schema has none of its keywords.
  std::unique_ptr<NumberRules> numbers;
  std::unique_ptr<StringRules> strings;
  std::unique_ptr<ArrayRules> arrays;
  std::unique_ptr<ObjectRules> objects;
  std::unique_ptr<GeneralRules> general;
  std::unique_ptr<std::vector<Definition>> definitions;  // Only in the main document.

  // What finding a keyword in `source` costs. Unknown ones can make it any number.
  [[nodiscard]] size_t key_count() const {
    return source->if_object() ? source->if_object()->size() : 0;
  }
  // Written as `true` or `false`.
  [[nodiscard]] bool is_boolean() const { return source->kind() == JsonKind::boolean; }
  [[nodiscard]] bool is_false() const { return is_boolean() && !*source->if_bool(); }
  [[nodiscard]] const Dialect& dialect() const { return resource->dialect; }
};

// The rules of a group, which are empty if the node has none.
template <class Rules>
const Rules& rules_in(const std::unique_ptr<Rules>& group) {
  static const Rules none;
  return group ? *group : none;
}

}  // namespace tenet::jsonschema
