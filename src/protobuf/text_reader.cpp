#include "protobuf/text_reader.h"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "base/text.h"
#include "protobuf/cursor.h"
#include "protobuf/library.h"
#include "protobuf/options.h"
#include "protobuf/outline.h"

namespace tenet::protobuf {
namespace {

using FieldProto = gp::FieldDescriptorProto;
using Collector = gp::DescriptorPool::ErrorCollector;

struct FirstError : gp::io::ErrorCollector {
  void TENET_PROTOBUF_ON_ERROR(int /*line*/, int column, LibraryText message) override {
    if (!cause.empty()) return;
    cause = message;
    offset = std::max(column, 0);
  }

  std::string cause;
  size_t offset = 0;
};

// Confluent quirk: an import is a file path, so "./a//b" and "a\b" both become "a/b".
std::string tidy_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::string tidy = path.starts_with('/') ? "/" : "";
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    if (!tidy.empty() && tidy != "/") tidy += '/';
    tidy += part;
  }
  return tidy.empty() ? "." : tidy;
}

// Joins the parsed outline and what was lifted from it into a syntax tree.
class Assembler {
 public:
  Assembler(std::string_view source, Outline& outline,
            const gp::compiler::SourceLocationTable& locations)
      : source_(source), outline_(outline), locations_(locations) {}

  Result<File> assemble(const gp::FileDescriptorProto& proto) {
    File file;
    file.syntax = outline_.syntax;
    file.package = source_name(proto.package());
    add_imports(proto, file);
    file.options = options_of(proto);
    Siblings siblings = add_types(proto.message_type(), proto.enum_type(), file);
    add_extends(proto.extension(), siblings);
    for (const auto& service : proto.service()) file.services.push_back(to_service(service));

    // Confluent quirk: only at the top level is a repeated name refused.
    std::unordered_set<std::string_view> names;
    refuse_repeats(proto.message_type(), names);
    refuse_repeats(proto.enum_type(), names);
    names.clear();
    refuse_repeats(proto.service(), names);
    TENET_TRY(status_);
    return file;
  }

 private:
  // The messages that the parser made for the maps and groups of one scope.
  struct Siblings {
    Scope& scope;
    std::vector<const gp::DescriptorProto*> map_entries;
    size_t next_entry = 0;
    std::unordered_map<std::string_view, size_t> unclaimed;  // Filled at the first group.
  };

  uint32_t offset_of(const gp::Message& proto, Collector::ErrorLocation place) const {
    int line = 0;
    int column = 0;
    return locations_.Find(&proto, place, &line, &column) ? outline_.source_offset(column) : 0;
  }

  void refuse(const gp::Message& proto, Collector::ErrorLocation place, std::string_view cause) {
    if (status_) status_ = error_at(source_, offset_of(proto, place), cause);
  }

  template <class Protos>
  void refuse_repeats(const Protos& protos, std::unordered_set<std::string_view>& names) {
    for (const auto& proto : protos) {
      if (names.insert(proto.name()).second) continue;
      refuse(proto, Collector::NAME,
             fmt::format("\"{}\" is already defined.", excerpt(source_name(proto.name()))));
    }
  }

  template <class Proto>
  Options options_of(const Proto& proto, std::vector<Ranges>* reserved = nullptr,
                     std::vector<Ranges>* extensions = nullptr) {
    Options options;
    for (const auto& stand_in : proto.options().uninterpreted_option()) {
      for (size_t index = stand_in.positive_int_value(); index != 0;) {
        Lifted& lifted = outline_.lifted[index];
        if (lifted.kind == Lifted::Kind::options) {
          std::ranges::move(lifted.content.options, std::back_inserter(options));
        } else if (auto* list = lifted.kind == Lifted::Kind::reserved ? reserved : extensions) {
          list->push_back(std::move(lifted.content));
        }
        index = lifted.next;
      }
    }
    return options;
  }

  // The plain members that a field or constant stands for; none if it is a real one.
  template <class Proto>
  std::span<const PlainMember> run_of(const Proto& proto) const {
    if (proto.name() != Outline::run_marker) return {};
    return outline_.runs.at(proto.number());
  }

