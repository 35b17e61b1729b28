#include "serde/protobuf/json_output.h"

#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/time_util.h>

#include "base/text.h"
#include "json/writer.h"
#include "protobuf/base64.h"
#include "protobuf/library.h"
#include "serde/protobuf/codec.h"
#include "serde/protobuf/json_guard.h"
#include "serde/protobuf/json_size.h"

namespace tenet::serde::detail {
namespace {

using Field = gp::FieldDescriptor;

// One value of a field.
struct Slot {
  const gp::Message& message;
  const Field& field;
  int index = 0;  // If the field is repeated.

  // For all but messages. An enum gives its number.
  template <class Visit>
  auto visit(const Visit& visit) const {
    using Access = gp::Reflection;
    const Access& access = *message.GetReflection();
    const auto with = [&](auto one, auto among) {
      return visit(field.is_repeated() ? (access.*among)(message, &field, index)
                                       : (access.*one)(message, &field));
    };
    switch (field.cpp_type()) {
      case Field::CPPTYPE_INT32: return with(&Access::GetInt32, &Access::GetRepeatedInt32);
      case Field::CPPTYPE_INT64: return with(&Access::GetInt64, &Access::GetRepeatedInt64);
      case Field::CPPTYPE_UINT32: return with(&Access::GetUInt32, &Access::GetRepeatedUInt32);
      case Field::CPPTYPE_UINT64: return with(&Access::GetUInt64, &Access::GetRepeatedUInt64);
      case Field::CPPTYPE_DOUBLE: return with(&Access::GetDouble, &Access::GetRepeatedDouble);
      case Field::CPPTYPE_FLOAT: return with(&Access::GetFloat, &Access::GetRepeatedFloat);
      case Field::CPPTYPE_BOOL: return with(&Access::GetBool, &Access::GetRepeatedBool);
      case Field::CPPTYPE_ENUM: return with(&Access::GetEnumValue, &Access::GetRepeatedEnumValue);
      default: return with(&Access::GetString, &Access::GetRepeatedString);
    }
  }

  [[nodiscard]] std::string text() const {
    return visit([](const auto& value) { return fmt::format("{}", value); });
  }
  [[nodiscard]] const gp::Message& inner() const {
    const gp::Reflection& access = *message.GetReflection();
    return field.is_repeated() ? access.GetRepeatedMessage(message, &field, index)
                               : access.GetMessage(message, &field);
  }
};

// The numbers that a proto2 enum does not name, which the parser sets aside, by field number.
using Strays = std::multimap<int, int32_t>;

Strays strays_of(const gp::Message& message) {
  Strays strays;
  const gp::UnknownFieldSet& unknown = message.GetReflection()->GetUnknownFields(message);
  for (int i = 0; i < unknown.field_count(); ++i) {
    const gp::UnknownField& value = unknown.field(i);
    const Field* field = message.GetDescriptor()->FindFieldByNumber(value.number());
    if (field && field->enum_type() && value.type() == gp::UnknownField::TYPE_VARINT) {
      strays.emplace(value.number(), static_cast<int32_t>(value.varint()));
    }
  }
  return strays;
}

// A schema may give a well-known name to a type of its own, so this looks at the fields too.
bool has_two_fields(const gp::Descriptor& type, Field::CppType first, Field::CppType second) {
  const auto is = [&](int i, Field::CppType wanted) {
    return type.field(i)->cpp_type() == wanted && !type.field(i)->is_repeated();
  };
  return type.field_count() == 2 && is(0, first) && is(1, second);
}

template <class Time>
std::optional<std::string> time_text(const gp::Message& message, int64_t least, int64_t most) {
  const gp::Descriptor& type = *message.GetDescriptor();
  if (!has_two_fields(type, Field::CPPTYPE_INT64, Field::CPPTYPE_INT32)) return std::nullopt;
  Time time;
  time.set_seconds(message.GetReflection()->GetInt64(message, type.field(0)));
  time.set_nanos(message.GetReflection()->GetInt32(message, type.field(1)));
  const bool is_usual = time.seconds() >= least && time.seconds() <= most && time.nanos() >= 0 &&
                        time.nanos() < 1'000'000'000;
  return is_usual ? std::optional(gp::util::TimeUtil::ToString(time)) : std::nullopt;
}

// Empty unless it is a valid timestamp, or a valid duration that is not negative.
std::optional<std::string> time_text(const gp::Message& message) {
  using Bounds = gp::util::TimeUtil;
  switch (message.GetDescriptor()->well_known_type()) {
    case gp::Descriptor::WELLKNOWNTYPE_TIMESTAMP:
      return time_text<gp::Timestamp>(message, Bounds::kTimestampMinSeconds,
                                      Bounds::kTimestampMaxSeconds);
    case gp::Descriptor::WELLKNOWNTYPE_DURATION:
      return time_text<gp::Duration>(message, 0, Bounds::kDurationMaxSeconds);
    default: return std::nullopt;
  }
}

Failure no_json_form(std::string_view cause) {
  return fail(Code::invalid_data, "The record has no JSON form: {}", excerpt(cause, 400));
}

class Printer {
 public:
  Printer(const Types& types, FieldSpelling spelling, size_t record_bytes, std::string& text)
      : types_(types), spelling_(spelling), allowance_(record_bytes), text_(text) {}

