#include "protobuf/descriptor_writer.h"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include <google/protobuf/descriptor.h>

#include "protobuf/base64.h"
#include "protobuf/library.h"
#include "protobuf/option_codec.h"
#include "protobuf/options.h"

namespace tenet::protobuf {
namespace {

using FieldProto = gp::FieldDescriptorProto;

// protoc's name for the entry of a map field. C++ runtimes accept no other.
std::string entry_name(std::string_view field) {
  std::string name;
  bool capital = true;
  for (const unsigned char c : field) {
    if (c != '_') name += static_cast<char>(capital ? std::toupper(c) : c);
    capital = c == '_';
  }
  return name + "Entry";
}

int32_t after(int64_t last) { return static_cast<int32_t>(std::min<int64_t>(last + 1, INT32_MAX)); }

class Writer {
 public:
  Writer(const Program& program, const Unit& unit) : program_(program), unit_(unit) {}

  gp::FileDescriptorProto write() {
    const File& file = unit_.file;
    gp::FileDescriptorProto proto;
    proto.set_name(unit_.path.empty() ? "default" : unit_.path);
    if (!file.package.empty()) proto.set_package(file.package);
    if (file.syntax == Syntax::proto2) proto.set_syntax("proto2");
    if (file.syntax == Syntax::proto3) proto.set_syntax("proto3");
#if TENET_PROTOBUF_HAS_EDITIONS
    if (file.syntax == Syntax::edition_2023) {
      proto.set_syntax("editions");
      proto.set_edition(gp::EDITION_2023);
    }
#endif
    add_imports(proto);
    set_options(proto, OptionSite::file, file.options);
    add_members(file, proto, *proto.mutable_message_type());
    add_group_bodies(file, *proto.mutable_message_type());
    for (const Service& service : file.services) add_service(service, *proto.add_service());
    return proto;
  }

  // libprotobuf compares each range of a message or enum with every other, and with every member.
  size_t comparisons = 0;

 private:
  using Messages = gp::RepeatedPtrField<gp::DescriptorProto>;

  // Confluent quirk: an import that nothing provides is left out.
  void add_imports(gp::FileDescriptorProto& proto) const {
    std::unordered_set<std::string_view> seen;
    for (const auto* paths : {&unit_.file.imports, &unit_.file.public_imports}) {
      for (const std::string& path : *paths) {
        if (program_.find_import(path) == nullptr || !seen.insert(path).second) continue;
        if (paths != &unit_.file.imports) proto.add_public_dependency(proto.dependency_size());
        proto.add_dependency(path);
      }
    }
  }

  template <class Proto>
  void set_options(Proto& proto, OptionSite site, const Options& options) const {
    if (options.empty()) return;
    const std::string bytes = encode_options(site, options, unit_.file.syntax);
    if (!bytes.empty()) std::ignore = proto.mutable_options()->ParsePartialFromString(bytes);
  }

  template <class Proto>
  void add_members(const Scope& scope, Proto& proto, Messages& messages) {
    for (const Message& message : scope.messages) {
      if (!message.implied) add_message(message, *messages.Add());
    }
    for (const Enum& type : scope.enums) add_enum(type, *proto.add_enum_type());
    for (const Extend& block : scope.extends) {
      for (const Field& field : block.fields) {
        FieldProto& extension = *proto.add_extension();
        set_field(field, extension);
        extension.set_extendee(block.extendee.text);
      }
    }
  }

  // These and map entries go last, so that the declared messages keep their indexes.
  void add_group_bodies(const Scope& scope, Messages& messages) {
    for (const Message& message : scope.messages) {
      if (message.implied) add_message(message, *messages.Add());
    }
  }

  template <class Proto, class EndOf>
  static void add_reserved(const std::vector<Ranges>& statements, Proto& proto, EndOf end_of) {
    for (const Ranges& statement : statements) {
      for (const Range& range : statement.items) {
        if (range.name) {
          proto.add_reserved_name(*range.name);
          continue;
        }
        auto& added = *proto.add_reserved_range();
        added.set_start(static_cast<int32_t>(range.first));
        added.set_end(static_cast<int32_t>(end_of(range.last.value_or(range.first))));
      }
    }
  }

