#include "protobuf/descriptor_reader.h"

#include <algorithm>
#include <unordered_map>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "protobuf/cursor.h"
#include "protobuf/library.h"
#include "protobuf/option_codec.h"
#include "protobuf/options.h"
#include "protobuf/printer.h"

namespace tenet::protobuf {
namespace {

using FieldProto = gp::FieldDescriptorProto;

Failure invalid(std::string_view cause) {
  return fail(Code::invalid_schema, "Invalid base64 FileDescriptorProto: {}", cause);
}

// Counts declarations in the raw bytes, since two bytes can stand for an empty message that takes
// hundreds once parsed. Damage is left for the parser to find.
class Census {
 public:
  explicit Census(const Limits& limits) : limits_(limits), records_(max_declarations(limits)) {}

  // `type` is null inside Confluent's options, of which libprotobuf knows nothing.
  Status count(std::string_view bytes, const gp::Descriptor* type, size_t depth) {
    TENET_TRY(count_type(type, depth));
    gp::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                   static_cast<int>(bytes.size()));
    while (const uint32_t tag = input.ReadTag()) {
      const int number = WireFormat::GetTagFieldNumber(tag);
      const gp::FieldDescriptor* field =
          type != nullptr ? type->FindFieldByNumber(number) : nullptr;
      if (!records_.spend(weight_of(type, field))) return text_too_long(limits_);
      uint32_t size = 0;
      if (WireFormat::GetTagWireType(tag) != WireFormat::WIRETYPE_LENGTH_DELIMITED) {
        if (!WireFormat::SkipField(&input, tag)) break;
        continue;
      }
      if (!input.ReadVarint32(&size)) break;
      const std::string_view content = bytes.substr(input.CurrentPosition(), size);
      if (!input.Skip(static_cast<int>(size))) break;
      const gp::Descriptor* inner = field != nullptr ? field->message_type() : nullptr;
      if (inner != nullptr || (type != nullptr && number == meta_option_number)) {
        TENET_TRY(count(content, inner, depth + 1));
      }
    }
    return {};
  }

 private:
  using WireFormat = gp::internal::WireFormatLite;

  // In declarations. An entry of Confluent's options takes a line or several.
  static size_t weight_of(const gp::Descriptor* type, const gp::FieldDescriptor* field) {
    if (field == nullptr) return type == nullptr ? 4 : 1;
    return field->is_repeated() && !field->is_packable() ? 1 : 0;
  }

  Status count_type(const gp::Descriptor* type, size_t depth) {
    const bool is_message = type == gp::DescriptorProto::descriptor();
    if (is_message && depth > limits_.message_depth) {
      return over_limit("nested messages", limits_.message_depth, "max-message-depth");
    }
    const bool is_named = is_message || type == gp::EnumDescriptorProto::descriptor() ||
                          type == gp::ServiceDescriptorProto::descriptor();
    if (!is_named || ++types_ <= limits_.named_types) return {};
    return over_limit("messages and enums", limits_.named_types, "max-named-types");
  }

  const Limits& limits_;
  Budget records_;
  size_t types_ = 0;
};

Ranges single(int64_t first, int64_t last) {
  return {{Range{first, first == last ? std::nullopt : std::optional(last)}}};
}

// A map's entry becomes a message of the text, but protoc names that of a field `_1` "1Entry".
bool is_unspellable_entry(const gp::DescriptorProto& proto) {
  return proto.options().map_entry() && proto.field_size() == 2 &&
         proto.name().find_first_of("0123456789") == 0;
}

class Converter {
 public:
  // Confluent quirk: the descriptor of an editions file is read as proto2.
  explicit Converter(const gp::FileDescriptorProto& proto) : proto3_(proto.syntax() == "proto3") {}

