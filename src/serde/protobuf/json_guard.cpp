#include "serde/protobuf/json_guard.h"

#include <cmath>
#include <set>

#include "json/parse.h"
#include "protobuf/library.h"

namespace tenet::serde::detail {
namespace {

namespace gp = google::protobuf;
using Field = gp::FieldDescriptor;

constexpr bool converts_groups_and_extensions = GOOGLE_PROTOBUF_VERSION >= 4022000;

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

Status check_message(const gp::Descriptor& type, const json::Value& value, const std::string& path);

Status check_item(const Field& field, const json::Value& value, const std::string& path) {
  if (is_free_form(field)) return {};
  if (value.is_null() || value.if_array() != nullptr) {
    return unfit(path, fmt::format("must not be {}", json::describe(value.kind())));
  }
  if (const gp::Descriptor* type = field.message_type()) {
    const bool wraps = type->file()->name() == "google/protobuf/wrappers.proto";
    return wraps ? check_item(*type->field(0), value, path) : check_message(*type, value, path);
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

Status check_field(const Field& field, const json::Value& value, const std::string& path) {
  if (value.is_null()) return {};
  if (!converts_groups_and_extensions && field.type() == Field::TYPE_GROUP) {
    return unfit(path, "is a group, which needs libprotobuf 22 or later");
  }
  if (field.is_map()) {
    if (value.if_object() == nullptr) return unfit(path, "must be an object");
    for (const auto& [key, item] : *value.if_object()) {
      TENET_TRY(check_item(*field.message_type()->map_value(), item,
                           fmt::format("{}/{}", path, excerpt(key))));
    }
    return {};
  }
  if (!field.is_repeated()) return check_item(field, value, path);
  if (value.if_array() == nullptr) return unfit(path, "must be an array");
  size_t index = 0;
  for (const json::Value& item : *value.if_array()) {
    TENET_TRY(check_item(field, item, fmt::format("{}/{}", path, index++)));
  }
  return {};
}

Status check_message(const gp::Descriptor& type, const json::Value& value,
                     const std::string& path) {
  const bool has_own_mapping = type.file()->name() == "google/protobuf/struct.proto" ||
                               type.full_name() == "google.protobuf.Any";
  if (value.if_object() == nullptr || has_own_mapping) return {};
  std::set<const Field*> given;
  for (const auto& [name, member] : *value.if_object()) {
    const Field* field = field_named(type, name);
    if (field == nullptr && name.starts_with('[')) continue;  // An extension.
    const std::string place = fmt::format("{}/{}", path, excerpt(name));
    if (field == nullptr) return unfit(place, "is not a field of " + std::string(type.full_name()));
    if (!given.insert(field).second) return unfit(place, "is given twice");
    TENET_TRY(check_field(*field, member, place));
  }
  return {};
}

}  // namespace

const Field* field_named(const gp::Descriptor& type, const std::string& name) {
  const Field* likely = type.FindFieldByCamelcaseName(name);
  if (likely != nullptr && likely->json_name() == name) return likely;
  if (const Field* field = type.FindFieldByName(name)) return field;
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->json_name() == name) return type.field(i);
  }
  return nullptr;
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

Status check_json_input(const gp::Descriptor& type, const json::Value& value) {
  return check_message(type, value, "");
}

Status check_json_output(const gp::Message& message) {
  if (converts_groups_and_extensions) return {};
  const gp::Reflection& reflection = *message.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(message, &fields);
  for (const Field* field : fields) {
    if (field->is_extension() || field->type() == Field::TYPE_GROUP) {
      return fail(Code::invalid_data,
                  "{} is a group or an extension, whose JSON form needs libprotobuf 22 or later",
                  excerpt(field->full_name()));
    }
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) TENET_TRY(check_json_output(reflection.GetMessage(message, field)));
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      TENET_TRY(check_json_output(reflection.GetRepeatedMessage(message, field, i)));
    }
  }
  return {};
}

}  // namespace tenet::serde::detail
