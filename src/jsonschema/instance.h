// The data being validated. Evaluation sees it only through a small view type, so that any parser's
// representation can be validated in place; ValueInstance shows what such a view provides.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "json/value.h"
#include "jsonschema/decimal.h"

namespace tenet::jsonschema {

using JsonKind = json::Value::Kind;

class ValueInstance {
 public:
  explicit ValueInstance(const json::Value& value) : value_(&value) {}

  [[nodiscard]] JsonKind kind() const { return value_ ? value_->kind() : JsonKind::string; }
  // Distinct for each value and each member name of a document.
  [[nodiscard]] const void* identity() const {
    return value_ ? static_cast<const void*>(value_) : name_;
  }

  // Each is only for values of its kind.
  [[nodiscard]] bool boolean() const { return *value_->if_bool(); }
  [[nodiscard]] std::string_view number() const { return value_->if_number()->text; }
  [[nodiscard]] std::string_view string() const { return value_ ? *value_->if_string() : *name_; }
  [[nodiscard]] size_t item_count() const { return value_->if_array()->size(); }
  [[nodiscard]] size_t member_count() const { return value_->if_object()->size(); }

  // Calls `visit(index, item)` until it returns false; true if it never did.
  template <class Visit>
  bool all_items(Visit visit) const {
    size_t index = 0;
    for (const json::Value& item : *value_->if_array()) {
      if (!visit(index++, ValueInstance(item))) return false;
    }
    return true;
  }

  // Likewise with `visit(index, name, value)`. Names are distinct, and are string instances.
  template <class Visit>
  bool all_members(Visit visit) const {
    size_t index = 0;
    for (const json::Member& member : *value_->if_object()) {
      if (!visit(index++, ValueInstance(&member.key), ValueInstance(member.value))) return false;
    }
    return true;
  }

 private:
  explicit ValueInstance(const std::string* name) : name_(name) {}

  const json::Value* value_ = nullptr;
  const std::string* name_ = nullptr;
};

// The items of an array in order, or the members of an object sorted by name.
template <class Instance>
std::vector<std::pair<std::string_view, Instance>> children_of(Instance parent) {
  std::vector<std::pair<std::string_view, Instance>> children;
  if (parent.kind() == JsonKind::array) {
    parent.all_items([&](size_t, Instance item) {
      children.emplace_back("", item);
      return true;
    });
    return children;
  }
  parent.all_members([&](size_t, Instance name, Instance value) {
    children.emplace_back(name.string(), value);
    return true;
  });
  std::ranges::sort(children, {}, [](const auto& child) { return child.first; });
  return children;
}

// JSON Schema's equality: the order of members and the spelling of numbers do not count.
template <class A, class B>
bool same_value(A a, B b) {
  if (a.kind() != b.kind()) return false;
  switch (a.kind()) {
    case JsonKind::null: return true;
    case JsonKind::boolean: return a.boolean() == b.boolean();
    case JsonKind::number: return compare(Numeric(a.number()), Numeric(b.number())) == 0;
    case JsonKind::string: return a.string() == b.string();
    default:
      return std::ranges::equal(children_of(a), children_of(b), [](const auto& x, const auto& y) {
        return x.first == y.first && same_value(x.second, y.second);
      });
  }
}

// Agrees with `same_value`. Adds the steps it took to `cost`, and looks `depth` levels down.
template <class Instance>
size_t hash_value(Instance value, size_t& cost, size_t depth = SIZE_MAX) {
  const auto mix = [](size_t a, size_t b) {
    const size_t product = (a * 31 + b + 1) * 0x9E3779B97F4A7C15U;
    return product ^ (product >> 29U);
  };
  auto hash = static_cast<size_t>(value.kind());
  ++cost;
  if (depth == 0) return hash;
  switch (value.kind()) {
    case JsonKind::null: break;
    case JsonKind::boolean: return mix(hash, value.boolean() ? 1 : 0);
    case JsonKind::number: cost += value.number().size() / 8; return hash_number(value.number());
    case JsonKind::string:
      cost += value.string().size() / 64;
      return std::hash<std::string_view>()(value.string());
    case JsonKind::array:
      value.all_items([&](size_t, Instance item) {
        hash = mix(hash, hash_value(item, cost, depth - 1));
        return true;
      });
      break;
    case JsonKind::object:
      value.all_members([&](size_t, Instance name, Instance member) {
        hash += mix(hash_value(name, cost), hash_value(member, cost, depth - 1));
        return true;
      });
      break;
  }
  return hash;
}

}  // namespace tenet::jsonschema
