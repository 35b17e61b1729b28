#include "jsonschema/diff/doubts.h"

#include <unordered_set>

namespace tenet::jsonschema {
namespace {

// The types that a term of this kind stands for; zero if it is of no one type.
Types types_of(Kind kind) {
  switch (kind) {
    case Kind::null: return type_of(JsonKind::null);
    case Kind::boolean: return type_of(JsonKind::boolean);
    case Kind::number: return type_of(JsonKind::number) | integer_type;
    case Kind::string: return type_of(JsonKind::string);
    case Kind::array: return type_of(JsonKind::array);
    case Kind::object: return type_of(JsonKind::object);
    default: return 0;
  }
}

// The rules take `{"maxLength": 5}` for a string, although it allows every other type.
bool is_only_inferred(const Term& term) {
  return types_of(term.kind) != 0 &&
         (term.node->type_keyword == nullptr || (term.node->types & types_of(term.kind)) == 0);
}

// In the modern drafts, the rules take each part of a member for an alternative of its own.
bool has_split_member(const Term& choice) {
  return !choice.implied &&
         !std::ranges::all_of(choice.members(), [](const Term* term) { return term->is_whole(); });
}

// Whether each object requires this property, and lists values for it that no other does.
bool is_tag(std::string_view name, const Nodes& objects, Budget& budget) {
  std::unordered_set<size_t> hashes;
  for (const Node* object : objects) {
    const Property* tag = rules_in(object->objects).find(name);
    if (!budget.spend() || !tag || !tag->required || !tag->schema) return false;
    const GeneralRules& rules = rules_in(tag->schema->term->resolved->node->general);
    const std::optional<ValueSet>& values = rules.constant ? rules.constant : rules.enumeration;
    if (!values || !budget.spend(2 * values->entries.size())) return false;
    for (const ValueSet::Entry& entry : values->entries) {
      if (!hashes.insert(entry.hash).second) return false;
    }
  }
  return true;
}

// A value that fits two members of a `oneOf` fits none.
bool may_overlap(const Term& choice, Budget& budget) {
  constexpr Types object = type_of(JsonKind::object);
  Types seen = 0;
  Nodes objects;
  for (const Term* member : choice.written_members()) {
    const Node* node = member->resolved->node;
    Types types = node->types;
    if (types == object) objects.push_back(node);
    if (types == object && objects.size() > 1) continue;
    if ((types & types_of(Kind::number)) != 0) types |= types_of(Kind::number);
    if ((seen & types) != 0) return true;
    seen |= types;
  }
  return objects.size() > 1 &&
         std::ranges::none_of(rules_in(objects.front()->objects).properties,
                              [&](const Property& it) { return is_tag(it.name, objects, budget); });
}

bool is_intricate(const ObjectRules& rules) {
  return !rules.patterns.empty() || rules.unevaluated || rules.names;
}

bool is_intricate(const ArrayRules& rules) {
  return rules.is_tuple || rules.additional || rules.unevaluated || rules.contains;
}

// What `unevaluated*` applies to depends on the keywords around it, which the rules take apart.
bool has_unevaluated(const Node& node) {
  return rules_in(node.objects).unevaluated || rules_in(node.arrays).unevaluated;
}

bool rules_can_err(const Term& writer, const Term& reader, Budget& budget) {
  const Node& written = *writer.node;
  const Node& read = *reader.node;
  if (writer.kind == Kind::never || reader.kind == Kind::empty) return false;
  if (types_of(writer.kind) != 0 && types_of(reader.kind) != 0) {
    // Only Kafka Connect's `connect.type` lets one type pass for another.
    if (writer.kind != reader.kind) return true;
    if (is_only_inferred(writer) && !is_only_inferred(reader)) return true;
  }
  switch (reader.kind) {
    case Kind::all_of: return has_unevaluated(read);
    case Kind::any_of: return has_split_member(reader);
    case Kind::one_of: return has_split_member(reader) || may_overlap(reader, budget);
    case Kind::negation:
    case Kind::conditional: return true;
    case Kind::object:
      return is_intricate(rules_in(written.objects)) || is_intricate(rules_in(read.objects));
    case Kind::array:
      return is_intricate(rules_in(written.arrays)) || is_intricate(rules_in(read.arrays));
    default: return false;
  }
}

}  // namespace

void Doubts::consider(const Term& writer, const Term& reader) {
  if (any_ || !budget_.spend(reader.members().size() / 8)) return;
  any_ = rules_can_err(writer, reader, budget_) &&
         !likeness_.same(*writer.node, *reader.node, budget_);
}

}  // namespace tenet::jsonschema
