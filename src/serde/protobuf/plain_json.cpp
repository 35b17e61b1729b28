#include "serde/protobuf/plain_json.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <google/protobuf/util/json_util.h>

#include "base/text.h"
#include "json/writer.h"
#include "protobuf/base64.h"
#include "serde/protobuf/json_guard.h"

namespace tenet::serde::detail {
namespace {

namespace gp = google::protobuf;

// Well within what libprotobuf takes, however it counts.
constexpr int deepest_plain_message = 30;

template <class Integer>
std::optional<Integer> plain_integer(const json::Value& value) {
  const std::string* text = value.if_number() ? &value.if_number()->text : value.if_string();
  const auto number = text ? parse_integer<Integer>(*text) : std::nullopt;
  return number && std::to_string(*number) == *text ? number : std::nullopt;
}

template <class Real>
std::optional<Real> plain_real(const json::Value& value) {
  const json::Number* number = value.if_number();
  if (number == nullptr) return std::nullopt;
  if (number->text == "0" || number->text == "0.0") return Real();
  // libprotobuf refuses an integer that would be rounded.
  constexpr auto inexact = static_cast<double>(uint64_t{1} << std::numeric_limits<Real>::digits);
  const double real = number->to_double();
  const double most = number->is_integer() ? inexact : std::numeric_limits<Real>::max();
  if (std::abs(real) < std::numeric_limits<Real>::min() || std::abs(real) >= most) {
    return std::nullopt;
  }
  return static_cast<Real>(real);
}

std::optional<std::string> plain_string(const gp::FieldDescriptor& field,
                                        const json::Value& value) {
  const std::string* text = value.if_string();
  if (text == nullptr) return std::nullopt;
  if (field.type() == gp::FieldDescriptor::TYPE_STRING) return *text;
  std::optional<std::string> bytes = protobuf::decode_base64(*text);
  if (bytes && protobuf::encode_base64(*bytes) != *text) bytes.reset();
  return bytes;
}

std::optional<int> plain_symbol(const gp::EnumDescriptor& type, const json::Value& value) {
  const auto* symbol = value.if_string() ? type.FindValueByName(*value.if_string()) : nullptr;
  return symbol ? std::optional(symbol->number()) : std::nullopt;
}

bool fill_message(const FieldNames& names, const json::Value& value, gp::Message& message,
                  int depth);

// Sets the field, or adds to it if it is repeated.
bool fill_item(const FieldNames& names, const json::Value& value, const gp::FieldDescriptor& field,
               gp::Message& message, int depth) {
  using Access = gp::Reflection;
  const Access& access = *message.GetReflection();
  const auto put = [&]<class T>(std::optional<T> item,
                                void (Access::*set)(gp::Message*, const gp::FieldDescriptor*, T)
                                    const,
                                decltype(set) add) {
    if (item) (access.*(field.is_repeated() ? add : set))(&message, &field, std::move(*item));
    return item.has_value();
  };
  switch (field.cpp_type()) {
    case gp::FieldDescriptor::CPPTYPE_INT32:
      return put(plain_integer<int32_t>(value), &Access::SetInt32, &Access::AddInt32);
    case gp::FieldDescriptor::CPPTYPE_INT64:
      return put(plain_integer<int64_t>(value), &Access::SetInt64, &Access::AddInt64);
    case gp::FieldDescriptor::CPPTYPE_UINT32:
      return put(plain_integer<uint32_t>(value), &Access::SetUInt32, &Access::AddUInt32);
    case gp::FieldDescriptor::CPPTYPE_UINT64:
      return put(plain_integer<uint64_t>(value), &Access::SetUInt64, &Access::AddUInt64);
    case gp::FieldDescriptor::CPPTYPE_DOUBLE:
      return put(plain_real<double>(value), &Access::SetDouble, &Access::AddDouble);
    case gp::FieldDescriptor::CPPTYPE_FLOAT:
      return put(plain_real<float>(value), &Access::SetFloat, &Access::AddFloat);
    case gp::FieldDescriptor::CPPTYPE_BOOL:
      return value.if_bool() &&
             put(std::optional(*value.if_bool()), &Access::SetBool, &Access::AddBool);
    case gp::FieldDescriptor::CPPTYPE_ENUM:
      return put(plain_symbol(*field.enum_type(), value), &Access::SetEnumValue,
                 &Access::AddEnumValue);
    case gp::FieldDescriptor::CPPTYPE_STRING:
      return put(plain_string(field, value), &Access::SetString, &Access::AddString);
    case gp::FieldDescriptor::CPPTYPE_MESSAGE: break;
  }
  return fill_message(names, value,
                      field.is_repeated() ? *access.AddMessage(&message, &field)
                                          : *access.MutableMessage(&message, &field),
                      depth + 1);
}

bool fill_field(const FieldNames& names, const json::Value& value, const gp::FieldDescriptor& field,
                gp::Message& message, int depth) {
  if (!field.is_repeated()) return fill_item(names, value, field, message, depth);
  if (!field.is_map()) {
    return value.if_array() && std::ranges::all_of(*value.if_array(), [&](const json::Value& item) {
             return fill_item(names, item, field, message, depth);
           });
  }
  return value.if_object() && std::ranges::all_of(*value.if_object(), [&](const json::Member& it) {
           gp::Message& entry = *message.GetReflection()->AddMessage(&message, &field);
           return fill_item(names, it.key, *field.message_type()->map_key(), entry, depth) &&
                  fill_item(names, it.value, *field.message_type()->map_value(), entry, depth + 1);
         });
}

bool fill_message(const FieldNames& names, const json::Value& value, gp::Message& message,
                  int depth) {
  const gp::Descriptor& type = *message.GetDescriptor();
  if (type.well_known_type() != gp::Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
    if (const gp::FieldDescriptor* wrapped = wrapped_field(type)) {
      return fill_item(names, value, *wrapped, message, depth);
    }
    // A timestamp, a duration or a field mask.
    return value.if_string() && gp::util::JsonStringToMessage(json::to_text(value), &message).ok();
  }
  if (value.if_object() == nullptr || depth > deepest_plain_message) return false;
  std::vector<const void*> given;  // A field, or the oneof that it is in.
  for (const auto& [name, member] : *value.if_object()) {
    const gp::FieldDescriptor* field = names.find(type, name);
    if (field == nullptr || is_free_form(*field)) return false;
    given.push_back(field);
    if (const gp::OneofDescriptor* oneof = field->containing_oneof()) given.back() = oneof;
    if (!member.is_null() && !fill_field(names, member, *field, message, depth)) return false;
  }
  std::ranges::sort(given);
  return std::ranges::adjacent_find(given) == given.end();
}

}  // namespace

bool fill_from_plain_json(const FieldNames& names, const json::Value& value, gp::Message& message) {
  return fill_message(names, value, message, 0) && message.IsInitialized();
}

}  // namespace tenet::serde::detail
