#include "registry/derived_text.h"

#include "api/requests.h"

namespace tenet::registry {
namespace {

template <class T, class Derive>
Result<const T*> derive(Facts& facts, const Linked& schema, std::string_view name,
                        std::string_view input, Derive from) {
  std::string key = std::string(name).append(schema.key()).append(input);
  return facts.remember<T>(std::move(key), [&]() -> Result<T> {
    TENET_ASSIGN(const Facts::Parsed parsed, facts.parsed(schema));
    return from(*parsed);
  });
}

}  // namespace

Result<const std::string*> formatted_text(Facts& facts, const Linked& schema,
                                          std::string_view format) {
  return derive<std::string>(facts, schema, "format:", format,
                             [&](const ParsedSchema& it) { return it.formatted_text(format); });
}

Result<const std::vector<EntityTags>*> inline_tags(Facts& facts, const Linked& schema) {
  return derive<std::vector<EntityTags>>(facts, schema, "tags:", "",
                                         [](const ParsedSchema& it) { return it.inline_tags(); });
}

Result<const std::string*> retagged_text(Facts& facts, const Linked& schema,
                                         const TagEdits& edits) {
  std::string input;
  json::Writer out(input);
  api::write_schema_tags(out, edits.add);
  api::write_schema_tags(out.null(), edits.remove);
  return derive<std::string>(facts, schema, "retag:", input,
                             [&](const ParsedSchema& it) { return it.edit_tags(edits); });
}

}  // namespace tenet::registry
