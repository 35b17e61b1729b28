#include "jsonschema/meta_schemas.h"

#include <fmt/core.h>

namespace tenet::jsonschema {
namespace {

// Other schemas refer to these by the names they have in the official documents.
constexpr std::string_view shared_definitions = R"({
  "simpleTypes":{"enum":["array","boolean","integer","null","number","object","string"]},
  "schemaArray":{"type":"array","items":@,"minItems":1},
  "stringArray":{"type":"array","items":{"type":"string"},"uniqueItems":true},
  "nonNegativeInteger":{"type":"integer","minimum":0},
  "nonNegativeIntegerDefault0":{"type":"integer","minimum":0,"default":0},
  "positiveInteger":{"type":"integer","minimum":0},
  "positiveIntegerDefault0":{"type":"integer","minimum":0,"default":0}})";

constexpr std::string_view schema_type = R"("type":["object","boolean"])";

std::string with_subschema(std::string_view text, std::string_view subschema) {
  std::string result;
  for (const char c : text) result += c == '@' ? subschema : std::string_view(&c, 1);
  return result;
}

std::string keyword_forms(Dialect dialect, std::string_view Form::* form) {
  std::string members;
  for (const KeywordSpec& spec : all_keywords()) {
    if (!dialect.has(spec)) continue;
    members += fmt::format(R"({}"{}":{})", members.empty() ? "" : ",", spec.name, spec.form.*form);
  }
  return "{" + members + "}";
}

std::string meta_schema(Dialect dialect) {
  // The forms use `if`, so the meta-schemas of drafts 4 and 6 are themselves in draft 7.
  std::string_view anchor;
  std::string_view self = R"({"$ref":"#"})";
  if (dialect.draft == Draft::v2019) {
    anchor = R"("$recursiveAnchor":true,)";
    self = R"({"$recursiveRef":"#"})";
  } else if (dialect.draft == Draft::v2020) {
    anchor = R"("$dynamicAnchor":"meta",)";
    self = R"({"$dynamicRef":"#meta"})";
  }
  return with_subschema(
      fmt::format(R"({{"$schema":"https://{}",{}{},"properties":{},"definitions":{}}})",
                  address_of(std::max(dialect.draft, Draft::v7)), anchor,
                  dialect.draft == Draft::v4 ? R"("type":"object")" : schema_type,
                  keyword_forms(dialect, &Form::specified), shared_definitions),
      self);
}

}  // namespace

std::optional<std::string> meta_schema_at(std::string_view uri) {
  if (const auto draft = draft_at(uri)) return meta_schema({*draft});
  constexpr std::string_view folder = "/meta/";
  const size_t at = uri.rfind(folder);
  if (at == std::string_view::npos) return std::nullopt;
  const auto draft = draft_at(fmt::format("{}/schema", uri.substr(0, at)));
  if (!draft || *draft < Draft::v2019) return std::nullopt;
  const uint8_t vocabularies = vocabularies_named(uri.substr(at + folder.size()), *draft);
  if (vocabularies == 0) return std::nullopt;
  return meta_schema({*draft, vocabularies});
}

std::string admission_schema(Draft draft) {
  const Dialect dialect{draft};
  const std::string forms = keyword_forms(dialect, &Form::admitted);
  const std::string rules =
      dialect.is_modern() ? fmt::format(R"("properties":{})", forms)
                          : fmt::format(R"("if":{{"required":["$ref"]}},"else":{{"properties":{}}},
                           "then":{{"properties":{{"$ref":{{"type":"string"}}}}}})",
                                        forms);
  return with_subschema(
      fmt::format(R"({{{},{},"$defs":{}}})", schema_type, rules, shared_definitions),
      fmt::format("{{{}}}", schema_type));
}

}  // namespace tenet::jsonschema
