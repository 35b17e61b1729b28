// The documents that make up a schema, and what each `$ref` in them points at.
// Nothing is ever fetched: an address is an `$id`, a reference's name or a built-in meta-schema.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "format/source.h"
#include "json/value.h"
#include "jsonschema/dialect.h"

namespace tenet::jsonschema {

struct Document;
struct Node;

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

// A document's root or a subschema with an address of its own: the scope of anchors and pointers.
struct Resource {
  std::string address;
  const json::Value* root = nullptr;
  Document* document = nullptr;
  Dialect dialect;
  ByName<const json::Value*> anchors;
  // `$recursiveAnchor` is the one with no name. Nodes are set once any part of the resource loads.
  struct DynamicAnchor {
    const json::Value* value;
    const Node* node = nullptr;
  };
  ByName<DynamicAnchor> dynamic_anchors;
  bool reached = false;
};

struct Document {
  std::string name;  // Of the reference; empty for the main document.
  json::Value root;  // With numbers in canonical spelling.
  Resource* top = nullptr;
  ByName<Resource*> resources;
};

struct Target {
  const json::Value* value;
  Resource* resource;
};

class Catalog {
 public:
  Status open(const Source& source, const Limits& limits);

  [[nodiscard]] const Document& main() const { return documents_.front(); }

  // `value` is a subschema written directly inside a schema of `outer`.
  [[nodiscard]] Target enter(const json::Value& value, Resource& outer) const;
  std::optional<Target> resolve(std::string_view reference, Resource& from);

  [[nodiscard]] size_t memory_bytes() const;

 private:
  Result<Document*> add_document(std::string_view name, std::string_view text);
  Status index_document(Document& document, std::string address, Dialect dialect);
  Status index_schema(const json::Value& schema, Resource& outer);
  Status index_keyword(const KeywordSpec& spec, const json::Value& value, Target owner);
  Result<Resource*> add_resource(const json::Value& root, Resource resource);
  [[nodiscard]] Dialect dialect_of(const json::Value& root, Dialect inherited) const;

  Resource* find_resource(std::string_view address, Resource& from);
  std::optional<Target> find_fragment(const std::string& fragment, Resource& resource);
  std::optional<Target> follow_pointer(std::string_view pointer, Resource& resource);
  const json::Value* child(const json::Value& parent, std::string_view token);

  Limits limits_;
  std::deque<Document> documents_;
  std::deque<Resource> resources_;
  ByName<Document*> by_name_;
  ByName<Resource*> by_address_;
  std::unordered_map<const json::Value*, Resource*> by_root_;
  // For large objects that pointers pass through.
  std::unordered_map<const json::Value*, std::unordered_map<std::string_view, const json::Value*>>
      members_;
};

// Where `value` is in its document, for messages: `#/properties/a` or `other.json#/items`.
std::string place_of(const json::Value& value, const Document& document);

}  // namespace tenet::jsonschema