  Result<File> convert(const gp::FileDescriptorProto& proto) {
    File file;
    if (proto3_) file.syntax = Syntax::proto3;
    if (proto.syntax() == "proto2") file.syntax = Syntax::proto2;
    if (!proto.package().empty()) file.package = word(proto.package());
    add_imports(proto, file);
    file.options = options_of(proto, OptionSite::file);
    add_members(proto, proto.message_type(), file);
    for (const auto& service : proto.service()) {
      Service& added = file.services.emplace_back(
          Service{word(service.name()), options_of(service, OptionSite::service)});
      for (const auto& rpc : service.method()) {
        added.rpcs.push_back({word(rpc.name()),
                              {word(rpc.input_type())},
                              {word(rpc.output_type())},
                              rpc.client_streaming(),
                              rpc.server_streaming(),
                              options_of(rpc, OptionSite::rpc)});
      }
    }
    TENET_TRY(status_);
    return file;
  }

 private:
  void refuse(std::string_view cause) {
    if (status_) status_ = invalid(cause);
  }

  // A name goes into the text as it is, so it must not be able to spell anything else.
  std::string word(const std::string& name) {
    if (!is_word(name)) refuse("a name is empty or holds a character that names may not have");
    return name;
  }

  template <class Proto>
  Options options_of(const Proto& proto, OptionSite site) {
    if (!proto.has_options()) return {};
    auto options = decode_options(site, proto.options().SerializePartialAsString());
    if (options) return std::move(*options);
    refuse("an option's value is damaged");
    return {};
  }

  static void add_imports(const gp::FileDescriptorProto& proto, File& file) {
    std::unordered_map<int, bool> is_public;
    for (const int i : proto.weak_dependency()) is_public[i] = false;
    for (const int i : proto.public_dependency()) is_public[i] = true;
    for (int i = 0; i < proto.dependency_size(); ++i) {
      const auto marked = is_public.find(i);
      if (marked == is_public.end()) {
        file.imports.push_back(proto.dependency(i));
      } else if (marked->second) {
        file.public_imports.push_back(proto.dependency(i));
      }
    }
  }

  template <class Proto>
  void add_members(const Proto& proto, const gp::RepeatedPtrField<gp::DescriptorProto>& messages,
                   Scope& scope) {
    for (const auto& message : messages) {
      if (!is_unspellable_entry(message)) scope.messages.push_back(to_message(message));
    }
    for (const auto& type : proto.enum_type()) scope.enums.push_back(to_enum(type));
    std::unordered_map<std::string_view, size_t> blocks;
    for (const FieldProto& field : proto.extension()) {
      const auto [block, is_new] = blocks.emplace(field.extendee(), scope.extends.size());
      if (is_new) scope.extends.push_back({{word(field.extendee())}});
      scope.extends[block->second].fields.push_back(to_field(field));
    }
  }

  // A message's range ends before `end`, and an enum's at it.
  template <class Proto>
  static std::vector<Ranges> reserved_of(const Proto& proto, int64_t past_last) {
    std::vector<Ranges> reserved;
    for (const auto& range : proto.reserved_range()) {
      reserved.push_back(single(range.start(), range.end() - past_last));
    }
    for (const auto& name : proto.reserved_name()) reserved.push_back({{Range{.name = name}}});
    return reserved;
  }

  Enum to_enum(const gp::EnumDescriptorProto& proto) {
    Enum type{word(proto.name()), reserved_of(proto, 0),
              options_of(proto, OptionSite::enumeration)};
    for (const auto& value : proto.value()) {
      type.constants.push_back(
          {word(value.name()), value.number(), options_of(value, OptionSite::constant)});
    }
    return type;
  }