  template <class Protos>
  size_t count_members(const Protos& protos) const {
    size_t count = 0;
    for (const auto& proto : protos) count += std::max<size_t>(run_of(proto).size(), 1);
    return count;
  }

  // Confluent quirk: a weak import is dropped.
  void add_imports(const gp::FileDescriptorProto& proto, File& file) {
    std::vector<std::vector<std::string>*> lists(proto.dependency_size(), &file.imports);
    for (const int i : proto.public_dependency()) lists[i] = &file.public_imports;
    for (const int i : proto.weak_dependency()) lists[i] = nullptr;
    for (int i = 0; i < proto.dependency_size(); ++i) {
      const size_t index = parse_integer<size_t>(proto.dependency(i)).value_or(0);
      if (lists[i] != nullptr) lists[i]->push_back(tidy_path(outline_.lifted[index].path));
    }
  }

  Siblings add_types(const gp::RepeatedPtrField<gp::DescriptorProto>& messages,
                     const gp::RepeatedPtrField<gp::EnumDescriptorProto>& enums, Scope& scope) {
    Siblings siblings{scope};
    for (const auto& message : messages) {
      if (message.options().map_entry()) {
        siblings.map_entries.push_back(&message);
      } else {
        scope.messages.push_back(to_message(message));
      }
    }
    for (const auto& proto : enums) {
      Enum& type = scope.enums.emplace_back(Enum{source_name(proto.name())});
      type.options = options_of(proto, &type.reserved);
      type.constants.reserve(count_members(proto.value()));
      for (const auto& value : proto.value()) {
        const auto run = run_of(value);
        for (const PlainMember& plain : run) {
          type.constants.push_back({std::string(plain.name), plain.number, take_options(plain)});
        }
        if (!run.empty()) continue;
        type.constants.push_back({source_name(value.name()), value.number(), options_of(value)});
      }
    }
    return siblings;
  }

  Message to_message(const gp::DescriptorProto& proto) {
    Message message;
    message.name = source_name(proto.name());
    message.options = options_of(proto, &message.reserved, &message.extensions);
    Siblings siblings = add_types(proto.nested_type(), proto.enum_type(), message);
    for (const auto& oneof : proto.oneof_decl()) {
      message.oneofs.push_back({source_name(oneof.name()), options_of(oneof)});
    }
    if (message.oneofs.empty()) message.fields.reserve(count_members(proto.field()));
    for (const auto& field : proto.field()) {
      auto& fields =
          field.has_oneof_index() ? message.oneofs[field.oneof_index()].fields : message.fields;
      const auto run = run_of(field);
      for (const PlainMember& plain : run) set_field(plain, fields.emplace_back());
      if (run.empty()) fields.push_back(to_field(field, siblings));
    }
    add_extends(proto.extension(), siblings);
    return message;
  }

  void add_extends(const gp::RepeatedPtrField<FieldProto>& fields, Siblings& siblings) {
    std::vector<Extend>& extends = siblings.scope.extends;
    for (const FieldProto& field : fields) {
      if (field.name() == Outline::extend_marker) {
        extends.push_back({{source_name(field.extendee()), offset_of(field, Collector::EXTENDEE)}});
      } else if (!extends.empty()) {
        extends.back().fields.push_back(to_field(field, siblings));
      }
    }
  }

  static std::string type_of(const FieldProto& proto) {
    if (proto.has_type_name()) return source_name(proto.type_name());
    const Scalar* scalar = find_scalar(proto.type());
    return std::string(scalar != nullptr ? scalar->name : "group");
  }

  [[nodiscard]] Label label_of(const FieldProto& proto) const {
    if (proto.label() == FieldProto::LABEL_REPEATED) return Label::repeated;
    if (proto.has_oneof_index() || outline_.syntax == Syntax::edition_2023) return Label::none;
    const bool required = proto.label() == FieldProto::LABEL_REQUIRED;
    // The outline spells proto3's `optional` as `required`.
    if (outline_.syntax == Syntax::proto3) return required ? Label::optional : Label::none;
    return required ? Label::required : Label::optional;
  }

  Options take_options(const PlainMember& plain) {
    return std::move(outline_.lifted[plain.options].content.options);
  }

