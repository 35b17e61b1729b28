#include "jsonschema/catalog.h"

#include "base/percent.h"
#include "base/text.h"
#include "json/parse.h"
#include "jsonschema/decimal.h"
#include "jsonschema/meta_schemas.h"
#include "jsonschema/uri.h"

namespace tenet::jsonschema {
namespace {

// Each relative address repeats its base, so a long one would multiply the input.
constexpr size_t max_address_bytes = 2048;

std::string_view string_at(const json::Value& object, std::string_view key) {
  const json::Value* value = object.find(key);
  return value && value->if_string() ? std::string_view(*value->if_string()) : std::string_view();
}

// Spelling can add digits or raise the exponent, and stored text must be readable too.
std::optional<std::string> lasting_spelling(std::string_view number) {
  auto spelling = java_spelling(number);
  if (!spelling || *spelling == number) return spelling;
  if (!java_spelling(*spelling)) return std::nullopt;
  return json::parse(*spelling) ? *spelling : std::string(number);
}

Status respell_numbers(json::Value& value) {
  if (json::Number* number = value.if_number()) {
    // Confluent quirk: bare NaN and Infinity are read, and written back as strings.
    if (number->text.ends_with('N') || number->text.ends_with('y')) {
      value = json::Value(std::string(number->text));
    } else if (auto spelling = lasting_spelling(number->text)) {
      number->text = std::move(*spelling);
    } else {
      return fail(Code::invalid_schema,
                  "The number {} has too many digits or too large an exponent",
                  excerpt(number->text, 40));
    }
  } else if (json::Array* items = value.if_array()) {
    for (json::Value& item : *items) TENET_TRY(respell_numbers(item));
  } else if (json::Object* members = value.if_object()) {
    for (json::Member& member : *members) TENET_TRY(respell_numbers(member.value));
  }
  return {};
}

bool find_path(const json::Value& from, const json::Value& wanted, std::string& path) {
  if (&from == &wanted) return true;
  const size_t length = path.size();
  const auto leads_there = [&](std::string_view token, const json::Value& child) {
    path.resize(length);
    append_pointer_token(path, excerpt(token));
    return find_path(child, wanted, path);
  };
  if (const json::Array* items = from.if_array()) {
    for (size_t i = 0; i < items->size(); ++i) {
      if (leads_there(std::to_string(i), (*items)[i])) return true;
    }
  } else if (const json::Object* members = from.if_object()) {
    for (const json::Member& member : *members) {
      if (leads_there(member.key, member.value)) return true;
    }
  }
  return false;
}

template <class T>
T* find_in(const ByName<T*>& map, std::string_view name) {
  const auto found = map.find(name);
  return found == map.end() ? nullptr : found->second;
}

std::string plain_name(std::string_view name) {
  return resolve_address("", split_fragment(name).address);
}

}  // namespace

Status Catalog::open(const Source& source, const Limits& limits) {
  limits_ = limits;
  TENET_ASSIGN(Document * root, add_document("", source.text));
  for (const Import& import : source.imports) {
    const std::string& name = import.reference.name;
    const auto document = add_document(name, import.text);
    if (!document) {
      return fail(Code::invalid_schema, "In the reference '{}': {}", excerpt(name),
                  document.error().message);
    }
    by_name_.emplace(plain_name(name), *document);
  }
  TENET_TRY(index_document(*root, "", {}));
  for (Document& document : documents_) {
    if (&document == root) continue;
    std::string address = resolve_address(root->top->address, plain_name(document.name));
    TENET_TRY(index_document(document, address, root->top->dialect));
    // A reference's name counts for more than an `$id` that some other document claims.
    by_address_[std::move(address)] = document.top;
  }
  return {};
}

Result<Document*> Catalog::add_document(std::string_view name, std::string_view text) {
  if (text.size() > limits_.schema_bytes) {
    return over_limit("bytes of schema text", limits_.schema_bytes, "max-schema-bytes");
  }
  TENET_ASSIGN(json::Value root, json::parse(text, {.max_depth = limits_.json_depth,
                                                    .non_finite = true,
                                                    .error_code = Code::invalid_schema}));
  TENET_TRY(respell_numbers(root));
  return &documents_.emplace_back(Document{std::string(name), std::move(root)});
}

Dialect Catalog::dialect_of(const json::Value& root, Dialect inherited) const {
  const std::string_view uri = string_at(root, "$schema");
  if (uri.empty()) return inherited;
  if (const auto draft = draft_at(uri)) return {*draft};
  const Document* meta = find_in(by_name_, plain_name(uri));
  if (meta == nullptr) return inherited;

  Dialect dialect{draft_at(string_at(meta->root, "$schema")).value_or(inherited.draft)};
  const json::Value* listed = meta->root.find("$vocabulary");
  if (listed == nullptr || !listed->if_object() || !dialect.is_modern()) return dialect;
  dialect.vocabularies = vocabularies_named("core", dialect.draft);
  for (const json::Member& entry : *listed->if_object()) {
    const std::string_view address = entry.key;
    if (!address.starts_with("https://json-schema.org/draft/")) continue;
    dialect.vocabularies |=
        vocabularies_named(address.substr(address.rfind('/') + 1), dialect.draft);
  }
  return dialect;
}

Result<Resource*> Catalog::add_resource(const json::Value& root, Resource resource) {
  if (resources_.size() >= limits_.named_types) {
    return over_limit("schemas with an $id", limits_.named_types, "max-named-types");
  }
  resource.root = &root;
  resource.dialect = dialect_of(root, resource.dialect);
  const std::string_view id =
      split_fragment(string_at(root, resource.dialect.id_keyword())).address;
  resource.address = resolve_address(resource.address, id);
  if (resource.address.size() > max_address_bytes) {
    return fail(Code::invalid_schema, "The address '{}' is longer than {} bytes",
                excerpt(resource.address), max_address_bytes);
  }
  Resource* added = &resources_.emplace_back(std::move(resource));
  added->document->resources.emplace(added->address, added);
  by_address_.emplace(added->address, added);
  by_root_.emplace(&root, added);
  return added;
}

Status Catalog::index_document(Document& document, std::string address, Dialect dialect) {
  TENET_ASSIGN(document.top,
               add_resource(document.root, {std::move(address), nullptr, &document, dialect}));
  return index_schema(document.root, *document.top);
}

Status Catalog::index_schema(const json::Value& schema, Resource& outer) {
  if (!schema.if_object()) return {};
  Resource* resource = &outer;
  const auto [address, anchor] = split_fragment(string_at(schema, outer.dialect.id_keyword()));
  if (!address.empty() && &schema != outer.root &&
      (outer.dialect.is_modern() || !schema.find("$ref"))) {
    TENET_ASSIGN(resource,
                 add_resource(schema, {outer.address, nullptr, outer.document, outer.dialect}));
  }
  if (!anchor.empty()) resource->anchors.emplace(anchor, &schema);
  for (const auto& [key, value] : *schema.if_object()) {
    const KeywordSpec* spec = resource->dialect.find(key);
    if (spec != nullptr) TENET_TRY(index_keyword(*spec, value, {&schema, resource}));
  }
  return {};
}

Status Catalog::index_keyword(const KeywordSpec& spec, const json::Value& value, Target owner) {
  Resource& resource = *owner.resource;
  if (spec.form.holds == Holds::named_schemas && value.if_object()) {
    for (const json::Member& entry : *value.if_object())
      TENET_TRY(index_schema(entry.value, resource));
  } else if (spec.form.holds == Holds::schemas && value.if_array()) {
    for (const json::Value& item : *value.if_array()) TENET_TRY(index_schema(item, resource));
  } else if (spec.form.holds == Holds::schemas) {
    return index_schema(value, resource);
  } else if (spec.keyword == Keyword::anchor && value.if_string()) {
    resource.anchors.emplace(*value.if_string(), owner.value);
  } else if (spec.keyword == Keyword::dynamic_anchor && value.if_string()) {
    resource.anchors.emplace(*value.if_string(), owner.value);
    resource.dynamic_anchors.emplace(*value.if_string(), Resource::DynamicAnchor{owner.value});
  } else if (spec.keyword == Keyword::recursive_anchor && owner.value == resource.root &&
             value == json::Value(true)) {
    resource.dynamic_anchors.emplace("", Resource::DynamicAnchor{owner.value});
  }
  return {};
}

Target Catalog::enter(const json::Value& value, Resource& outer) const {
  const auto found = by_root_.find(&value);
  return {&value, found == by_root_.end() ? &outer : found->second};
}

std::optional<Target> Catalog::resolve(std::string_view reference, Resource& from) {
  const auto [address, encoded] = split_fragment(reference);
  const std::string fragment = percent_decoded(encoded);
  Resource* resource = address.empty() ? &from : find_resource(address, from);
  if (resource == nullptr) return std::nullopt;
  const auto target = find_fragment(fragment, *resource);
  // Confluent quirk: `#/...` under a nested `$id` may be meant from the top of the document.
  return target || !address.empty() ? target : find_fragment(fragment, *from.document->top);
}

Resource* Catalog::find_resource(std::string_view address, Resource& from) {
  std::string absolute = resolve_address(from.address, address);
  if (Resource* own = find_in(from.document->resources, absolute)) return own;
  if (Resource* other = find_in(by_address_, absolute)) return other;
  if (const Document* named = find_in(by_name_, plain_name(address))) return named->top;

  const auto built_in = meta_schema_at(absolute);
  if (!built_in) return nullptr;
  const auto document = add_document(absolute, *built_in);
  if (!document || !index_document(**document, std::move(absolute), {})) return nullptr;
  return (*document)->top;
}

std::optional<Target> Catalog::find_fragment(const std::string& fragment, Resource& resource) {
  if (fragment.empty()) return Target{resource.root, &resource};
  if (fragment.starts_with('/')) {
    if (const auto target = follow_pointer(fragment, resource)) return target;
  }
  // Confluent quirk: `#/$defs/X` also finds `definitions`.
  constexpr std::string_view defs = "/$defs/";
  if (fragment.starts_with(defs)) {
    const auto target = follow_pointer("/definitions/" + fragment.substr(defs.size()), resource);
    if (target) return target;
  }
  const json::Value* anchored = find_in(resource.anchors, fragment);
  return anchored ? std::optional(Target{anchored, &resource}) : std::nullopt;
}

std::optional<Target> Catalog::follow_pointer(std::string_view pointer, Resource& resource) {
  Target target{resource.root, &resource};
  for (const std::string_view token : split(pointer.substr(1), '/')) {
    const json::Value* next = child(*target.value, unescaped_pointer_token(token));
    if (next == nullptr) return std::nullopt;
    target = enter(*next, *target.resource);
  }
  return target;
}

const json::Value* Catalog::child(const json::Value& parent, std::string_view token) {
  if (const json::Array* items = parent.if_array()) {
    const auto index = parse_integer<size_t>(token);
    return index && *index < items->size() ? &(*items)[*index] : nullptr;
  }
  constexpr size_t few = 32;
  if (!parent.if_object() || parent.if_object()->size() <= few) return parent.find(token);
  auto& index = members_[&parent];
  if (index.empty()) {
    for (const auto& [key, value] : *parent.if_object()) index.emplace(key, &value);
  }
  const auto found = index.find(token);
  return found == index.end() ? nullptr : found->second;
}

size_t Catalog::memory_bytes() const {
  size_t bytes = 0;
  for (const Document& document : documents_) bytes += document.root.memory_bytes();
  for (const Resource& resource : resources_)
    bytes += 2 * sizeof(resource) + 3 * resource.address.size();
  return bytes;
}

std::string place_of(const json::Value& value, const Document& document) {
  std::string path = excerpt(document.name) + "#";
  find_path(document.root, value, path);
  return path;
}

}  // namespace tenet::jsonschema
