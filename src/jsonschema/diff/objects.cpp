#include "jsonschema/diff/comparison.h"

namespace tenet::jsonschema {
namespace {

Remainder remainder_of(const ObjectRules& rules) { return {rules.additional, rules.unevaluated}; }

// Confluent quirk: any `patternProperties` make the content model not open, and for a name that
// matches none of them, closed.
bool is_open(const ObjectRules& rules) {
  return rules.patterns.empty() && remainder_of(rules).is_open();
}

const Node* covering_schema(const ObjectRules& rules, std::string_view name, Budget& budget) {
  for (const auto& [pattern, schema] : rules.patterns) {
    if (matches(*pattern, name, budget).value_or(false)) return schema;
    if (budget.used_up()) break;
  }
  return remainder_of(rules).schema();
}

bool has_default(const Comparison& pair, const Node* schema) {
  if (schema == nullptr || !pair.spend(schema->key_count() / 4)) return false;
  const json::Value* value = schema->source->find("default");
  // Confluent quirk: a default is lost beside a `$ref`, and so is a null one in the modern drafts.
  return value != nullptr && schema->term->kind != Kind::reference &&
         !(value->is_null() && schema->dialect().is_modern());
}

void compare_requirement(const Comparison& pair, const Property& written, const Property& read) {
  if (!read.required || written.required) return;
  const Place place{"required", read.name};
  const bool defaulted = has_default(pair, read.schema);
  if (written.schema && read.schema && !defaulted) {
    return pair.refuse({"REQUIRED_ATTRIBUTE_ADDED", "requires a property that was optional"},
                       place);
  }
  // Confluent quirk: a name that the reader does not declare may become required.
  if (!pair.is_stricter() || (!read.schema && pair.inquiry.rigor != Rigor::meaning)) return;
  if (defaulted && pair.inquiry.policy == Policy::lenient) return;
  pair.refuse({"REQUIRED_NAME_ADDED", "requires a property that could be absent"}, place);
}

void compare_removed(const Comparison& pair, const Property& written, const ObjectRules& reader) {
  if (is_open(reader)) return;
  const Place place{"properties", written.name};
  if (const Node* cover = covering_schema(reader, written.name, pair.inquiry.budget)) {
    if (pair.inquiry.require(*written.schema->term, *cover->term, place)) return;
    pair.refuse_unless_lenient(
        {"PROPERTY_REMOVED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL",
         "drops a property, and its schema for other properties does not fit it"},
        place);
  } else if (!written.schema->is_false()) {
    pair.refuse_unless_lenient({"PROPERTY_REMOVED_FROM_CLOSED_CONTENT_MODEL",
                                "drops a property and forbids those it does not list"},
                               place);
  }
}

void compare_added_to_open(const Comparison& pair, const Property& read, Place place) {
  if (read.schema->term->kind == Kind::empty) return;
  constexpr std::string_view restricts =
      "declares a property that could hold anything, as the object was open to additional "
      "properties";
  if (!read.required) {
    pair.refuse_unless_lenient({"OPTIONAL_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", restricts}, place);
  } else if (has_default(pair, read.schema)) {
    pair.refuse_unless_lenient(
        {"REQUIRED_PROPERTY_WITH_DEFAULT_ADDED_TO_OPEN_CONTENT_MODEL", restricts}, place);
  } else {
    pair.refuse({"REQUIRED_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", "adds a required property"},
                place);
  }
}

void compare_added(const Comparison& pair, const ObjectRules& writer, const Property& read) {
  const Place place{"properties", read.name};
  if (is_open(writer)) return compare_added_to_open(pair, read, place);
  const Node* cover = covering_schema(writer, read.name, pair.inquiry.budget);
  if (cover && !pair.inquiry.require(*cover->term, *read.schema->term, place)) {
    pair.refuse_unless_lenient({"PROPERTY_ADDED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL",
                                "adds a property that allows less than its name could hold"},
                               place);
  }
  if (read.required && !has_default(pair, read.schema)) {
    pair.refuse({"REQUIRED_PROPERTY_ADDED_TO_UNOPEN_CONTENT_MODEL", "adds a required property"},
                place);
  }
}

// Calls `visit(written, read)` for each name on either side, with a blank for a missing entry.
template <class Visit>
void for_each_name(const Comparison& pair, const ObjectRules& writer, const ObjectRules& reader,
                   Visit visit) {
  auto written = writer.properties.begin();
  auto read = reader.properties.begin();
  const ShorterName before;
  while (written != writer.properties.end() || read != reader.properties.end()) {
    const bool only_written = read == reader.properties.end();
    const bool only_read = written == writer.properties.end();
    const Property blank{only_written || (!only_read && before(written->name, read->name))
                             ? written->name
                             : read->name};
    if (!pair.spend(1 + blank.name.size() / 256)) return;
    const Property& old_entry = !only_read && written->name == blank.name ? *written++ : blank;
    const Property& new_entry = !only_written && read->name == blank.name ? *read++ : blank;
    visit(old_entry, new_entry);
  }
}

void compare_dependency(const Comparison& pair, const Dependency* written, const Dependency& read) {
  // Confluent quirk: the path says `dependencies` in every draft.
  const Place place{"dependencies", read.name};
  if (written == nullptr) {
    pair.refuse(
        {read.schema ? "DEPENDENCY_SCHEMA_ADDED" : "DEPENDENCY_ARRAY_ADDED", "adds a dependency"},
        place);
  } else if (read.schema) {
    pair.inquiry.require(*written->schema->term, *read.schema->term, place);
  } else if (pair.spend(written->names.size() + read.names.size()) &&
             !std::ranges::includes(written->names, read.names)) {
    const bool extended = std::ranges::includes(read.names, written->names);
    pair.refuse({extended ? "DEPENDENCY_ARRAY_EXTENDED" : "DEPENDENCY_ARRAY_CHANGED",
                 "makes a property depend on another one"},
                place);
  }
}

void compare_dependencies(const Comparison& pair, const ObjectRules& writer,
                          const ObjectRules& reader) {
  for (const Dependency& read : reader.dependencies) {
    if (!pair.spend()) return;
    const auto found =
        std::ranges::lower_bound(writer.dependencies, read.key(), {}, &Dependency::key);
    const bool is_known = found != writer.dependencies.end() && found->key() == read.key();
    compare_dependency(pair, is_known ? &*found : nullptr, read);
  }
}

}  // namespace

void compare_objects(const Comparison& pair) {
  const ObjectRules& writer = rules_in(pair.writer.node->objects);
  const ObjectRules& reader = rules_in(pair.reader.node->objects);
  if (reader.required_count > 0) {
    for_each_name(pair, writer, reader, [&](const Property& written, const Property& read) {
      compare_requirement(pair, written, read);
    });
  }
  for_each_name(pair, writer, reader, [&](const Property& written, const Property& read) {
    if (written.schema && read.schema) {
      pair.inquiry.require(*written.schema->term, *read.schema->term, {"properties", read.name});
    } else if (written.schema) {
      compare_removed(pair, written, reader);
    } else if (read.schema) {
      compare_added(pair, writer, read);
    }
  });
  compare_dependencies(pair, writer, reader);
  compare_remainders(pair, remainder_of(writer), remainder_of(reader),
                     {"additionalProperties", "ADDITIONAL_PROPERTIES_REMOVED",
                      "ADDITIONAL_PROPERTIES_NARROWED", true},
                     {"unevaluatedProperties", "UNEVALUATED_PROPERTIES_REMOVED",
                      "UNEVALUATED_PROPERTIES_NARROWED", true});
  compare_counts(pair, writer.size, reader.size,
                 {"minProperties", "MIN_PROPERTIES_ADDED", "MIN_PROPERTIES_INCREASED"},
                 {"maxProperties", "MAX_PROPERTIES_ADDED", "MAX_PROPERTIES_DECREASED"});
  if (!pair.is_stricter()) return;
  compare_property_names(pair);
  compare_pattern_properties(pair);
}

}  // namespace tenet::jsonschema
