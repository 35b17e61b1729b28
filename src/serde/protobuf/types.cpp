#include "serde/protobuf/types.h"

#include <map>
#include <mutex>

#include "protobuf/descriptor_writer.h"

namespace tenet::serde::detail {
namespace {

struct Owners {
  std::mutex mutex;
  std::map<const gp::DescriptorPool*, std::weak_ptr<const Types>> by_pool;
};

// Never destroyed, since a static deserializer may outlive it.
Owners& owners() {
  static auto* const all = new Owners();
  return *all;
}

}  // namespace

Result<std::shared_ptr<const Types>> Types::parse(const Source& source) {
  TENET_ASSIGN(protobuf::Schema schema, protobuf::parse(source, {}));
  auto types = std::make_shared<Types>(std::move(schema));
  TENET_ASSIGN(const gp::FileDescriptor* file,
               protobuf::build_descriptors(types->schema_.program(), types->pool_));
  // Confluent quirk: a file that holds nothing but one public import stands for that file.
  const bool forwards = file->message_type_count() == 0 && file->public_dependency_count() == 1;
  types->file_ = forwards ? file->public_dependency(0) : file;
  const std::lock_guard lock(owners().mutex);
  owners().by_pool[&types->pool_] = types;
  return types;
}

Types::~Types() {
  const std::lock_guard lock(owners().mutex);
  owners().by_pool.erase(&pool_);
}

std::shared_ptr<const Types> Types::owner_of(const gp::Descriptor& type) {
  const std::lock_guard lock(owners().mutex);
  const auto found = owners().by_pool.find(type.file()->pool());
  return found == owners().by_pool.end() ? nullptr : found->second.lock();
}

Result<const gp::Descriptor*> Types::find(std::string_view full_name) const {
  if (full_name.empty()) {
    if (file_->message_type_count() > 0) return file_->message_type(0);
    return fail(Code::invalid_schema, "The schema has no message");
  }
  const gp::Descriptor* type = pool_.FindMessageTypeByName(std::string(full_name));
  if (type != nullptr && type->file() == file_) return type;
  return fail(Code::incompatible_schema, "The schema has no message '{}'", excerpt(full_name));
}

DynamicMessage Types::make(const gp::Descriptor& type) const {
  return {factory_.GetPrototype(&type)->New(),
          [keep = shared_from_this()](const gp::Message* message) { delete message; }};
}

}  // namespace tenet::serde::detail
