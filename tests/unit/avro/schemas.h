// Short ways to write schemas in tests. A single quote stands for a double one.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "avro/avro.h"
#include "support/results.h"

namespace tenet::avro {

using test::fails_with;
using test::must;
using Texts = std::vector<std::string>;

inline const ParseOptions strict{.strict = true};
inline const ParseOptions lenient;

inline std::string as_json(std::string text) {
  std::ranges::replace(text, '\'', '"');
  return text;
}

inline Result<Schema> try_parse(const std::string& text, const ParseOptions& options = strict,
                                Texts references = {}) {
  std::vector<Import> imports;
  for (std::string& reference : references) {
    reference = as_json(reference);
    imports.push_back({{"ref" + std::to_string(imports.size())}, reference});
  }
  return parse({as_json(text), imports}, options);
}

inline Schema schema_of(const std::string& text, const Texts& references = {}) {
  return must(try_parse(text, lenient, references));
}

// `more` is further members, each after a comma.
inline std::string field(const std::string& name, const std::string& type,
                         const std::string& more = "") {
  return "{'name':'" + name + "','type':" + type + more + "}";
}

inline std::string record(const std::string& name, const std::string& fields = "",
                          const std::string& more = "") {
  return "{'type':'record','name':'" + name + "','fields':[" + fields + "]" + more + "}";
}

inline std::string enumeration(const std::string& name, const std::string& symbols,
                               const std::string& more = "") {
  return "{'type':'enum','name':'" + name + "','symbols':[" + symbols + "]" + more + "}";
}

inline std::string fixed(const std::string& name, int size, const std::string& more = "") {
  return "{'type':'fixed','name':'" + name + "','size':" + std::to_string(size) + more + "}";
}

inline std::string array_of(const std::string& type) {
  return "{'type':'array','items':" + type + "}";
}

inline std::string map_of(const std::string& type) {
  return "{'type':'map','values':" + type + "}";
}

inline std::string with_default(const std::string& type, const std::string& value) {
  return record("R", field("f", type, ",'default':" + value));
}

// item("0"), item("1") and so on, between commas.
template <class Item>
std::string list_of(int count, Item item) {
  std::string list;
  for (int i = 0; i < count; ++i) list += (i == 0 ? "" : ",") + item(std::to_string(i));
  return list;
}

inline std::string successor(const std::string& number) {
  return std::to_string(std::stoi(number) + 1);
}

}  // namespace tenet::avro