  void add_enum(const Enum& type, gp::EnumDescriptorProto& proto) {
    proto.set_name(type.name);
    set_options(proto, OptionSite::enumeration, type.options);
    add_reserved(type.reserved, proto, std::identity());
    for (const Constant& constant : type.constants) {
      auto& value = *proto.add_value();
      value.set_name(constant.name);
      value.set_number(constant.number);
      set_options(value, OptionSite::constant, constant.options);
    }
    const size_t ranges = proto.reserved_range_size();
    comparisons += ranges * (ranges + type.constants.size());
  }

  void add_message(const Message& message, gp::DescriptorProto& proto) {
    proto.set_name(message.name);
    set_options(proto, OptionSite::message, message.options);
    add_members(message, proto, *proto.mutable_nested_type());
    add_fields(message, proto);
    add_group_bodies(message, *proto.mutable_nested_type());
    add_reserved(message.reserved, proto, after);
    for (const Ranges& statement : message.extensions) {
      for (const Range& range : statement.items) {
        auto& added = *proto.add_extension_range();
        added.set_start(static_cast<int32_t>(range.first));
        added.set_end(after(range.last.value_or(range.first)));
        // Confluent quirk: ranges and oneofs always have an options message.
        added.mutable_options();
        // Repeating these for each range could take any amount of memory.
        if (statement.items.size() <= max_ranges_with_options) {
          set_options(added, OptionSite::range, statement.options);
        }
      }
    }
    const size_t ranges = proto.reserved_range_size() + proto.extension_range_size();
    comparisons += ranges * (ranges + proto.field_size());
  }

  // Confluent quirk: the members of oneofs come first.
  void add_fields(const Message& message, gp::DescriptorProto& proto) const {
    const auto add_oneof = [&](const std::string& name) -> gp::OneofDescriptorProto& {
      auto& oneof = *proto.add_oneof_decl();
      oneof.set_name(name);
      oneof.mutable_options();
      return oneof;
    };
    const auto join_last_oneof = [&](FieldProto& field) {
      field.set_label(FieldProto::LABEL_OPTIONAL);
      field.set_oneof_index(proto.oneof_decl_size() - 1);
    };
    for (const Oneof& oneof : message.oneofs) {
      set_options(add_oneof(oneof.name), OptionSite::oneof, oneof.options);
      for (const Field& field : oneof.fields) join_last_oneof(set_field(field, *proto.add_field()));
    }
    for (const Field& field : message.fields) {
      FieldProto& added = set_field(field, *proto.add_field());
      if (!field.map_key.empty()) make_map(field, added, *proto.add_nested_type());
      if (field.label == Label::optional && unit_.file.syntax == Syntax::proto3) {
        added.set_proto3_optional(true);
        add_oneof("_" + field.name);
        join_last_oneof(added);
      }
    }
  }

  static void set_type(const TypeName& type, FieldProto& proto) {
    if (const Scalar* scalar = find_scalar(type.text)) {
      return proto.set_type(static_cast<FieldProto::Type>(scalar->number));
    }
    proto.set_type_name(type.text);
    if (type.target == nullptr) return;
    proto.set_type(type.target->message != nullptr ? FieldProto::TYPE_MESSAGE
                                                   : FieldProto::TYPE_ENUM);
  }

  FieldProto& set_field(const Field& field, FieldProto& proto) const {
    proto.set_name(field.name);
    proto.set_number(field.number);
    if (field.label == Label::optional) proto.set_label(FieldProto::LABEL_OPTIONAL);
    if (field.label == Label::required) proto.set_label(FieldProto::LABEL_REQUIRED);
    if (field.label == Label::repeated) proto.set_label(FieldProto::LABEL_REPEATED);
    set_type(field.type, proto);
    if (field.group) proto.set_type(FieldProto::TYPE_GROUP);
    if (const Value* value = find_option(field.options, "default")) {
      proto.set_default_value(value->text);
    }
    if (const Value* name = find_option(field.options, "json_name"))
      proto.set_json_name(name->text);
    set_options(proto, OptionSite::field, field.options);
    return proto;
  }

