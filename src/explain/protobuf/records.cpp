#include "explain/protobuf/records.h"

#include <algorithm>

#include "base/hex.h"
#include "explain/phrases.h"
#include "json/writer.h"

namespace tenet::protobuf::advice {
namespace {

using Reflection = gp::Reflection;

// libprotobuf's own limit when it parses.
constexpr int max_depth = 100;

// Its varint is not UTF-8, and means another number in zigzag.
constexpr int sample_number = 150;

bool is_in_enum(const FieldType* reader, int number) {
  return reader != nullptr && reader->enum_type() != nullptr &&
         reader->enum_type()->FindValueByNumber(number) != nullptr;
}

int enum_sample(const FieldType& field, const FieldType* reader) {
  const gp::EnumDescriptor& type = *field.enum_type();
  // Without presence a zero is not written, but then the enum is open to any number.
  const bool writes_zero = field.has_presence() || field.is_repeated();
  int best = writes_zero ? type.value(0)->number() : 1;
  for (int i = type.value_count(); i-- > 0;) {
    const int number = type.value(i)->number();
    if (number == 0 && !writes_zero) continue;
    const auto rank = [&](int n) { return std::pair(is_in_enum(reader, n), n == 0); };
    if (rank(number) <= rank(best)) best = number;
  }
  return best;
}

void add_sample(gp::Message& message, const FieldType& field, const FieldType* reader, int offset) {
  const auto put = [&](auto set, auto add, auto value) {
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field, value);
  };
  int number = sample_number + offset;
  while (is_in_enum(reader, number)) ++number;
  switch (field.cpp_type()) {
    case FieldType::CPPTYPE_INT32: return put(&Reflection::SetInt32, &Reflection::AddInt32, number);
    case FieldType::CPPTYPE_INT64: return put(&Reflection::SetInt64, &Reflection::AddInt64, number);
    case FieldType::CPPTYPE_UINT32:
      return put(&Reflection::SetUInt32, &Reflection::AddUInt32, number);
    case FieldType::CPPTYPE_UINT64:
      return put(&Reflection::SetUInt64, &Reflection::AddUInt64, number);
    case FieldType::CPPTYPE_FLOAT: return put(&Reflection::SetFloat, &Reflection::AddFloat, 1.5F);
    case FieldType::CPPTYPE_DOUBLE: return put(&Reflection::SetDouble, &Reflection::AddDouble, 1.5);
    case FieldType::CPPTYPE_BOOL:
      return put(&Reflection::SetBool, &Reflection::AddBool,
                 !is_in_enum(reader, 1) || is_in_enum(reader, 0) || !field.has_presence());
    case FieldType::CPPTYPE_ENUM:
      return put(&Reflection::SetEnumValue, &Reflection::AddEnumValue, enum_sample(field, reader));
    case FieldType::CPPTYPE_STRING: {
      // No message starts with this letter, which closes a group.
      const std::string text = offset == 0 ? "text" : "two";
      const Reflection& reflection = *message.GetReflection();
      return field.is_repeated() ? reflection.AddString(&message, &field, text)
                                 : reflection.SetString(&message, &field, text);
    }
    case FieldType::CPPTYPE_MESSAGE: return set_first_scalar(enter(message, field));
  }
}

int count_in(const gp::Message& message, const FieldType& field) {
  const Reflection& reflection = *message.GetReflection();
  if (field.is_repeated()) return reflection.FieldSize(message, &field);
  return reflection.HasField(message, &field) ? 1 : 0;
}

const gp::Message& message_at(const gp::Message& message, const FieldType& field, int index) {
  const Reflection& reflection = *message.GetReflection();
  return field.is_repeated() ? reflection.GetRepeatedMessage(message, &field, index)
                             : reflection.GetMessage(message, &field);
}

bool complete(gp::Message& message, int depth, Budget& budget) {
  const gp::Descriptor& type = *message.GetDescriptor();
  if (depth > max_depth || !budget.spend(100 + 2 * type.field_count())) return false;
  const Reflection& reflection = *message.GetReflection();
  for (const FieldType* field : fields_of(type)) {
    const bool holds_message = field->message_type() != nullptr;
    const bool is_needed = field->is_required() || (holds_message && type.options().map_entry());
    if (is_needed && count_in(message, *field) == 0) {
      holds_message ? void(enter(message, *field)) : add_sample(message, *field, nullptr, 0);
    }
    for (int i = 0; holds_message && i < count_in(message, *field); ++i) {
      gp::Message& inner = field->is_repeated()
                               ? *reflection.MutableRepeatedMessage(&message, field, i)
                               : enter(message, *field);
      if (!complete(inner, depth + 1, budget)) return false;
    }
  }
  return true;
}

Datum datum_at(const gp::Message& message, const FieldType& field, int index) {
  const Reflection& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return field.is_repeated() ? (reflection.*repeated)(message, &field, index)
                               : (reflection.*single)(message, &field);
  };
  const auto number = [](auto value, std::string_view name = {}) {
    const std::string digits = fmt::format("{}", value);
    return Datum{Datum::Kind::number, digits, name.empty() ? digits : excerpt(name)};
  };
  switch (field.cpp_type()) {
    case FieldType::CPPTYPE_INT32:
      return number(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
    case FieldType::CPPTYPE_INT64:
      return number(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
    case FieldType::CPPTYPE_UINT32:
      return number(get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
    case FieldType::CPPTYPE_UINT64:
      return number(get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64));
    case FieldType::CPPTYPE_FLOAT:
      return number(get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case FieldType::CPPTYPE_DOUBLE:
      return number(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case FieldType::CPPTYPE_BOOL:
      return get(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? number(1, "true")
                                                                     : number(0, "false");
    case FieldType::CPPTYPE_ENUM: {
      const int value = get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue);
      const gp::EnumValueDescriptor* constant = field.enum_type()->FindValueByNumber(value);
      return number(value, constant != nullptr ? std::string(constant->name()) : "");
    }
    case FieldType::CPPTYPE_STRING: {
      const std::string bytes = get(&Reflection::GetString, &Reflection::GetRepeatedString);
      const bool is_plain = std::ranges::all_of(bytes, [](char c) { return c >= ' ' && c <= '~'; });
      return {field.type() == FieldType::TYPE_BYTES ? Datum::Kind::bytes : Datum::Kind::text, bytes,
              is_plain ? json::to_text(excerpt(bytes)) : "the bytes " + excerpt(hex_of(bytes))};
    }
    case FieldType::CPPTYPE_MESSAGE: break;
  }
  const std::string name(field.message_type()->name());
  return {Datum::Kind::message, message_at(message, field, index).SerializePartialAsString(),
          field.is_map() ? "an entry" : "a message " + explain::backquoted(name)};
}

}  // namespace

std::vector<const FieldType*> fields_of(const gp::Descriptor& type) {
  std::vector<const FieldType*> fields(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) fields[i] = type.field(i);
  type.file()->pool()->FindAllExtensions(&type, &fields);
  return fields;
}

const FieldType* field_numbered(const gp::Descriptor& type, int number) {
  const FieldType* field = type.FindFieldByNumber(number);
  return field != nullptr ? field : type.file()->pool()->FindExtensionByNumber(&type, number);
}

void set_sample(gp::Message& message, const FieldType& field, const FieldType* reader) {
  add_sample(message, field, reader, 0);
  if (!field.is_repeated() || field.message_type() != nullptr) return;
  if (reader != nullptr && !reader->is_repeated()) add_sample(message, field, reader, 1);
}

const FieldType* first_scalar(const gp::Descriptor& type) {
  // Its JSON would need the type that it names.
  if (type.well_known_type() == gp::Descriptor::WELLKNOWNTYPE_ANY) return nullptr;
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->message_type() == nullptr) return type.field(i);
  }
  return nullptr;
}

void set_first_scalar(gp::Message& message) {
  const FieldType* field = first_scalar(*message.GetDescriptor());
  if (field != nullptr) add_sample(message, *field, nullptr, 0);
}

gp::Message& enter(gp::Message& message, const FieldType& field) {
  const Reflection& reflection = *message.GetReflection();
  return field.is_repeated() ? *reflection.AddMessage(&message, &field)
                             : *reflection.MutableMessage(&message, &field);
}

bool complete(gp::Message& message, Budget& budget) { return complete(message, 0, budget); }

const gp::Message* message_in(const gp::Message& message, const FieldType& field) {
  return count_in(message, field) == 0 ? nullptr : &message_at(message, field, 0);
}

bool Datum::survives_as(const Datum& read) const {
  const bool fits = kind == read.kind || (kind != Kind::number && read.kind == Kind::bytes) ||
                    (kind == Kind::bytes && read.kind == Kind::text);
  return fits && content == read.content;
}

std::vector<Datum> data_in(const gp::Message& message, const FieldType& field) {
  const int count = field.is_repeated() || field.has_presence() ? count_in(message, field) : 1;
  std::vector<Datum> data;
  data.reserve(count);
  for (int i = 0; i < count; ++i) data.push_back(datum_at(message, field, i));
  return data;
}

}  // namespace tenet::protobuf::advice
