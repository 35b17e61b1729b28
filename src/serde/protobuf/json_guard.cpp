#include "serde/protobuf/json_guard.h"

#include <cmath>
#include <set>

#include "json/parse.h"
#include "json/writer.h"
#include "protobuf/library.h"

namespace tenet::serde::detail {
namespace {

namespace gp = google::protobuf;
using Field = gp::FieldDescriptor;

constexpr bool converts_groups = GOOGLE_PROTOBUF_VERSION >= 4022000;
// Where a name is one field's own and another's JSON name.
constexpr bool prefers_own_names = GOOGLE_PROTOBUF_VERSION >= 4022000;

Failure unfit(const std::string& path, std::string_view demand) {
  return fail(Code::invalid_data, "The value at {} {}", excerpt(path, 400), demand);
}

size_t members_in(const json::Value& value) {
  size_t count = 0;
  if (const json::Array* items = value.if_array()) {
    for (const json::Value& item : *items) count += members_in(item);
  } else if (const json::Object* members = value.if_object()) {
    for (const json::Member& member : *members) count += 1 + members_in(member.value);
  }
  return count;
}

// Unlike the parsed value, well-formed text still has the members whose names repeat.
size_t members_in(std::string_view json) {
  size_t count = 0;
  bool quoted = false;
  for (size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\\') {
      ++i;
    } else if (json[i] == '"') {
      quoted = !quoted;
    } else if (json[i] == ':' && !quoted) {
      ++count;
    }
  }
  return count;
}

Status check_message(const FieldNames& names, const gp::Descriptor& type, json::Value& value,
                     const std::string& path);

Status check_item(const FieldNames& names, const Field& field, json::Value& value,
                  const std::string& path) {
  if (is_free_form(field)) return {};
  if (value.is_null() || value.if_array() != nullptr) {
    return unfit(path, fmt::format("must not be {}", json::describe(value.kind())));
  }
  if (const gp::Descriptor* type = field.message_type()) {
    const Field* wrapped = wrapped_field(*type);
    return wrapped ? check_item(names, *wrapped, value, path)
                   : check_message(names, *type, value, path);
  }
  if (field.cpp_type() == Field::CPPTYPE_BOOL && value.if_bool() == nullptr) {
    return unfit(path, "must be true or false");
  }
  const bool is_long =
      field.cpp_type() == Field::CPPTYPE_INT64 || field.cpp_type() == Field::CPPTYPE_UINT64;
  const json::Number* number = value.if_number();
  if (is_long && number && !number->is_integer() && std::abs(number->to_double()) >= 0x1p53) {
    return unfit(path, "is too large to be exact with a fraction or an exponent");
  }
  return {};
}

Status check_field(const FieldNames& names, const Field& field, json::Value& value,
                   const std::string& path) {
  if (value.is_null()) return {};
  if (!converts_groups && field.type() == Field::TYPE_GROUP) {
    return unfit(path,
                 "is a group. In a record that also has an unusual spelling, such as a quoted "
                 "float, that needs libprotobuf 22 or later");
  }
  if (field.is_map()) {
    if (value.if_object() == nullptr) return unfit(path, "must be an object");
    for (auto& [key, item] : *value.if_object()) {
      TENET_TRY(check_item(names, *field.message_type()->map_value(), item,
                           fmt::format("{}/{}", path, excerpt(key))));
    }
    return {};
  }
  if (!field.is_repeated()) return check_item(names, field, value, path);
  if (value.if_array() == nullptr) return unfit(path, "must be an array");
  size_t index = 0;
  for (json::Value& item : *value.if_array()) {
    TENET_TRY(check_item(names, field, item, fmt::format("{}/{}", path, index++)));
  }
  return {};
}

Status check_message(const FieldNames& names, const gp::Descriptor& type, json::Value& value,
                     const std::string& path) {
  const bool has_own_mapping = type.file()->name() == "google/protobuf/struct.proto" ||
                               type.full_name() == "google.protobuf.Any";
  if (value.if_object() == nullptr || has_own_mapping) return {};
  std::set<const Field*> given;
  for (auto& [name, member] : *value.if_object()) {
    const Field* field = names.find(type, name);
    if (field == nullptr && name.starts_with('[')) continue;  // An extension.
    const std::string place = fmt::format("{}/{}", path, excerpt(name));
    if (field == nullptr) return unfit(place, "is not a field of " + std::string(type.full_name()));
    if (!given.insert(field).second) return unfit(place, "is given twice");
    TENET_TRY(check_field(names, *field, member, place));
    if (prefers_own_names && type.FindFieldByCamelcaseName(name) != field) name = field->name();
  }
  return {};
}

}  // namespace

const Field* wrapped_field(const gp::Descriptor& type) {
  // A reference may bring another file of this name.
  const bool wraps = type.file()->name() == "google/protobuf/wrappers.proto" &&
                     type.field_count() == 1 && type.field(0)->message_type() == nullptr;
  return wraps ? type.field(0) : nullptr;
}

bool is_free_form(const Field& field) {
  if (field.enum_type() != nullptr)
    return field.enum_type()->full_name() == "google.protobuf.NullValue";
  return field.message_type() != nullptr &&
         field.message_type()->file()->name() == "google/protobuf/struct.proto";
}

Result<json::Value> parse_json_input(std::string_view json) {
  TENET_ASSIGN(json::Value value, json::parse(json, {.error_code = Code::invalid_data}));
  if (members_in(value) != members_in(json)) {
    return fail(Code::invalid_data, "A name is given twice in one object");
  }
  return value;
}

Result<std::string> guarded_json(const FieldNames& names, const gp::Descriptor& type,
                                 json::Value value) {
  TENET_TRY(check_message(names, type, value, ""));
  return json::to_text(value);
}

}  // namespace tenet::serde::detail
