#include "avro/equivalence.h"

#include <algorithm>
#include <utility>

#include "avro/avro.h"

namespace tenet::avro {
namespace {

using Pairs = std::vector<std::pair<NodeId, NodeId>>;

bool same_value(const json::Value& a, const json::Value& b) {
  if (a == b) return true;
  json::Value sorted_a = a;
  json::Value sorted_b = b;
  sorted_a.sort_keys();
  sorted_b.sort_keys();
  return sorted_a == sorted_b;
}

bool same_properties(const json::Object& a, const json::Object& b) {
  return a.size() == b.size() && (a == b || same_value(a, b));
}

bool same_set(std::vector<std::string> a, std::vector<std::string> b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  return a == b;
}

bool same_field(const Field& a, const Field& b) {
  return a.name == b.name && a.order == b.order && same_properties(a.properties, b.properties) &&
         a.default_value.has_value() == b.default_value.has_value() &&
         (!a.default_value || same_value(*a.default_value, *b.default_value));
}

// Compares two nodes, and leaves the types inside them in `pending`.
bool same_structure(const Node& a, const Node& b, Pairs& pending) {
  if (a.type != b.type || a.name != b.name || a.size != b.size || a.symbols != b.symbols ||
      a.branches.size() != b.branches.size() || !same_properties(a.properties, b.properties) ||
      !std::ranges::equal(a.fields, b.fields, same_field)) {
    return false;
  }
  if (a.type == Type::array || a.type == Type::map) pending.emplace_back(a.element, b.element);
  for (size_t i = 0; i < a.branches.size(); ++i) pending.emplace_back(a.branches[i], b.branches[i]);
  for (size_t i = 0; i < a.fields.size(); ++i) {
    pending.emplace_back(a.fields[i].type, b.fields[i].type);
  }
  return true;
}

bool same_annotations(const Node& a, const Node& b) {
  const auto same = [](const auto& x, const auto& y) {
    return x.doc == y.doc && same_set(x.aliases, y.aliases);
  };
  return same(a, b) && a.default_symbol == b.default_symbol &&
         std::ranges::equal(a.fields, b.fields, same);
}

}  // namespace

bool is_same_definition(std::span<const Node> nodes, NodeId first, NodeId second) {
  // Inside either one a name always leads to its first definition, which ends the descent.
  for (Pairs pending = {{first, second}}; !pending.empty();) {
    const auto [a, b] = pending.back();
    pending.pop_back();
    if (a != b && !same_structure(nodes[a], nodes[b], pending)) return false;
  }
  return true;
}

bool equivalent(const Schema& a, const Schema& b) {
  constexpr NodeId unseen = UINT32_MAX;
  std::vector<NodeId> partners(a.nodes().size(), unseen);
  for (Pairs pending = {{a.root(), b.root()}}; !pending.empty();) {
    const auto [left, right] = pending.back();
    pending.pop_back();
    if (std::exchange(partners[left], right) == right) continue;
    if (!same_structure(a[left], b[right], pending) || !same_annotations(a[left], b[right])) {
      return false;
    }
  }
  return true;
}

}  // namespace tenet::avro
