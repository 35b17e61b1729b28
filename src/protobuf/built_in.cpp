#include "protobuf/built_in.h"

#include <memory>

#include <google/protobuf/api.pb.h>
#include <google/protobuf/duration.pb.h>
#include <google/protobuf/empty.pb.h>
#include <google/protobuf/field_mask.pb.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/timestamp.pb.h>
#include <google/protobuf/wrappers.pb.h>

#include "protobuf/descriptor_reader.h"
#include "protobuf/library.h"
#include "protobuf/text_reader.h"

namespace tenet::protobuf {
namespace {

constexpr std::pair<std::string_view, std::string_view> embedded_files[]{
#include "built_in_files.inc"
};

std::unique_ptr<const Program> load() {
  auto program = std::make_unique<Program>();
  const auto add = [&](std::string_view path, Result<File> file) {
    TENET_ASSERT(file.has_value());
    program->units.push_back({std::string(path), std::move(*file)});
  };
  for (const gp::Descriptor* type :
       {gp::Any::descriptor(), gp::Api::descriptor(), gp::FileDescriptorProto::descriptor(),
        gp::Duration::descriptor(), gp::Empty::descriptor(), gp::FieldMask::descriptor(),
        gp::SourceContext::descriptor(), gp::Struct::descriptor(), gp::Timestamp::descriptor(),
        gp::Type::descriptor(), gp::StringValue::descriptor()}) {
    gp::FileDescriptorProto proto;
    type->file()->CopyTo(&proto);
    add(proto.name(), read_descriptor(proto.SerializeAsString(), program->limits));
  }
  for (const auto& [path, text] : embedded_files) add(path, read_text(text, program->limits));
  TENET_ASSERT(link(*program) == nullptr);
  return program;
}

}  // namespace

const Program& built_in_files() {
  static const std::unique_ptr<const Program> files = load();
  return *files;
}

}  // namespace tenet::protobuf