  void set_field(const PlainMember& plain, Field& field) {
    field.label = plain.label;
    field.type.text = plain.type;
    field.type.offset = static_cast<uint32_t>(plain.type_start - source_.data());
    field.map_key = plain.map_key;
    field.name = plain.name;
    field.number = plain.number;
    field.options = take_options(plain);
    settle_special_options(field);
  }

  Field to_field(const FieldProto& proto, Siblings& siblings) {
    Field field{.label = label_of(proto),
                .type = {type_of(proto), offset_of(proto, Collector::TYPE)},
                .name = source_name(proto.name()),
                .number = proto.number(),
                .options = options_of(proto)};
    if (std::string_view(proto.name()).starts_with(Outline::map_marker)) {
      make_map(proto, field, siblings);
    }
    if (proto.type() == FieldProto::TYPE_GROUP) make_group(proto, field, siblings);
    if (field.name.empty() || (field.name[0] >= '0' && field.name[0] <= '9')) {
      refuse(proto, Collector::NAME, "Expected field name.");
    }
    settle_special_options(field);
    return field;
  }

  void make_map(const FieldProto& proto, Field& field, Siblings& siblings) {
    TENET_ASSERT(siblings.next_entry < siblings.map_entries.size());
    const gp::DescriptorProto& entry = *siblings.map_entries[siblings.next_entry++];
    field.label = Label::none;
    field.map_key = type_of(entry.field(0));
    field.type.text = type_of(entry.field(1));
    if (!is_map_key(field.map_key)) {
      refuse(proto, Collector::TYPE, "A map's key must be an integer, a bool or a string.");
    }
  }

  void make_group(const FieldProto& proto, Field& field, Siblings& siblings) {
    std::vector<Message>& messages = siblings.scope.messages;
    if (siblings.unclaimed.empty()) {
      for (size_t i = 0; i < messages.size(); ++i) {
        if (!siblings.unclaimed.emplace(messages[i].name, i).second) {
          refuse(proto, Collector::NAME, "Two messages or groups here have the same name.");
        }
      }
    }
    const auto body = siblings.unclaimed.find(field.type.text);
    if (body == siblings.unclaimed.end())
      return refuse(proto, Collector::NAME, "Expected a group.");
    field.group = body->second;
    messages[body->second].implied = true;
  }

  Service to_service(const gp::ServiceDescriptorProto& proto) {
    Service service{source_name(proto.name()), options_of(proto)};
    for (const auto& rpc : proto.method()) {
      service.rpcs.push_back(
          {source_name(rpc.name()),
           {source_name(rpc.input_type()), offset_of(rpc, Collector::INPUT_TYPE)},
           {source_name(rpc.output_type()), offset_of(rpc, Collector::OUTPUT_TYPE)},
           rpc.client_streaming(),
           rpc.server_streaming(),
           options_of(rpc)});
    }
    return service;
  }

  std::string_view source_;
  Outline& outline_;
  const gp::compiler::SourceLocationTable& locations_;
  Status status_;
};

}  // namespace

Result<File> read_text(std::string_view text, const Limits& limits, Offsets offsets) {
  TENET_ASSIGN(Outline outline, make_outline(text, limits));
  if (outline.syntax == Syntax::edition_2023 && !TENET_PROTOBUF_HAS_EDITIONS) {
    return error_at(text, outline.source_offset(0),
                    "Editions need Protobuf 27 or later, and this Tenet was built with an older "
                    "one. Use proto2 or proto3, or build Tenet with `make build DEPS=conda`.");
  }

  gp::io::ArrayInputStream input(outline.text.data(), static_cast<int>(outline.text.size()));
  FirstError error;
  gp::io::Tokenizer tokenizer(&input, &error);
  gp::compiler::SourceLocationTable locations;
  gp::compiler::Parser parser;
  parser.RecordErrorsTo(&error);
  if (offsets == Offsets::record) parser.RecordSourceLocationsTo(&locations);
  gp::FileDescriptorProto proto;
  if (!parser.Parse(&tokenizer, &proto) || !error.cause.empty()) {
    return error_at(text, outline.source_offset(error.offset), excerpt(error.cause, 300));
  }

  Result<File> file = Assembler(text, outline, locations).assemble(proto);
  if (!file && offsets == Offsets::skip) return read_text(text, limits, Offsets::record);
  return file;
}

}  // namespace tenet::protobuf
