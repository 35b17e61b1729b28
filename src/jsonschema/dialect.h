// The drafts, and the one table of their keywords.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tenet::jsonschema {

enum class Draft : uint8_t { v4, v6, v7, v2019, v2020 };

enum class Vocabulary : uint8_t {
  core,
  applicator,
  unevaluated,
  validation,
  meta_data,
  format,
  content
};

// clang-format off
enum class Keyword : uint8_t {
  annotation, id, anchor, dynamic_anchor, recursive_anchor, definitions,
  ref, dynamic_ref, recursive_ref, all_of, any_of, one_of, negation, condition, then, otherwise,
  type, enumeration, constant,
  minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of,
  min_length, max_length, pattern, format,
  items, prefix_items, additional_items, unevaluated_items, contains, min_contains, max_contains,
  min_items, max_items, unique_items,
  properties, pattern_properties, additional_properties, unevaluated_properties, property_names,
  required, dependencies, min_properties, max_properties,
};
// clang-format on

// Where a keyword's value has subschemas.
enum class Holds : uint8_t { data, schemas, named_schemas };

// The values a keyword takes, each as a schema in which `@` stands for "a schema".
struct Form {
  std::string_view specified;
  // What a new schema must meet. Looser where Confluent is, if the meaning stays clear.
  std::string_view admitted = specified;
  Holds holds = Holds::data;
};

struct KeywordSpec {
  std::string_view name;
  Keyword keyword;
  Vocabulary vocabulary;
  Form form;
  Draft first = Draft::v4;
  Draft last = Draft::v2020;
};

struct Dialect {
  Draft draft = Draft::v7;
  uint8_t vocabularies = 0xFF;  // A bit for each Vocabulary.

  // From 2019-09 on, `$ref` is a keyword among others; before, it hides its siblings.
  [[nodiscard]] bool is_modern() const { return draft >= Draft::v2019; }
  [[nodiscard]] std::string_view id_keyword() const { return draft == Draft::v4 ? "id" : "$id"; }
  [[nodiscard]] bool has(const KeywordSpec& spec) const;
  // Null if `name` means nothing in this dialect.
  [[nodiscard]] const KeywordSpec* find(std::string_view name) const;
};

std::span<const KeywordSpec> all_keywords();

// The official address of the draft's meta-schema, without its scheme.
std::string_view address_of(Draft draft);
// The draft that a `$schema` names, with http or https and with or without `#`.
std::optional<Draft> draft_at(std::string_view uri);

// The vocabularies that go by `name`, the last segment of their address, as bits.
uint8_t vocabularies_named(std::string_view name, Draft draft);

}  // namespace tenet::jsonschema