  static void make_map(const Field& field, FieldProto& proto, gp::DescriptorProto& entry) {
    entry.set_name(entry_name(field.name));
    entry.mutable_options()->set_map_entry(true);
    const auto add_part = [&](const char* name, const TypeName& type) {
      FieldProto& part = *entry.add_field();
      part.set_name(name);
      part.set_number(entry.field_size());
      set_type(type, part);
    };
    add_part("key", {field.map_key});
    add_part("value", field.type);
    proto.set_label(FieldProto::LABEL_REPEATED);
    proto.set_type(FieldProto::TYPE_MESSAGE);
    proto.set_type_name(entry.name());
  }

  void add_service(const Service& service, gp::ServiceDescriptorProto& proto) const {
    proto.set_name(service.name);
    set_options(proto, OptionSite::service, service.options);
    for (const Rpc& rpc : service.rpcs) {
      auto& method = *proto.add_method();
      method.set_name(rpc.name);
      method.set_input_type(rpc.request.text);
      method.set_output_type(rpc.response.text);
      method.set_client_streaming(rpc.streams_request);
      method.set_server_streaming(rpc.streams_response);
      set_options(method, OptionSite::rpc, rpc.options);
    }
  }

  static constexpr size_t max_ranges_with_options = 16;

  const Program& program_;
  const Unit& unit_;
};

class PoolBuilder : gp::DescriptorPool::ErrorCollector {
 public:
  PoolBuilder(const Program& program, gp::DescriptorPool& pool)
      : program_(program), budget_(program.budget()), pool_(pool) {}

  Status build(const Unit& unit, size_t depth) {
    // A cycle of imports shows as a file that is missing.
    if (!started_.insert(&unit).second) return {};
    if (depth > program_.limits.reference_depth + built_in_depth) {
      return over_limit("levels of imports", program_.limits.reference_depth,
                        "max-reference-depth");
    }
    Writer writer(program_, unit);
    gp::FileDescriptorProto proto;
    const bool from_library =
        unit.path.starts_with("google/protobuf/") && !program_.imports.contains(unit.path);
    if (from_library) {
      gp::DescriptorPool::generated_pool()->FindFileByName(unit.path)->CopyTo(&proto);
    } else {
      proto = writer.write();
    }
    if (!budget_.spend(writer.comparisons)) return budget_.exceeded();
    for (const std::string& path : proto.dependency()) {
      TENET_TRY(build(*program_.find_import(path), depth + 1));
    }
    if (pool_.BuildFileCollectingErrors(proto, this) != nullptr) return {};
    return fail(Code::invalid_schema, "Invalid Protobuf schema: {}", first_error_);
  }

 private:
  static constexpr size_t built_in_depth = 3;

  void TENET_PROTOBUF_ON_ERROR(LibraryText /*file*/, LibraryText element,
                               const gp::Message* /*proto*/, ErrorLocation /*location*/,
                               LibraryText message) override {
    if (!first_error_.empty()) return;
    first_error_ = excerpt(std::string(element)) + ": " + excerpt(std::string(message), 400);
  }

  const Program& program_;
  Budget budget_;
  gp::DescriptorPool& pool_;
  std::unordered_set<const Unit*> started_;
  std::string first_error_;
};

}  // namespace

std::string serialized(const Program& program) {
  [[maybe_unused]] const Silence silence;
  return encode_base64(Writer(program, program.units.back()).write().SerializeAsString());
}

Result<const gp::FileDescriptor*> build_descriptors(const Program& program,
                                                    gp::DescriptorPool& pool) {
  [[maybe_unused]] const Silence silence;
  TENET_TRY(PoolBuilder(program, pool).build(program.units.back(), 0));
  return pool.FindFileByName("default");
}

Status check_descriptors(const Program& program) {
  gp::DescriptorPool pool;
  TENET_TRY(build_descriptors(program, pool));
  return {};
}

}  // namespace tenet::protobuf
