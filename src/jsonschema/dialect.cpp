#include "jsonschema/dialect.h"

#include <algorithm>
#include <array>
#include <vector>

namespace tenet::jsonschema {
namespace {

using enum Draft;
using K = Keyword;
using V = Vocabulary;

namespace table {

constexpr std::string_view anything = "{}";
constexpr Form any{anything};
constexpr Form text{R"({"type":"string"})"};
constexpr Form note{text.specified, anything};
constexpr Form flag{R"({"type":"boolean"})"};
constexpr Form number{R"({"type":"number"})"};
constexpr Form positive{R"({"type":"number","exclusiveMinimum":0})"};
constexpr Form count{R"({"type":"integer","minimum":0})"};
constexpr Form list{R"({"type":"array"})"};
constexpr Form samples{list.specified, anything};
constexpr Form anchor{R"({"type":"string","pattern":"^[A-Za-z_][-A-Za-z0-9.:_]*$"})",
                      text.specified};
constexpr Form flags{R"({"type":"object","additionalProperties":{"type":"boolean"}})", anything};
constexpr Form names{R"({"type":"array","items":{"type":"string"},"uniqueItems":true})",
                     R"({"type":"array","items":{"type":"string"}})"};
constexpr Form name_lists{
    R"({"type":"object","additionalProperties":{"type":"array","items":{"type":"string"}}})"};
constexpr Form types{
    R"({"if":{"type":"array"},"else":{"$ref":"#/$defs/simpleTypes"},
        "then":{"items":{"$ref":"#/$defs/simpleTypes"},"minItems":1,"uniqueItems":true}})",
    R"({"if":{"type":"array"},"else":{"$ref":"#/$defs/simpleTypes"},
        "then":{"items":{"$ref":"#/$defs/simpleTypes"}}})"};

constexpr Form schema{"@", "@", Holds::schemas};
constexpr Form schema_or_flag{R"({"if":{"type":"boolean"},"else":@})", "@", Holds::schemas};
constexpr Form content_schema{"@", anything, Holds::schemas};
constexpr Form schemas{R"({"type":"array","items":@,"minItems":1})",
                       R"({"type":"array","items":@})", Holds::schemas};
constexpr Form schema_or_tuple{
    R"({"if":{"type":"array"},"then":{"items":@,"minItems":1},"else":@})",
    R"({"if":{"type":"array"},"then":{"items":@},"else":@})", Holds::schemas};
constexpr std::string_view map_of_schemas = R"({"type":"object","additionalProperties":@})";
constexpr Form schema_map{map_of_schemas, map_of_schemas, Holds::named_schemas};
constexpr Form definitions{map_of_schemas, anything, Holds::named_schemas};
// Confluent quirk: an ID that strayed into `properties` is passed over.
constexpr Form properties{
    map_of_schemas, R"({"type":"object","properties":{"$id":{},"id":{}},"additionalProperties":@})",
    Holds::named_schemas};
constexpr std::string_view map_of_dependencies = R"({"type":"object","additionalProperties":
    {"if":{"type":"array"},"then":{"items":{"type":"string"}},"else":@}})";
constexpr Form dependencies{map_of_dependencies, map_of_dependencies, Holds::named_schemas};

