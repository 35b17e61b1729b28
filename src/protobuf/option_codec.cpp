#include "protobuf/option_codec.h"

#include <algorithm>

#include <google/protobuf/unknown_field_set.h>

#include "base/failure.h"
#include "base/text.h"
#include "protobuf/library.h"
#include "protobuf/options.h"

namespace tenet::protobuf {
namespace {

using Kind = Value::Kind;

enum class Form {
  flag,
  number,
  choice,
  text,
  nonempty_text,  // Absent when empty, as in proto3.
  message,
  nonempty_message,
  map_entry,
};
using enum Form;

struct Choice {
  std::string_view name;
  int32_t number;
};

// One field of an options message. A table lists them in the order Confluent prints them.
struct Spec {
  std::string_view name;
  int number;
  Form form;
  std::span<const Choice> choices = {};
  const Spec* first_member = nullptr;
  size_t member_count = 0;
  bool repeated = false;

  [[nodiscard]] std::span<const Spec> members() const { return {first_member, member_count}; }
};

constexpr Spec nested(std::string_view name, int id, std::span<const Spec> members,
                      Form form = message) {
  return {name, id, form, {}, members.data(), members.size()};
}

constexpr Spec list_of(Spec spec) {
  spec.repeated = true;
  return spec;
}

// clang-format off
constexpr Choice optimize_modes[]{{"SPEED", 1}, {"CODE_SIZE", 2}, {"LITE_RUNTIME", 3}};
constexpr Choice c_types[]{{"STRING", 0}, {"CORD", 1}, {"STRING_PIECE", 2}};
constexpr Choice js_types[]{{"JS_NORMAL", 0}, {"JS_STRING", 1}, {"JS_NUMBER", 2}};
constexpr Choice retentions[]{
    {"RETENTION_UNKNOWN", 0}, {"RETENTION_RUNTIME", 1}, {"RETENTION_SOURCE", 2}};
constexpr Choice targets[]{
    {"TARGET_TYPE_UNKNOWN", 0}, {"TARGET_TYPE_FILE", 1}, {"TARGET_TYPE_EXTENSION_RANGE", 2},
    {"TARGET_TYPE_MESSAGE", 3}, {"TARGET_TYPE_FIELD", 4}, {"TARGET_TYPE_ONEOF", 5},
    {"TARGET_TYPE_ENUM", 6}, {"TARGET_TYPE_ENUM_ENTRY", 7}, {"TARGET_TYPE_SERVICE", 8},
    {"TARGET_TYPE_METHOD", 9}};
constexpr Choice idempotencies[]{
    {"IDEMPOTENCY_UNKNOWN", 0}, {"NO_SIDE_EFFECTS", 1}, {"IDEMPOTENT", 2}};
constexpr Choice verifications[]{{"DECLARATION", 0}, {"UNVERIFIED", 1}};
constexpr Choice editions[]{
    {"EDITION_UNKNOWN", 0}, {"EDITION_LEGACY", 900}, {"EDITION_PROTO2", 998},
    {"EDITION_PROTO3", 999}, {"EDITION_2023", 1000}, {"EDITION_2024", 1001},
    {"EDITION_MAX", 0x7FFFFFFF}};
constexpr Choice presences[]{
    {"FIELD_PRESENCE_UNKNOWN", 0}, {"EXPLICIT", 1}, {"IMPLICIT", 2}, {"LEGACY_REQUIRED", 3}};
constexpr Choice enum_types[]{{"ENUM_TYPE_UNKNOWN", 0}, {"OPEN", 1}, {"CLOSED", 2}};
constexpr Choice packings[]{{"REPEATED_FIELD_ENCODING_UNKNOWN", 0}, {"PACKED", 1}, {"EXPANDED", 2}};
constexpr Choice validations[]{{"UTF8_VALIDATION_UNKNOWN", 0}, {"VERIFY", 2}, {"NONE", 3}};
constexpr Choice framings[]{
    {"MESSAGE_ENCODING_UNKNOWN", 0}, {"LENGTH_PREFIXED", 1}, {"DELIMITED", 2}};
constexpr Choice json_formats[]{
    {"JSON_FORMAT_UNKNOWN", 0}, {"ALLOW", 1}, {"LEGACY_BEST_EFFORT", 2}};

constexpr Spec features[]{
    {"field_presence", 1, choice, presences}, {"enum_type", 2, choice, enum_types},
    {"repeated_field_encoding", 3, choice, packings}, {"utf8_validation", 4, choice, validations},
    {"message_encoding", 5, choice, framings}, {"json_format", 6, choice, json_formats}};
constexpr Spec support[]{
    {"edition_introduced", 1, choice, editions}, {"edition_deprecated", 2, choice, editions},
    {"deprecation_warning", 3, text}, {"edition_removed", 4, choice, editions}};
constexpr Spec edition_default[]{{"edition", 3, choice, editions}, {"value", 2, text}};
constexpr Spec extension_declaration[]{
    {"number", 1, number}, {"full_name", 2, text}, {"type", 3, text}, {"reserved", 5, flag},
    {"repeated", 6, flag}};
constexpr Spec parameter[]{{"key", 1, text}, {"value", 2, text}};
constexpr Spec rule[]{
    {"name", 1, nonempty_text}, {"doc", 2, nonempty_text}, {"expr", 3, nonempty_text},
    {"sql", 4, nonempty_text}};
constexpr Spec meta_members[]{
    {"doc", 1, nonempty_text}, list_of(nested("params", 2, parameter, map_entry)),
    list_of({"tags", 3, text}), list_of(nested("rules", 4, rule, nonempty_message))};

constexpr Spec meta(std::string_view name) {
  return nested(name, meta_option_number, meta_members, nonempty_message);
}

constexpr Spec file_options[]{
    {"java_package", 1, text}, {"java_outer_classname", 8, text}, {"java_multiple_files", 10, flag},
    {"java_generate_equals_and_hash", 20, flag}, {"java_string_check_utf8", 27, flag},
    {"optimize_for", 9, choice, optimize_modes}, {"go_package", 11, text},
    {"cc_generic_services", 16, flag}, {"java_generic_services", 17, flag},
    {"py_generic_services", 18, flag}, {"deprecated", 23, flag}, {"cc_enable_arenas", 31, flag},
    {"objc_class_prefix", 36, text}, {"csharp_namespace", 37, text}, {"swift_prefix", 39, text},
    {"php_class_prefix", 40, text}, {"php_namespace", 41, text},
    {"php_metadata_namespace", 44, text}, {"ruby_package", 45, text},
    nested("features", 50, features), meta("confluent.file_meta")};
constexpr Spec message_options[]{
    {"no_standard_descriptor_accessor", 2, flag}, {"deprecated", 3, flag}, {"map_entry", 7, flag},
    nested("features", 12, features), meta("confluent.message_meta")};
constexpr Spec field_options[]{
    {"ctype", 1, choice, c_types}, {"packed", 2, flag}, {"jstype", 6, choice, js_types},
    {"deprecated", 3, flag}, {"debug_redact", 16, flag}, {"retention", 17, choice, retentions},
    list_of({"targets", 19, choice, targets}),
    list_of(nested("edition_defaults", 20, edition_default)), nested("features", 21, features),
    nested("feature_support", 22, support), meta("confluent.field_meta")};
constexpr Spec oneof_options[]{nested("features", 1, features)};
constexpr Spec range_options[]{
    list_of(nested("declaration", 2, extension_declaration)), nested("features", 50, features),
    {"verification", 3, choice, verifications}};
constexpr Spec enum_options[]{
    {"allow_alias", 2, flag}, {"deprecated", 3, flag}, nested("features", 7, features),
    meta("confluent.enum_meta")};
constexpr Spec constant_options[]{
    {"deprecated", 1, flag}, {"debug_redact", 3, flag}, nested("features", 2, features),
    nested("feature_support", 4, support), meta("confluent.enum_value_meta")};
constexpr Spec service_options[]{{"deprecated", 33, flag}, nested("features", 34, features)};
constexpr Spec rpc_options[]{
    {"deprecated", 33, flag}, {"idempotency_level", 34, choice, idempotencies},
    nested("features", 35, features)};

// In the order of OptionSite.
constexpr std::span<const Spec> tables[]{
    file_options, message_options, field_options, oneof_options, range_options, enum_options,
    constant_options, service_options, rpc_options};
// clang-format on

// Confluent quirk: for these two keys the value is printed first.
void complete_parameter(Value& entry) {
  const auto part = [&](const char* name) {
    const Value* given = entry.find(name);
    return given != nullptr ? *given : Value{.kind = Kind::string, .key = name};
  };
  entry.items = {part("key"), part("value")};
  const std::string& key = entry.items[0].text;
  if (key == "precision" || key == "scale") std::swap(entry.items[0], entry.items[1]);
}

class Decoder {
 public:
  // A map with an item for each member that is present.
  Value read_message(std::span<const Spec> members, const std::string& bytes) {
    Value map{Kind::map};
    gp::UnknownFieldSet fields;
    if (!fields.ParseFromString(bytes)) damaged = true;
    for (const Spec& member : members) {
      std::vector<Value> values = read_all(member, fields);
      if (values.empty()) continue;
      map.items.push_back(member.repeated ? Value{Kind::list, "", std::move(values)}
                                          : std::move(values.back()));
      map.items.back().key = member.name;
    }
    return map;
  }

