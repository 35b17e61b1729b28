// Shorthand for schemas in tests.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "jsonschema/jsonschema.h"
#include "support/results.h"

namespace tenet::jsonschema {

// JSON written with single quotes.
inline std::string as_json(std::string text) {
  std::ranges::replace(text, '\'', '"');
  return text;
}

// `object` in draft 2020-12, or in the draft named.
inline std::string modern(const std::string& object, const std::string& draft = "draft/2020-12") {
  return "{'$schema':'https://json-schema.org/" + draft + "/schema'" + (object == "{}" ? "" : ",") +
         object.substr(1);
}

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

inline Result<Schema> try_parse(const std::string& text, NamedTexts references = {},
                                const ParseOptions& options = {.strict = true}) {
  std::vector<Import> imports;
  for (auto& [name, body] : references) {
    body = as_json(body);
    imports.push_back({{name}, body});
  }
  return parse({as_json(text), imports}, options);
}

inline Schema schema_of(const std::string& text, const NamedTexts& references = {}) {
  return test::must(try_parse(text, references));
}

// Definitions d0 to d<count>, starting at d0. In `link`, `@` refers to the next one.
inline std::string chain(size_t count, const std::string& link, const std::string& last) {
  std::string text = "{'$ref':'#/definitions/d0','definitions':{";
  for (size_t i = 0; i < count; ++i) {
    text += fmt::format("'d{}':", i);
    for (const char c : link) {
      text += c == '@' ? fmt::format("{{'$ref':'#/definitions/d{}'}}", i + 1) : std::string(1, c);
    }
    text += ',';
  }
  return text + fmt::format("'d{}':{}}}}}", count, last);
}

}  // namespace tenet::jsonschema
