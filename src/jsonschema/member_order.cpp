#include "jsonschema/member_order.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "json/bare_text.h"

namespace tenet::jsonschema {
namespace {

// Comparing these keys as sequences gives the order.
class SortKey {
 public:
  // A key reads through references, so many keys can read one large definition.
  SortKey(const Term& term, Budget& budget) : budget_(budget) { add(&term); }

  bool operator<(const SortKey& other) const {
    return std::ranges::lexicographical_compare(parts_, other.parts_, Utf16Less());
  }

 private:
  // Members that agree this far keep their written order.
  static constexpr size_t max_parts = 128;
  static constexpr size_t max_part_bytes = 256;

  static size_t rank_of(const Term& term) {
    const bool is_true = term.kind == Kind::empty && term.node->is_boolean();
    if (is_true) return static_cast<size_t>(Kind::string) + 1;
    return static_cast<size_t>(term.is_combined() ? Kind::all_of : term.kind);
  }

  void add_text(std::string_view text) {
    if (budget_.spend(text.size())) parts_.emplace_back(utf8_prefix(text, max_part_bytes));
  }
  void add_number(size_t number) { parts_.push_back(fmt::format("{:09}", number)); }

  void add_set(std::vector<std::string> texts) {
    add_number(texts.size());
    std::ranges::sort(texts, Utf16Less());
    for (const std::string& text : texts) {
      if (budget_.spend(text.size()) && parts_.size() < max_parts) add_text(text);
    }
  }

  void add_names(const ObjectRules& rules, bool required) {
    if (!budget_.spend(rules.properties.size() / 8)) return;
    std::vector<std::string> names;
    for (const Property& property : rules.properties) {
      if (required ? property.required : property.schema != nullptr)
        names.emplace_back(property.name);
      if (names.size() == max_parts) break;
    }
    add_set(std::move(names));
  }

  void add_values(const ValueSet& values) {
    std::vector<std::string> texts;
    for (const ValueSet::Entry& entry : values.entries) {
      if (texts.size() == max_parts) break;
      texts.push_back(json::bare_text(*entry.value));
    }
    add_set(std::move(texts));
  }

  void add(const Node* node) { add(node ? node->term : nullptr); }

  void add(const Term* term) {
    if (parts_.size() >= max_parts) return;
    if (term == nullptr) return add_text("");
    if (!budget_.spend(16 + term->node->key_count())) return;
    add_number(rank_of(*term));
    for (const std::string_view name : {"title", "description", "default"}) {
      const json::Value* value = term->annotation(name);
      add_text(value ? "+" + json::bare_text(*value) : "");
    }
    const Node& node = *term->node;
    switch (term->kind) {
      case Kind::constant: return add_values(*node.general->constant);
      case Kind::enumeration: return add_values(*node.general->enumeration);
      case Kind::negation: return add(node.general->negation);
      case Kind::array: return add(rules_in(node.arrays).items);
      case Kind::reference: return add(term->link->target);
      case Kind::object:
        add_names(rules_in(node.objects), false);
        return add_names(rules_in(node.objects), true);
      case Kind::conditional:
        add(node.general->condition);
        add(node.general->then);
        return add(node.general->otherwise);
      default:
        if (term->is_combined()) add_members(*term);
    }
  }

  void add_members(const Term& term) {
    add_number(static_cast<size_t>(term.kind));
    add_number(term.written_members().size());
    std::multimap<size_t, const Term*> members;
    for (const Term* member : term.written_members()) {
      members.emplace(rank_of(*member), member);
      if (members.size() == max_parts) break;
    }
    for (const auto& entry : members) add(entry.second);
  }

  Budget& budget_;
  std::vector<std::string> parts_;
};

}  // namespace

std::vector<const Term*> members_in_path_order(const Term& combination, Budget& budget) {
  std::multimap<SortKey, const Term*> keyed;
  for (const Term* member : combination.written_members()) {
    keyed.emplace(SortKey(*member, budget), member);
  }
  std::vector<const Term*> members;
  members.reserve(keyed.size());
  for (const auto& entry : keyed) members.push_back(entry.second);
  return members;
}

}  // namespace tenet::jsonschema
