// Avro: every text that is made of a schema, compatibility, explanations, generated code, and data.
// The input is a SchemaPair, perhaps with a value of the older schema after it; or a container
// file.
#include "avro/avro.h"
#include "codegen/codegen.h"
#include "fuzz/avro_data.h"
#include "fuzz/expect.h"
#include "fuzz/schemas.h"
#include "fuzz/targets.h"
#include "schema/native.h"

namespace tenet::fuzz {

void avro_format(std::string_view input) {
  if (input.starts_with("Obj")) return check_avro_container(input);
  Parts parts(input);
  const SchemaPair pair(Format::avro, parts);
  if (parts.empty()) {
    pair.check_texts();
    pair.check_evolution();
  }
  if (pair.older() == nullptr) return;

  const auto& schema = native<avro::Schema>(*pair.older());
  if (!parts.empty()) {
    const auto* reader = pair.newer() != nullptr ? &native<avro::Schema>(*pair.newer()) : nullptr;
    return check_avro_value(schema, reader, parts.rest());
  }
  const avro::Schema alone(
      expect_ok(avro::parse({schema.text()}, {}), "a schema's text stands alone"));
  expect_same(alone.canonical_form(), schema.canonical_form(), "the text keeps the fingerprint");
  if (input.size() % 4 == 0) {
    const codegen::SchemaFile file{"schema.avsc", schema};
    std::ignore = codegen::generate({&file, 1}, "");
  }
}

}  // namespace tenet::fuzz