  bool damaged = false;

 private:
  std::vector<Value> read_all(const Spec& spec, const gp::UnknownFieldSet& fields) {
    std::vector<Value> values;
    std::optional<std::string> pieces;  // A single message may be written in several.
    const auto keep = [&](std::optional<Value> value) {
      if (value) values.push_back(std::move(*value));
    };
    for (int i = 0; i < fields.field_count(); ++i) {
      const gp::UnknownField& field = fields.field(i);
      if (field.number() != spec.number) continue;
      if (field.type() == gp::UnknownField::TYPE_VARINT) keep(from_varint(spec, field.varint()));
      if (field.type() != gp::UnknownField::TYPE_LENGTH_DELIMITED) continue;
      if (spec.repeated || spec.member_count == 0) {
        keep(from_bytes(spec, std::string(field.length_delimited())));
      } else {
        (pieces ? *pieces : pieces.emplace()) += field.length_delimited();
      }
    }
    if (pieces) keep(from_bytes(spec, *pieces));
    return values;
  }

  static std::optional<Value> from_varint(const Spec& spec, uint64_t varint) {
    if (spec.form == flag) return Value{Kind::word, varint != 0 ? "true" : "false"};
    const auto value = static_cast<int32_t>(varint);
    if (spec.form == number) return Value{Kind::number, std::to_string(value)};
    const auto found = std::ranges::find(spec.choices, value, &Choice::number);
    if (found == spec.choices.end()) return std::nullopt;
    return Value{Kind::word, std::string(found->name)};
  }