  Status write_record(const gp::Descriptor& type, std::string_view bytes) {
    TENET_ASSIGN(const DynamicMessage message, parsed(type, bytes));
    return write_message(*message);
  }

 private:
  Result<DynamicMessage> parsed(const gp::Descriptor& type, std::string_view bytes) {
    TENET_TRY(allowance_.admit(type, bytes));
    DynamicMessage message = types_.make(type);
    TENET_TRY(parse_message(bytes, *message));
    return message;
  }

  Status write_message(const gp::Message& message) {
    if (++depth_ > JsonAllowance::deepest) return allowance_.exceeded();
    if (message.GetDescriptor()->well_known_type() != gp::Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
      TENET_TRY(write_well_known(message));
    } else {
      out_.begin_object();
      TENET_TRY(write_members(message));
      out_.end_object();
    }
    --depth_;
    return {};
  }

  // An unset message or member of a oneof is left out, and any other field shows its default.
  Status write_members(const gp::Message& message) {
    const gp::Descriptor& type = *message.GetDescriptor();
    const gp::Reflection& access = *message.GetReflection();
    const Strays strays = strays_of(message);
    for (int i = 0; i < type.field_count(); ++i) {
      const Field& field = *type.field(i);
      const bool may_be_absent =
          !field.is_repeated() && (field.message_type() || field.containing_oneof());
      if (may_be_absent && !access.HasField(message, &field) && !strays.contains(field.number())) {
        continue;
      }
      out_.key(spelling_ == FieldSpelling::proto ? field.name() : field.json_name());
      TENET_TRY(write_field(message, field, strays));
    }
    std::vector<const Field*> present;
    if (type.extension_range_count() > 0) access.ListFields(message, &present);
    for (const Field* field : present) {
      if (!field->is_extension()) continue;
      out_.key(fmt::format("[{}]", std::string_view(field->full_name())));
      TENET_TRY(write_field(message, *field, {}));
    }
    return {};
  }

  Status write_field(const gp::Message& message, const Field& field, const Strays& strays) {
    if (field.is_map()) return write_map(message, field);
    const auto [first, end] = strays.equal_range(field.number());
    if (!field.is_repeated()) {
      return first == end ? write_slot({message, field}) : write(field, std::prev(end)->second);
    }
    out_.begin_array();
    const int size = message.GetReflection()->FieldSize(message, &field);
    for (int i = 0; i < size; ++i) TENET_TRY(write_slot({message, field, i}));
    for (auto stray = first; stray != end; ++stray) out_.integer(stray->second);
    out_.end_array();
    return check_size();
  }

  // Of the entries with one key, the last counts.
  Status write_map(const gp::Message& message, const Field& field) {
    const gp::Descriptor& entry_type = *field.message_type();
    std::map<std::string, const gp::Message*> entries;
    const int size = message.GetReflection()->FieldSize(message, &field);
    for (int i = 0; i < size; ++i) {
      const gp::Message& entry = Slot{message, field, i}.inner();
      entries[Slot{entry, *entry_type.map_key()}.text()] = &entry;
    }
    out_.begin_object();
    for (const auto& [key, entry] : entries) {
      TENET_TRY(check_utf8(field, key));
      out_.key(key);
      TENET_TRY(write_field(*entry, *entry_type.map_value(), strays_of(*entry)));
    }
    out_.end_object();
    return check_size();
  }

  Status write_slot(const Slot& slot) {
    TENET_TRY(slot.field.message_type()
                  ? write_message(slot.inner())
                  : slot.visit([&](const auto& value) { return write(slot.field, value); }));
    return check_size();
  }

  [[nodiscard]] Status check_size() const {
    if (allowance_.allows_text(text_.size() - start_)) return {};
    return allowance_.exceeded();
  }

  // proto2's parser lets any bytes through.
  static Status check_utf8(const Field& field, std::string_view text) {
    if (is_valid_utf8(text)) return {};
    return no_json_form(fmt::format("{} is not UTF-8", std::string_view(field.full_name())));
  }

