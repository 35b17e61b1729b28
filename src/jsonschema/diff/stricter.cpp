// Keywords whose changes Confluent ignores. Whether one pattern includes another is not worked out
// in general, so a changed pattern is refused only on the evidence of a name that it breaks.
#include <map>

#include "jsonschema/diff/comparison.h"

namespace tenet::jsonschema {
namespace {

using Names = std::vector<std::string>;

// Null stands for a schema that allows everything.
bool covers(const Comparison& pair, const Node* written, const Node* read) {
  return read == nullptr ||
         pair.inquiry.accepts_by_meaning(*(written ? *written : any_value()).term, *read->term);
}

bool is_lost(const json::Value& value, const Node* written, const Node& read, Budget& budget) {
  return allows(read, value, budget) == false &&
         (!written || allows(*written, value, budget) == true);
}

void add_examples(const Pattern& pattern, Names& names, Budget& budget) {
  if (!budget.spend(Pattern::compile_steps)) return;
  for (std::string& name : pattern.examples(budget)) names.push_back(std::move(name));
}

Names declared_names(const ObjectRules& rules) {
  Names names;
  for (const Property& property : rules.properties) {
    if (property.schema && !property.schema->is_false()) names.emplace_back(property.name);
  }
  return names;
}

std::map<std::string_view, const Node*> schemas_by_pattern(const ObjectRules& rules,
                                                           Budget& budget) {
  std::map<std::string_view, const Node*> schemas;
  for (const auto& [pattern, schema] : rules.patterns) {
    if (!budget.spend(8 + pattern->text().size() / 64)) break;
    schemas.emplace(pattern->text(), schema);
  }
  return schemas;
}

// Whether a member called `name` could be written that the reader's `read` refuses.
bool breaks_name(const Comparison& pair, std::string_view name, const Node* read) {
  const ObjectRules& writer = rules_in(pair.writer.node->objects);
  Budget& budget = pair.inquiry.budget;
  if (writer.names && allows(*writer.names, std::string(name), budget) == false) return false;
  Nodes written = schemas_for_name(writer, name, budget);
  if (written.empty()) {
    // LENIENT takes it that nobody writes undeclared properties to an open object.
    if (!rest_of(writer) && pair.inquiry.policy == Policy::lenient) return false;
    written.push_back(rest_of(writer));
  }
  return std::ranges::none_of(written,
                              [&](const Node* schema) { return covers(pair, schema, read); });
}

bool breaks_by_new_pattern(const Comparison& pair, const PatternProperty& added) {
  Budget& budget = pair.inquiry.budget;
  const ObjectRules& writer = rules_in(pair.writer.node->objects);
  if (!pair.spend(4 * writer.properties.size())) return false;
  Names names = declared_names(writer);
  add_examples(*added.pattern, names, budget);
  for (const PatternProperty& old : writer.patterns) add_examples(*old.pattern, names, budget);
  return std::ranges::any_of(names, [&](const std::string& name) {
    return matches(*added.pattern, name, budget) == true && breaks_name(pair, name, added.schema);
  });
}

// Names that the reader has no pattern for any more fall to its schema for all other names.
bool breaks_by_dropped_pattern(const Comparison& pair, const PatternProperty& dropped) {
  Budget& budget = pair.inquiry.budget;
  const ObjectRules& reader = rules_in(pair.reader.node->objects);
  const Node* rest = rest_of(reader);
  // As with a property that a closed object drops.
  if (rest == nullptr || (rest->is_false() && pair.inquiry.policy == Policy::lenient)) return false;
  Names names;
  add_examples(*dropped.pattern, names, budget);
  return std::ranges::any_of(names, [&](const std::string& name) {
    return schemas_for_name(reader, name, budget).empty() && breaks_name(pair, name, rest);
  });
}

std::optional<bool> verdict_on_combinations(const Comparison& pair) {
  const Term& writer = pair.writer;
  const Term& reader = pair.reader;
  const auto reads_member = [&](const Term* member) {
    return pair.inquiry.accepts(*member, reader);
  };
  const auto member_reads = [&](const Term* member) {
    return pair.inquiry.accepts(writer, *member);
  };
  if (writer.is_combined() && writer.kind != Kind::all_of)
    return std::ranges::all_of(writer.members(), reads_member);
  if (reader.kind == Kind::all_of) return std::ranges::all_of(reader.members(), member_reads);
  if (!writer.is_combined() && !reader.is_combined()) return std::nullopt;
  return std::ranges::any_of(reader.members(), member_reads) ||
         std::ranges::any_of(writer.members(), reads_member);
}

}  // namespace

std::optional<bool> verdict_by_meaning(const Comparison& pair) {
  const Node& written = *pair.writer.node;
  if (pair.writer.kind == Kind::never || pair.reader.kind == Kind::empty) return true;
  const GeneralRules& rules = rules_in(written.general);
  const std::optional<ValueSet>& values = rules.constant ? rules.constant : rules.enumeration;
  if (!values || !pair.writer.is_whole() || !pair.reader.is_whole())
    return verdict_on_combinations(pair);
  return std::ranges::none_of(values->entries, [&](const ValueSet::Entry& entry) {
    return is_lost(*entry.value, &written, *pair.reader.node, pair.inquiry.budget);
  });
}

bool is_shown_narrower(const Pattern* written, const Pattern& read, Budget& budget) {
  static Pattern::Allowance allowance = INT32_MAX;
  static const Pattern anything(".", allowance);
  Names texts;
  add_examples(written ? *written : anything, texts, budget);
  return std::ranges::any_of(
      texts, [&](const std::string& text) { return read.search(text, budget) == false; });
}

void compare_conditionals(const Comparison& pair) {
  const GeneralRules& written = *pair.writer.node->general;
  const GeneralRules& read = *pair.reader.node->general;
  if (!pair.is_stricter() || read.condition == nullptr) return;
  // Without `if`, the branches mean nothing.
  const Node* then = written.condition ? written.then : nullptr;
  const Node* otherwise = written.condition ? written.otherwise : nullptr;

  // A branch must take what the same branch took, and what the other took unless the condition
  // sends no further values its way.
  const auto compare_branch = [&](std::string_view keyword, const Node* branch, const Node* same,
                                  const Node* other, const Node* narrower, const Node* wider) {
    if (!covers(pair, same, branch)) {
      pair.refuse({"CONDITIONAL_NARROWED", "allows less in a conditional branch"}, {keyword});
    } else if (!covers(pair, other, branch) && !covers(pair, narrower, wider)) {
      pair.refuse({"CONDITIONAL_NARROWED", "applies a conditional branch to more values"}, {"if"});
    }
  };
  compare_branch("then", read.then, then, otherwise, read.condition, written.condition);
  compare_branch("else", read.otherwise, otherwise, then, written.condition, read.condition);
}

void compare_contains(const Comparison& pair) {
  const ArrayRules& written = rules_in(pair.writer.node->arrays);
  const ArrayRules& read = rules_in(pair.reader.node->arrays);
  if (read.contains == nullptr) return;
  const Place place{"contains"};
  const uint64_t needed = read.contained.min.value_or(1);
  const bool enough_match =
      needed == 0 ||
      (written.contains && written.contained.min.value_or(1) >= needed &&
       covers(pair, written.contains, read.contains)) ||
      (written.size.min.value_or(0) >= needed && covers(pair, written.items, read.contains));
  if (!enough_match) {
    pair.refuse({"CONTAINS_NARROWED", "demands an item that an array could lack"}, place);
  } else if (read.contained.max && written.contains &&
             !covers(pair, read.contains, written.contains)) {
    pair.refuse({"CONTAINS_NARROWED", "counts more items toward maxContains"}, place);
  }
}

void compare_property_names(const Comparison& pair) {
  const ObjectRules& writer = rules_in(pair.writer.node->objects);
  const Node* read = rules_in(pair.reader.node->objects).names;
  if (read == nullptr) return;
  const bool restricted = writer.names && writer.names->term->kind != Kind::empty;
  if (covers(pair, restricted ? writer.names : &any_string(), read)) return;
  if (writer.additional && writer.additional->is_false()) {
    Budget& budget = pair.inquiry.budget;
    Names names = declared_names(writer);
    for (const PatternProperty& entry : writer.patterns)
      add_examples(*entry.pattern, names, budget);
    const auto lost = [&](const std::string& name) {
      return is_lost(name, writer.names, *read, budget);
    };
    if (std::ranges::none_of(names, lost)) return;
  }
  pair.refuse({"PROPERTY_NAMES_NARROWED", "allows fewer property names"}, {"propertyNames"});
}

void compare_pattern_properties(const Comparison& pair) {
  const ObjectRules& writer = rules_in(pair.writer.node->objects);
  const ObjectRules& reader = rules_in(pair.reader.node->objects);
  Budget& budget = pair.inquiry.budget;
  const auto refuse = [&](const PatternProperty& entry, std::string_view change) {
    pair.refuse({"PATTERN_PROPERTIES_NARROWED", change},
                {"patternProperties", entry.pattern->text()});
  };
  const auto before = schemas_by_pattern(writer, budget);
  const auto after = schemas_by_pattern(reader, budget);
  for (const PatternProperty& read : reader.patterns) {
    if (budget.used_up()) return;
    const auto written = before.find(read.pattern->text());
    if (written != before.end() ? !covers(pair, written->second, read.schema)
                                : breaks_by_new_pattern(pair, read)) {
      refuse(read, "allows less in the properties that match a pattern");
    }
  }
  for (const PatternProperty& written : writer.patterns) {
    if (budget.used_up()) return;
    if (!after.contains(written.pattern->text()) && breaks_by_dropped_pattern(pair, written)) {
      refuse(written, "drops a pattern, and with it properties that matched");
    }
  }
}

}  // namespace tenet::jsonschema
