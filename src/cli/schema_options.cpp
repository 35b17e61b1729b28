#include "cli/schema_options.h"

#include <tenet/serde/provider.h>
#include <tenet/warnings.h>

#include "api/content.h"
#include "cli/files/schema_file.h"
#include "cli/input.h"
#include "cli/output.h"
#include "client/property_reader.h"
#include "json/parse.h"

namespace tenet::cli {
namespace {

template <class T>
Status read_json(const client::PropertyReader& reader, const std::string& name, T& target) {
  const std::optional<std::string_view> text = reader.find(name);
  if (!text) return {};
  const Status read = json::parse(*text).and_then(
      [&](const json::Value& value) { return api::read(value, target); });
  if (read) return {};
  return fail(Code::invalid_setting, "{}: {}", name, read.error().message);
}

}  // namespace

Result<std::shared_ptr<serde::SchemaProvider>> open_registry(Properties& properties) {
  TENET_TRY(complete_registry_properties(properties));
  set_warning_handler(warn);
  return Client::create(properties).map(serde::registry_provider);
}

std::string prefix_of(serde::Role role) { return role == serde::Role::key ? "key." : "value."; }

Result<std::optional<serde::TextSchema>> schema_in(const serde::Setup& setup,
                                                   std::string_view format) {
  const std::string prefix = prefix_of(setup.role);
  client::PropertyReader reader(setup.properties, "");
  serde::TextSchema schema{.message_name = reader.text(prefix + "schema.full.name")};
  if (reader.find(prefix + "schema.id")) {
    const int32_t id = reader.integer(prefix + "schema.id", 0);
    TENET_TRY(reader.status());
    TENET_ASSIGN(RegisteredSchema found, setup.provider->by_id(id, ""));
    schema.content = std::move(found.content);
    return schema;
  }
  if (const std::optional<std::string_view> text = reader.find(prefix + "schema")) {
    schema.content.text = *text;
  } else if (reader.find(prefix + "schema.file")) {
    const std::string path = reader.text(prefix + "schema.file");
    TENET_ASSIGN(schema.content.text, read_text(path));
    schema.content.attributes.format = format_by_extension(path).value_or(Format::avro);
  } else {
    return std::nullopt;
  }
  api::Attributes& attributes = schema.content.attributes;
  if (!format.empty()) {
    TENET_ASSIGN(attributes.format, api::parse_name<Format>(format));
  }
  TENET_TRY(read_json(reader, prefix + "refs", attributes.references));
  TENET_TRY(read_json(reader, prefix + "metadata", attributes.metadata));
  TENET_TRY(read_json(reader, prefix + "rule.set", attributes.rule_set));
  return schema;
}

}  // namespace tenet::cli
