#include "registry/search_terms.h"

#include <algorithm>

#include "json/parse.h"

namespace tenet::registry {
namespace {

struct Terms {
  std::string fields;
  std::string types;
  std::string docs;
};

void add(std::string& lines, std::string_view term) {
  for (const char letter : term) lines += letter == '\n' || letter == '\r' ? ' ' : letter;
  lines += '\n';
}

void add(std::string& lines, const json::Value* term) {
  if (term != nullptr && term->if_string() != nullptr) add(lines, *term->if_string());
}

void skim_avro(const json::Value& node, std::string& names, Terms& terms) {
  if (const json::Array* items = node.if_array()) {
    for (const json::Value& item : *items) skim_avro(item, names, terms);
    return;
  }
  add(names, node.find("name"));
  add(terms.docs, node.find("doc"));
  if (const json::Value* fields = node.find("fields")) skim_avro(*fields, terms.fields, terms);
  for (const char* key : {"type", "items", "values"}) {
    if (const json::Value* inner = node.find(key)) skim_avro(*inner, terms.types, terms);
  }
}

void skim_json(const json::Value& node, Terms& terms) {
  if (const json::Array* items = node.if_array()) {
    for (const json::Value& item : *items) skim_json(item, terms);
  }
  if (node.if_object() == nullptr) return;
  add(terms.types, node.find("title"));
  add(terms.docs, node.find("description"));
  for (const auto& [key, value] : *node.if_object()) {
    if (key == "const" || key == "default" || key == "enum" || key == "examples") continue;
    const bool defines_types = key == "$defs" || key == "definitions";
    if ((key != "properties" && !defines_types) || value.if_object() == nullptr) {
      skim_json(value, terms);
      continue;
    }
    for (const auto& [name, schema] : *value.if_object()) {
      add(defines_types ? terms.types : terms.fields, name);
      skim_json(schema, terms);
    }
  }
}

// Canonical text has one declaration to a line, and keeps a doc only as an option.
void skim_protobuf(std::string_view text, Terms& terms) {
  constexpr std::string_view doc_start = "doc: \"";
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split(trim(line), ' ');
    const auto equals = std::ranges::find(words, "=");
    if (const size_t doc = line.find(doc_start); doc != std::string_view::npos) {
      const std::string_view rest = line.substr(doc + doc_start.size());
      add(terms.docs, rest.substr(0, rest.rfind('"')));
    } else if (words.size() > 1 && (words[0] == "message" || words[0] == "enum")) {
      add(terms.types, words[1]);
    }
    if (equals != words.end() && equals - words.begin() > 1 && words[0] != "option") {
      add(terms.fields, *(equals - 1));
    }
  }
}

}  // namespace

SearchTerms search_terms_of(const Body& body) {
  Terms terms;
  const std::string text = body.text();
  const Format format = body.attributes().format;
  if (format == Format::protobuf) {
    skim_protobuf(text, terms);
  } else if (const auto root = json::parse(text, {.comments = true, .non_finite = true})) {
    format == Format::avro ? skim_avro(*root, terms.types, terms) : skim_json(*root, terms);
  }
  return {terms.fields + terms.types + terms.docs, terms.fields.size(),
          terms.fields.size() + terms.types.size()};
}

}  // namespace tenet::registry
