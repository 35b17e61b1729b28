// JSON Schema: documents, addresses, patterns, validation, compatibility and explanations.
// The input is a SchemaPair and then a value.
#include "fuzz/expect.h"
#include "fuzz/schemas.h"
#include "fuzz/targets.h"
#include "json/parse.h"
#include "jsonschema/validator.h"
#include "schema/native.h"

namespace tenet::fuzz {
namespace {

// Absent if there is no answer.
std::optional<bool> is_allowed(const ParsedSchema& schema, const json::Value& value) {
  Budget budget(most_steps);
  const jsonschema::Validation validation =
      jsonschema::validate(native<jsonschema::Schema>(schema), value, budget);
  return validation ? std::optional(!validation->has_value()) : std::nullopt;
}

void expect_same_verdict(std::optional<bool> a, std::optional<bool> b, std::string_view property) {
  expect(!a || !b || *a == *b, property);
}

}  // namespace

void json_schemas(std::string_view input) {
  Parts parts(input);
  const SchemaPair pair(Format::json, parts);
  pair.check_texts();
  pair.check_evolution();

  Result<json::Value> value = json::parse(parts.next());
  if (!value || pair.newer() == nullptr) return;
  const std::optional<bool> verdict = is_allowed(*pair.newer(), *value);
  const auto stored = expect_ok(pair.parse(pair.newer()->canonical_text()), "stored text parses");
  value->sort_keys();
  expect_same_verdict(is_allowed(*stored, *value), verdict,
                      "neither storing a schema nor ordering a value changes the verdict");
  if (pair.older() != nullptr && pair.older()->equivalent(*pair.newer())) {
    expect_same_verdict(is_allowed(*pair.older(), *value), verdict, "equivalent schemas agree");
  }
}

}  // namespace tenet::fuzz
