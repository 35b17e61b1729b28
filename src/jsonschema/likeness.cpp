#include "jsonschema/likeness.h"

#include <set>

namespace tenet::jsonschema {
namespace {

using NodePair = std::pair<const Node*, const Node*>;

void append_present(Nodes& out, std::initializer_list<const Node*> nodes) {
  for (const Node* node : nodes) {
    if (node != nullptr) out.push_back(node);
  }
}

void append_written_in_place(const Node& node, Nodes& out) {
  for (const Dependency& entry : rules_in(node.objects).dependencies) {
    append_present(out, {entry.schema});
  }
  if (!node.general) return;
  const GeneralRules& rules = *node.general;
  for (const auto* list : {&rules.all_of, &rules.any_of, &rules.one_of}) {
    if (*list) out.insert(out.end(), (*list)->begin(), (*list)->end());
  }
  append_present(out, {rules.negation, rules.condition, rules.then, rules.otherwise});
}

void append_written(const Node& node, Nodes& out) {
  append_written_in_place(node, out);
  if (const ObjectRules* rules = node.objects.get()) {
    for (const Property& property : rules->properties) append_present(out, {property.schema});
    for (const PatternProperty& entry : rules->patterns) out.push_back(entry.schema);
    append_present(out, {rules->additional, rules->unevaluated, rules->names});
  }
  if (const ArrayRules* rules = node.arrays.get()) {
    out.insert(out.end(), rules->positions.begin(), rules->positions.end());
    append_present(out, {rules->items, rules->additional, rules->unevaluated, rules->contains});
  }
}

// As `==`, but it pays as it goes, and so only up to the first difference.
bool same_text(const json::Value& a, const json::Value& b, Budget& budget) {
  if (a.kind() != b.kind() || !budget.spend(1 + (a.if_string() ? a.if_string()->size() / 256 : 0)))
    return false;
  if (a.if_array()) {
    return std::ranges::equal(*a.if_array(), *b.if_array(), [&](const auto& x, const auto& y) {
      return same_text(x, y, budget);
    });
  }
  if (!a.if_object()) return a == b;
  return std::ranges::equal(*a.if_object(), *b.if_object(), [&](const auto& x, const auto& y) {
    return x.key == y.key && same_text(x.value, y.value, budget);
  });
}

// Compares the texts, and adds the targets of their references to `pending`.
bool same_but_for_targets(NodePair pair, std::vector<NodePair>& pending, Budget& budget) {
  if (!same_text(*pair.first->source, *pair.second->source, budget)) return false;
  Nodes left{pair.first};
  Nodes right{pair.second};
  while (!left.empty() && left.size() == right.size()) {
    const Node& a = *left.back();
    const Node& b = *right.back();
    left.pop_back();
    right.pop_back();
    if (a.dialect().draft != b.dialect().draft ||
        a.dialect().vocabularies != b.dialect().vocabularies) {
      return false;
    }
    const std::vector<Link>& links = rules_in(a.general).links;
    if (links.size() != rules_in(b.general).links.size()) return false;
    for (size_t i = 0; i < links.size(); ++i) {
      const Link& other = b.general->links[i];
      if (!links[i].target || !other.target || links[i].dynamic_anchor) return false;
      pending.emplace_back(links[i].target, other.target);
    }
    append_written(a, left);
    append_written(b, right);
  }
  return left.size() == right.size();
}

}  // namespace

void append_in_place(const Node& node, Nodes& out) {
  append_written_in_place(node, out);
  for (const Link& link : rules_in(node.general).links) append_present(out, {link.target});
}

bool Likeness::same(const Node& a, const Node& b, Budget& budget) {
  constexpr size_t steps_to_remember = 12;
  if (&a == &b) return true;
  if (a.types != b.types || a.key_count() != b.key_count()) return false;
  std::vector<NodePair> pending{{&a, &b}};
  std::set<NodePair> seen;
  while (!pending.empty()) {
    const NodePair pair = pending.back();
    pending.pop_back();
    const auto known = known_.find(pair);
    const bool is_known = known != known_.end();
    if (!budget.spend(steps_to_remember)) return false;
    if ((is_known && known->second) || !seen.insert(pair).second) continue;
    if (!is_known && same_but_for_targets(pair, pending, budget)) continue;
    if (!budget.used_up()) known_[pair] = known_[{&a, &b}] = false;
    return false;
  }
  for (const NodePair& pair : seen) known_[pair] = true;
  return true;
}

}  // namespace tenet::jsonschema
