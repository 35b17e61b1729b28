#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>
#include <google/protobuf/descriptor.h>

namespace tenet::serde::detail {

// What the keys of a JSON record mean, in one message type and all that it holds.
class FieldNames {
 public:
  explicit FieldNames(const google::protobuf::Descriptor& root);

  // A JSON name comes before a field's own, so that what is printed is read back. Null if the name
  // is neither.
  [[nodiscard]] const google::protobuf::FieldDescriptor* find(
      const google::protobuf::Descriptor& type, const std::string& name) const;

 private:
  using Key = std::pair<const google::protobuf::Descriptor*, std::string_view>;

  boost::unordered_flat_map<Key, const google::protobuf::FieldDescriptor*> by_json_name_;
};

}  // namespace tenet::serde::detail