constexpr auto keywords = std::to_array<KeywordSpec>({
    {"$schema", K::annotation, V::core, text},
    {"id", K::id, V::core, text, v4, v4},
    {"$id", K::id, V::core, text, v6},
    {"$anchor", K::anchor, V::core, anchor, v2019},
    {"$recursiveAnchor", K::recursive_anchor, V::core, flag, v2019, v2019},
    {"$dynamicAnchor", K::dynamic_anchor, V::core, anchor, v2020},
    {"$ref", K::ref, V::core, text},
    {"$recursiveRef", K::recursive_ref, V::core, text, v2019, v2019},
    {"$dynamicRef", K::dynamic_ref, V::core, text, v2020},
    {"$vocabulary", K::annotation, V::core, flags, v2019},
    {"$comment", K::annotation, V::core, note, v7},
    {"$defs", K::definitions, V::core, definitions},
    {"definitions", K::definitions, V::core, definitions},

    {"allOf", K::all_of, V::applicator, schemas},
    {"anyOf", K::any_of, V::applicator, schemas},
    {"oneOf", K::one_of, V::applicator, schemas},
    {"not", K::negation, V::applicator, schema},
    {"if", K::condition, V::applicator, schema, v7},
    {"then", K::then, V::applicator, schema, v7},
    {"else", K::otherwise, V::applicator, schema, v7},
    {"items", K::items, V::applicator, schema_or_tuple, v4, v2019},
    {"items", K::items, V::applicator, schema, v2020},
    {"prefixItems", K::prefix_items, V::applicator, schemas, v2020},
    {"additionalItems", K::additional_items, V::applicator, schema_or_flag, v4, v2019},
    {"contains", K::contains, V::applicator, schema, v6},
    {"properties", K::properties, V::applicator, properties},
    {"patternProperties", K::pattern_properties, V::applicator, schema_map},
    {"additionalProperties", K::additional_properties, V::applicator, schema_or_flag},
    {"propertyNames", K::property_names, V::applicator, schema, v6},
    {"dependencies", K::dependencies, V::applicator, dependencies, v4, v7},
    {"dependentSchemas", K::dependencies, V::applicator, schema_map, v2019},
    {"unevaluatedItems", K::unevaluated_items, V::unevaluated, schema, v2019},
    {"unevaluatedProperties", K::unevaluated_properties, V::unevaluated, schema, v2019},

    {"type", K::type, V::validation, types},
    {"enum", K::enumeration, V::validation, list},
    {"const", K::constant, V::validation, any, v6},
    {"minimum", K::minimum, V::validation, number},
    {"maximum", K::maximum, V::validation, number},
    {"exclusiveMinimum", K::exclusive_minimum, V::validation, flag, v4, v4},
    {"exclusiveMinimum", K::exclusive_minimum, V::validation, number, v6},
    {"exclusiveMaximum", K::exclusive_maximum, V::validation, flag, v4, v4},
    {"exclusiveMaximum", K::exclusive_maximum, V::validation, number, v6},
    {"multipleOf", K::multiple_of, V::validation, positive},
    {"minLength", K::min_length, V::validation, count},
    {"maxLength", K::max_length, V::validation, count},
    {"pattern", K::pattern, V::validation, text},
    {"minItems", K::min_items, V::validation, count},
    {"maxItems", K::max_items, V::validation, count},
    {"uniqueItems", K::unique_items, V::validation, flag},
    {"minContains", K::min_contains, V::validation, count, v2019},
    {"maxContains", K::max_contains, V::validation, count, v2019},
    {"required", K::required, V::validation, names},
    {"dependentRequired", K::dependencies, V::validation, name_lists, v2019},
    {"minProperties", K::min_properties, V::validation, count},
    {"maxProperties", K::max_properties, V::validation, count},

    {"title", K::annotation, V::meta_data, text},
    {"description", K::annotation, V::meta_data, text},
    {"default", K::annotation, V::meta_data, any},
    {"examples", K::annotation, V::meta_data, samples, v6},
    {"readOnly", K::annotation, V::meta_data, flag, v7},
    {"writeOnly", K::annotation, V::meta_data, flag, v7},
    {"deprecated", K::annotation, V::meta_data, flag, v2019},
    {"format", K::format, V::format, text},
    {"contentEncoding", K::annotation, V::content, note, v7},
    {"contentMediaType", K::annotation, V::content, note, v7},
    {"contentSchema", K::annotation, V::content, content_schema, v2019},
});

}  // namespace table

constexpr uint8_t bit(Vocabulary vocabulary) { return 1U << static_cast<unsigned>(vocabulary); }

// Every key of every schema is looked up, so the hash reads only three things.
constexpr size_t bucket_count = 256;
size_t bucket_of(std::string_view name) {
  return (name.size() * 37 + static_cast<size_t>(name.front()) * 5 + name.back()) % bucket_count;
}

}  // namespace

bool Dialect::has(const KeywordSpec& spec) const {
  return spec.first <= draft && draft <= spec.last && (vocabularies & bit(spec.vocabulary)) != 0;
}

const KeywordSpec* Dialect::find(std::string_view name) const {
  static const auto by_bucket = [] {
    std::array<std::vector<const KeywordSpec*>, bucket_count> buckets;
    for (const KeywordSpec& spec : table::keywords) buckets[bucket_of(spec.name)].push_back(&spec);
    return buckets;
  }();
  if (name.empty()) return nullptr;
  for (const KeywordSpec* spec : by_bucket[bucket_of(name)]) {
    if (spec->name == name && has(*spec)) return spec;
  }
  return nullptr;
}

std::span<const KeywordSpec> all_keywords() { return table::keywords; }

std::string_view address_of(Draft draft) {
  constexpr std::array<std::string_view, 5> addresses = {
      "json-schema.org/draft-04/schema", "json-schema.org/draft-06/schema",
      "json-schema.org/draft-07/schema", "json-schema.org/draft/2019-09/schema",
      "json-schema.org/draft/2020-12/schema"};
  return addresses.at(static_cast<size_t>(draft));
}

std::optional<Draft> draft_at(std::string_view uri) {
  if (!uri.starts_with("http://") && !uri.starts_with("https://")) return std::nullopt;
  uri.remove_prefix(uri.find('/') + 2);
  if (uri.ends_with('#')) uri.remove_suffix(1);
  // Confluent quirk: the address of "the latest draft" stays at draft 4.
  if (uri == "json-schema.org/schema") return v4;
  for (const Draft draft : {v4, v6, v7, v2019, v2020}) {
    if (uri == address_of(draft)) return draft;
  }
  return std::nullopt;
}

uint8_t vocabularies_named(std::string_view name, Draft draft) {
  if (name == "core") return bit(V::core);
  if (name == "applicator") return bit(V::applicator) | (draft == v2019 ? bit(V::unevaluated) : 0);
  if (name == "unevaluated") return bit(V::unevaluated);
  if (name == "validation") return bit(V::validation);
  if (name == "meta-data") return bit(V::meta_data);
  if (name == "content") return bit(V::content);
  const bool is_format =
      name == "format" || name == "format-annotation" || name == "format-assertion";
  return is_format ? bit(V::format) : 0;
}

}  // namespace tenet::jsonschema