  std::optional<Value> from_bytes(const Spec& spec, const std::string& bytes) {
    if (spec.form == text || (spec.form == nonempty_text && !bytes.empty())) {
      return Value{Kind::string, bytes};
    }
    if (spec.member_count == 0) return std::nullopt;
    Value map = read_message(spec.members(), bytes);
    if (spec.form == map_entry) complete_parameter(map);
    if (spec.form == nonempty_message && map.items.empty()) return std::nullopt;
    return map;
  }
};

void write_value(const Spec& spec, const Value& value, gp::UnknownFieldSet& out) {
  if (spec.form == flag) {
    out.AddVarint(spec.number, equals_ignoring_case(value.text, "true") ? 1 : 0);
  } else if (spec.form == number) {
    if (const auto parsed = parse_integer<int32_t>(value.text)) out.AddVarint(spec.number, *parsed);
  } else if (spec.form == choice) {
    const auto found = std::ranges::find(spec.choices, value.text, &Choice::name);
    if (found != spec.choices.end()) out.AddVarint(spec.number, found->number);
  } else if (spec.member_count == 0) {
    if (spec.form == text || !value.text.empty()) out.AddLengthDelimited(spec.number, value.text);
  } else if (value.kind == Kind::map) {
    gp::UnknownFieldSet fields;
    for (const Spec& member : spec.members()) {
      const Value* given = value.find(member.name);
      if (given == nullptr) continue;
      for (const Value& item : items_of(*given)) write_value(member, item, fields);
    }
    std::string bytes;
    if (fields.SerializeToString(&bytes)) out.AddLengthDelimited(spec.number, bytes);
  }
}

}  // namespace

std::optional<Options> decode_options(OptionSite site, const std::string& bytes) {
  Decoder decoder;
  Options options;
  const Value all = decoder.read_message(tables[static_cast<int>(site)], bytes);
  for (const Value& setting : all.items) {
    for (const Value& value : items_of(setting)) {
      options.push_back({{setting.key, setting.key.starts_with("confluent.")}, value});
    }
  }
  if (decoder.damaged) return std::nullopt;
  return options;
}

std::string encode_options(OptionSite site, const Options& options, Syntax syntax) {
  // `features.x = y` is one word to the reader.
  Options settings = options;
  for (Option& option : settings) {
    constexpr std::string_view prefix = "features.";
    if (option.name.custom || !option.name.text.starts_with(prefix)) continue;
    option.path.insert(option.path.begin(), {option.name.text.substr(prefix.size())});
    option.name.text = "features";
  }
  gp::UnknownFieldSet fields;
  for (const Spec& spec : tables[static_cast<int>(site)]) {
    if (spec.name == "features" && syntax != Syntax::edition_2023) continue;
    if (spec.repeated) {
      for (const Option& option : settings) {
        if (is_named(option, spec.name)) write_value(spec, option.value, fields);
      }
    } else if (const auto option = merged_option(settings, spec.name)) {
      write_value(spec, option->value, fields);
    }
  }
  std::string bytes;
  TENET_ASSERT(fields.SerializeToString(&bytes));
  return bytes;
}

}  // namespace tenet::protobuf