  Message to_message(const gp::DescriptorProto& proto) {
    Message message;
    message.name = word(proto.name());
    message.options = options_of(proto, OptionSite::message);
    message.reserved = reserved_of(proto, 1);
    for (const auto& range : proto.extension_range()) {
      message.extensions.push_back(single(range.start(), int64_t{range.end()} - 1));
      message.extensions.back().options = options_of(range, OptionSite::range);
    }
    for (const auto& oneof : proto.oneof_decl()) {
      message.oneofs.push_back({word(oneof.name()), options_of(oneof, OptionSite::oneof)});
    }
    std::unordered_map<std::string_view, const gp::DescriptorProto*> entries;
    for (const auto& nested : proto.nested_type()) {
      if (is_unspellable_entry(nested)) entries[nested.name()] = &nested;
    }
    for (const FieldProto& field : proto.field()) {
      const std::string_view type = field.type_name();
      if (const auto entry = entries.find(type.substr(type.rfind('.') + 1));
          entry != entries.end()) {
        // Each serves one field, so that the text cannot outgrow the descriptor.
        message.fields.push_back(to_map(field, *entries.extract(entry).mapped()));
      } else if (!field.has_oneof_index() || field.proto3_optional()) {
        message.fields.push_back(to_field(field));
      } else if (field.oneof_index() < 0 || field.oneof_index() >= proto.oneof_decl_size()) {
        refuse("a field belongs to a oneof that does not exist");
      } else {
        message.oneofs[field.oneof_index()].fields.emplace_back(to_field(field)).label =
            Label::none;
      }
    }
    std::erase_if(message.oneofs, [](const Oneof& oneof) { return oneof.fields.empty(); });
    add_members(proto, proto.nested_type(), message);
    return message;
  }

  [[nodiscard]] Label label_of(const FieldProto& proto) const {
    if (proto.proto3_optional()) return Label::optional;
    if (proto.label() == FieldProto::LABEL_REPEATED) return Label::repeated;
    if (proto3_) return Label::none;
    return proto.label() == FieldProto::LABEL_REQUIRED ? Label::required : Label::optional;
  }

  // Confluent quirk: a group becomes an ordinary message field.
  Field to_field(const FieldProto& proto) {
    Field field{.label = label_of(proto),
                .name = word(proto.name()),
                .number = proto.number(),
                .options = options_of(proto, OptionSite::field)};
    const Scalar* scalar = find_scalar(proto.type());
    field.type.text = proto.has_type_name() || scalar == nullptr ? word(proto.type_name())
                                                                 : std::string(scalar->name);
    if (proto.has_default_value() && !proto3_) {
      Option& option = field.options.emplace_back(
          Option{{"default"}, {Value::Kind::string, proto.default_value()}});
      if (field.type.text == "bytes") option.as_bytes = unescape(proto.default_value());
    }
    if (proto.has_json_name()) {
      field.options.push_back({{"json_name"}, {Value::Kind::string, proto.json_name()}});
    }
    settle_special_options(field);
    return field;
  }

  Field to_map(const FieldProto& proto, const gp::DescriptorProto& entry) {
    Field field = to_field(proto);
    field.label = Label::none;
    field.map_key = to_field(entry.field(0)).type.text;
    field.type = to_field(entry.field(1)).type;
    return field;
  }

  std::string unescape(const std::string& escaped) {
    const std::string literal = '"' + escaped + '"';
    Cursor cursor(literal);
    Result<Literal> read = cursor.string();
    if (read && cursor.at_end()) return std::move(read->bytes);
    refuse("the default of a bytes field is not escaped");
    return {};
  }

  bool proto3_;
  Status status_;
};

}  // namespace

Result<File> read_descriptor(std::string_view bytes, const Limits& limits) {
  TENET_TRY(Census(limits).count(bytes, gp::FileDescriptorProto::descriptor(), 0));
  [[maybe_unused]] const Silence silence;
  gp::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                 static_cast<int>(bytes.size()));
  // Below the deepest message lie an enum, its constant, that one's options and their values.
  input.SetRecursionLimit(static_cast<int>(limits.message_depth) + 8);
  gp::FileDescriptorProto proto;
  if (!proto.ParsePartialFromCodedStream(&input) || !input.ConsumedEntireMessage()) {
    return invalid("the bytes are damaged, or this is no descriptor");
  }
  return Converter(proto).convert(proto);
}

}  // namespace tenet::protobuf