  Status write(const Field& field, const std::string& text) {
    const bool is_text = field.type() == Field::TYPE_STRING;
    if (is_text) TENET_TRY(check_utf8(field, text));
    is_text ? out_.string(text) : out_.string(protobuf::encode_base64(text));
    return {};
  }

  template <std::integral Integer>
  Status write(const Field& field, Integer number) {
    if constexpr (std::is_same_v<Integer, bool>) {
      out_.boolean(number);
    } else if constexpr (sizeof(Integer) == 8) {
      out_.string(std::to_string(number));
    } else if (field.enum_type() == nullptr) {
      out_.integer(number);
    } else if (is_free_form(field)) {
      out_.null();
    } else {
      const auto* symbol = field.enum_type()->FindValueByNumber(static_cast<int>(number));
      symbol ? out_.string(symbol->name()) : out_.integer(number);
    }
    return {};
  }

  // Not the shortest spelling, which can be an integer that libprotobuf refuses as inexact.
  template <std::floating_point Real>
  Status write(const Field& /*field*/, Real number) {
    if (!std::isfinite(number)) {
      out_.string(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
      return {};
    }
    using Precision = std::numeric_limits<Real>;
    std::array<char, 32> digits;
    const auto spell = [&](int count) {
      return std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, count)
          .ptr;
    };
    const char* end = spell(Precision::digits10);
    Real read_back = 0;
    std::from_chars(digits.data(), end, read_back);
    if (read_back != number) end = spell(Precision::max_digits10);
    out_.raw({digits.data(), end});
    return {};
  }

  Status write_well_known(const gp::Message& message) {
    const gp::Descriptor& type = *message.GetDescriptor();
    switch (type.well_known_type()) {
      case gp::Descriptor::WELLKNOWNTYPE_ANY: return write_any(message);
      case gp::Descriptor::WELLKNOWNTYPE_TIMESTAMP:
      case gp::Descriptor::WELLKNOWNTYPE_DURATION:
      case gp::Descriptor::WELLKNOWNTYPE_FIELDMASK: return write_as_string(message);
      default: break;
    }
    // The others stand for their only field, or for the one that is set.
    if (type.field_count() == 1) return write_field(message, *type.field(0), {});
    std::vector<const Field*> present;
    message.GetReflection()->ListFields(message, &present);
    if (!present.empty()) return write_field(message, *present.front(), {});
    out_.null();
    return {};
  }

  Status write_as_string(const gp::Message& message) {
    if (const auto time = time_text(message)) {
      out_.string(*time);
      return {};
    }
    std::string json;
    const auto status = gp::util::MessageToJsonString(message, &json);
    if (!status.ok()) return no_json_form(std::string(status.message()));
    out_.raw(json);
    return {};
  }

  Status write_any(const gp::Message& any) {
    const gp::Descriptor& type = *any.GetDescriptor();
    if (!has_two_fields(type, Field::CPPTYPE_STRING, Field::CPPTYPE_STRING)) {
      return no_json_form("its google.protobuf.Any is not the well-known type");
    }
    const std::string url = Slot{any, *type.field(0)}.text();
    std::string scratch;
    const std::string& bytes =
        any.GetReflection()->GetStringReference(any, type.field(1), &scratch);
    out_.begin_object();
    if (!url.empty() || !bytes.empty()) {
      TENET_TRY(check_utf8(*type.field(0), url));
      const auto* held = type.file()->pool()->FindMessageTypeByName(url.substr(url.rfind('/') + 1));
      if (held == nullptr && !bytes.empty()) {
        return no_json_form(fmt::format("the schema lacks the type of an Any, '{}'", url));
      }
      out_.key("@type").string(url);
      if (held != nullptr) TENET_TRY(write_packed(*held, bytes));
    }
    out_.end_object();
    return {};
  }

  Status write_packed(const gp::Descriptor& type, std::string_view bytes) {
    TENET_ASSIGN(const DynamicMessage message, parsed(type, bytes));
    if (type.well_known_type() == gp::Descriptor::WELLKNOWNTYPE_UNSPECIFIED)
      return write_members(*message);
    out_.key("value");
    return write_message(*message);
  }

  const Types& types_;
  FieldSpelling spelling_;
  JsonAllowance allowance_;
  std::string& text_;
  size_t start_ = text_.size();
  json::Writer out_{text_};
  int depth_ = 0;
};

}  // namespace

Status append_json(const Types& types, const gp::Descriptor& type, std::string_view bytes,
                   FieldSpelling spelling, std::string& out) {
  [[maybe_unused]] const protobuf::Silence silence;
  const size_t start = out.size();
  Status status = Printer(types, spelling, bytes.size(), out).write_record(type, bytes);
  if (!status) out.resize(start);
  return status;
}

}  // namespace tenet::serde::detail
