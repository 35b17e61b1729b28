#include "cli/files/schema_file.h"

#include <algorithm>
#include <array>
#include <set>

#include "avro/schema.h"
#include "base/text.h"
#include "json/parse.h"
#include "jsonschema/dialect.h"
#include "jsonschema/meta_schemas.h"
#include "jsonschema/uri.h"
#include "protobuf/text_reader.h"

namespace tenet::cli {
namespace {

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() > extension.size() &&
         equals_ignoring_case(path.substr(path.size() - extension.size()), extension);
}

std::string_view string_at(const json::Value& object, std::string_view key) {
  const json::Value* value = object.find(key);
  return value != nullptr && value->if_string() != nullptr ? std::string_view(*value->if_string())
                                                           : std::string_view();
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool looks_like_avro(const json::Value& root) {
  if (root.if_string() != nullptr) return true;
  if (const json::Array* branches = root.if_array()) {
    return std::ranges::all_of(*branches, [](const json::Value& branch) {
      return branch.if_string() != nullptr || branch.find("type") != nullptr;
    });
  }
  const std::string_view type = string_at(root, "type");
  // A JSON Schema with a misspelt type, such as "float", must not pass as Avro.
  for (const char* keyword : {"$schema", "$id", "$ref", "properties"}) {
    if (root.find(keyword) != nullptr && root.find("name") == nullptr) return false;
  }
  if (const json::Value* items = root.find("items"); items != nullptr && type == "array") {
    return items->if_array() == nullptr && looks_like_avro(*items);
  }
  return root.find("logicalType") != nullptr ||
         is_one_of(type, {"record", "error", "enum", "fixed", "map", "int", "long", "float",
                          "double", "bytes"});
}

bool looks_like_json_schema(const json::Value& root) {
  const json::Object* members = root.if_object();
  if (members == nullptr) return root.if_bool() != nullptr;
  return members->empty() || std::ranges::any_of(*members, [](const json::Member& member) {
           return is_one_of(member.key,
                            {"$schema", "$id", "$ref", "$defs", "definitions", "type", "properties",
                             "patternProperties", "additionalProperties", "required", "items",
                             "enum", "const", "allOf", "anyOf", "oneOf", "not", "if"});
         });
}

// These walks are lenient: what is malformed is left for the real parser to report.
void scan_avro(const json::Value& type, std::string_view space, Names& names, bool is_root) {
  const auto full = [&](std::string_view name) {
    const bool stands = space.empty() || name.find('.') != std::string_view::npos;
    return stands ? std::string(name) : fmt::format("{}.{}", space, name);
  };
  if (const json::Array* branches = type.if_array()) {
    for (const json::Value& branch : *branches) scan_avro(branch, space, names, false);
    return;
  }
  const std::string_view word = type.if_string() ? *type.if_string() : string_at(type, "type");
  if (type.if_object() != nullptr && is_one_of(word, {"record", "error", "enum", "fixed"})) {
    if (type.find("namespace") != nullptr) space = string_at(type, "namespace");
    const std::string name = full(string_at(type, "name"));
    (is_root ? names.own : names.inner.emplace_back()) = name;
    const json::Value* fields = type.find("fields");
    if (fields == nullptr || fields->if_array() == nullptr) return;
    for (const json::Value& field : *fields->if_array()) {
      const json::Value* inner = field.find("type");
      if (inner != nullptr) scan_avro(*inner, avro::namespace_of(name), names, false);
    }
  } else if (const json::Value* element = type.find(word == "map" ? "values" : "items");
             element != nullptr && is_one_of(word, {"array", "map"})) {
    scan_avro(*element, space, names, false);
  } else if (!word.empty() && !avro::type_named(word)) {
    names.needs.push_back({full(word), std::string(word)});
  }
}

void scan_json(const json::Value& schema, const std::string& outer, jsonschema::Dialect dialect,
               Names& names, bool is_root) {
  using namespace jsonschema;
  constexpr size_t longest_address = 2048;
  if (const json::Array* items = schema.if_array()) {
    for (const json::Value& item : *items) scan_json(item, outer, dialect, names, false);
  }
  if (schema.if_object() == nullptr || outer.size() > longest_address) return;
  dialect.draft = draft_at(string_at(schema, "$schema")).value_or(dialect.draft);
  const std::string_view id = split_fragment(string_at(schema, dialect.id_keyword())).address;
  const std::string base = resolve_address(outer, id);
  if (!id.empty()) (is_root ? names.own : names.inner.emplace_back()) = base;
  for (const auto& [key, value] : *schema.if_object()) {
    const KeywordSpec* spec = dialect.find(key);
    if ((key == "$ref" || key == "$dynamicRef") && value.if_string() != nullptr) {
      const std::string_view address = split_fragment(*value.if_string()).address;
      if (address.empty()) continue;
      Need need{std::string(address), resolve_address(base, address)};
      if (!meta_schema_at(need.other_name)) names.needs.push_back(std::move(need));
    } else if (spec != nullptr && spec->form.holds == Holds::named_schemas && value.if_object()) {
      for (const json::Member& member : *value.if_object()) {
        scan_json(member.value, base, dialect, names, false);
      }
    } else if (spec == nullptr || spec->form.holds != Holds::data) {
      // A pointer may lead under an unknown keyword.
      scan_json(value, base, dialect, names, false);
    }
  }
}

void drop_met_needs(Names& names) {
  std::set<std::string> met(names.inner.begin(), names.inner.end());
  if (!names.own.empty()) met.insert(names.own);
  std::set<std::string> seen;
  std::erase_if(names.needs, [&](const Need& need) {
    return met.contains(need.name) || met.contains(need.other_name) ||
           !seen.insert(need.name).second;
  });
}

Status scan_protobuf(SchemaFile& file) {
  file.format = Format::protobuf;
  std::string text = file.text;
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  TENET_ASSIGN(const protobuf::File parsed, protobuf::read_text(text, Limits()));
  for (const auto* paths : {&parsed.imports, &parsed.public_imports}) {
    for (const std::string& path : *paths) file.names.needs.push_back({path, path});
  }
  return {};
}

Status scan(SchemaFile& file, std::string_view path, std::optional<Format> format) {
  if (format == Format::protobuf) return scan_protobuf(file);
  const Result<json::Value> root = json::parse(
      file.text,
      {.comments = format != Format::json, .non_finite = true, .error_code = Code::invalid_schema});
  const bool may_be_protobuf = !format && !has_extension(path, ".json") &&
                               trim(file.text).substr(0, 1).find_first_of("{[\"") != 0;
  if (!root) return may_be_protobuf ? scan_protobuf(file) : Failure(root.error());
  file.format = format.value_or(looks_like_avro(*root) ? Format::avro : Format::json);
  if (file.format == Format::avro) {
    scan_avro(*root, "", file.names, true);
  } else {
    scan_json(*root, "", {}, file.names, true);
    file.is_other_json = !format && !looks_like_json_schema(*root);
  }
  return {};
}

}  // namespace

std::optional<Format> format_by_extension(std::string_view path) {
  if (has_extension(path, ".avsc")) return Format::avro;
  if (has_extension(path, ".jsonschema")) return Format::json;
  if (has_extension(path, ".proto")) return Format::protobuf;
  return std::nullopt;
}

bool has_schema_extension(std::string_view path) {
  return format_by_extension(path) || has_extension(path, ".json");
}

Result<SchemaFile> parse_schema_file(std::string_view path, std::string text,
                                     std::optional<Format> format) {
  // A registry would take blank text to mean that of the latest version.
  if (trim(text).empty()) return fail(Code::invalid_schema, "The file is empty");
  SchemaFile file{.text = std::move(text)};
  TENET_TRY(scan(file, path, format ? format : format_by_extension(path)));
  drop_met_needs(file.names);
  return file;
}

}  // namespace tenet::cli
