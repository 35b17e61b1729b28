// The descriptors of a parsed schema, and messages made from them.
#pragma once

#include <google/protobuf/dynamic_message.h>
#include <tenet/serde/protobuf.h>

#include "protobuf/protobuf.h"

namespace tenet::serde::detail {

namespace gp = google::protobuf;

// Safe on any thread.
class Types : public std::enable_shared_from_this<Types> {
 public:
  static Result<std::shared_ptr<const Types>> parse(const Source& source);
  // The Types that `type` belongs to; null for a generated type or an application's own pool.
  // A cache that is keyed by a descriptor holds this, so that the address is not used again.
  static std::shared_ptr<const Types> owner_of(const gp::Descriptor& type);

  explicit Types(protobuf::Schema schema) : schema_(std::move(schema)) {}
  ~Types();

  [[nodiscard]] const protobuf::Schema& schema() const { return schema_; }
  // The file that message indexes count in.
  [[nodiscard]] const gp::FileDescriptor& file() const { return *file_; }
  // A message of that file. An empty name gives its first.
  [[nodiscard]] Result<const gp::Descriptor*> find(std::string_view full_name) const;
  [[nodiscard]] DynamicMessage make(const gp::Descriptor& type) const;

 private:
  protobuf::Schema schema_;
  gp::DescriptorPool pool_;
  mutable gp::DynamicMessageFactory factory_;
  const gp::FileDescriptor* file_ = nullptr;
};

}  // namespace tenet::serde::detail
