// A .proto file as written. Unlike a descriptor, it keeps the spelling that canonical text shows,
// and can hold the invalid files that other registries have stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenet::protobuf {

constexpr int64_t max_field_number = 536'870'911;

struct Value {
  enum class Kind { word, number, string, bytes, list, map };

  Kind kind = Kind::word;
  std::string text;  // A string is unescaped; bytes are escaped as in a descriptor.
  std::vector<Value> items;
  std::string key;  // Of an item in a map.

  [[nodiscard]] const Value* find(std::string_view item_key) const;
};

struct NamePart {
  std::string text;
  bool custom = false;  // In parentheses.
};

struct Option {
  NamePart name;
  Value value;
  std::vector<NamePart> path;  // The `b` and `c` of `(a).b.c = 1`.
  std::string as_bytes;        // The value of a quoted `default`, if its field holds bytes.
};

using Options = std::vector<Option>;

// One item of a `reserved` or `extensions` statement: a number, a range or a name.
struct Range {
  int64_t first = 0;
  std::optional<int64_t> last;
  std::optional<std::string> name;
  bool bare = false;  // The name has no quotes, as in editions.
};

struct Ranges {
  std::vector<Range> items;
  Options options;
};

struct Type;

struct TypeName {
  std::string text;
  uint32_t offset = 0;           // In the source, when read with Offsets::record.
  const Type* target = nullptr;  // Set by linking, unless the name is a scalar's or unknown.
};

enum class Label { none, optional, required, repeated };

struct Field {
  Label label = Label::none;
  TypeName type;        // Of a map, the value's.
  std::string map_key;  // Empty unless written as `map<K, V>`.
  std::string name;
  int32_t number = 0;
  Options options;              // `default` and `json_name` come last.
  std::optional<size_t> group;  // The body's index among the enclosing scope's messages.
};

struct Oneof {
  std::string name;
  Options options;
  std::vector<Field> fields;
};

struct Extend {
  TypeName extendee;
  std::vector<Field> fields;
};

struct Constant {
  std::string name;
  int32_t number = 0;
  Options options;
};

struct Enum {
  std::string name;
  std::vector<Ranges> reserved;
  Options options;
  std::vector<Constant> constants;
};

struct Message;

// What both a file and a message can declare.
struct Scope {
  Options options;
  std::vector<Message> messages;
  std::vector<Enum> enums;
  std::vector<Extend> extends;
};

struct Message : Scope {
  std::string name;
  // The body of a group, or a map entry that normalising folded into its field.
  bool implied = false;
  std::vector<Ranges> reserved;
  std::vector<Ranges> extensions;
  std::vector<Field> fields;
  std::vector<Oneof> oneofs;
};

struct Rpc {
  std::string name;
  TypeName request;
  TypeName response;
  bool streams_request = false;
  bool streams_response = false;
  Options options;
};

struct Service {
  std::string name;
  Options options;
  std::vector<Rpc> rpcs;
};

enum class Syntax { unstated, proto2, proto3, edition_2023 };

struct File : Scope {
  Syntax syntax = Syntax::unstated;
  std::string package;
  std::vector<std::string> imports;
  std::vector<std::string> public_imports;
  std::vector<Service> services;
};

// Calls `visit` with each field of a message: those of its oneofs, then the others.
template <class AnyMessage, class Visit>
void for_each_field(AnyMessage& message, Visit visit) {
  for (auto& oneof : message.oneofs) {
    for (auto& field : oneof.fields) visit(field);
  }
  for (auto& field : message.fields) visit(field);
}

// Numbered as in FieldDescriptorProto.Type.
struct Scalar {
  // Types of one family may replace each other.
  enum class Family { varint, zigzag, fixed32, fixed64, float32, float64, text };

  std::string_view name;
  int number;
  Family family;
};

const Scalar* find_scalar(std::string_view name);
const Scalar* find_scalar(int number);
bool is_map_key(std::string_view type);

// "scope.name", or just the name in the outermost scope.
std::string qualify(std::string_view scope, std::string_view name);

}  // namespace tenet::protobuf
