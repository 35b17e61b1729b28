// Message indexes: which message of a file a record is, as its position at each level of nesting.
#pragma once

#include <string>
#include <string_view>

#include <google/protobuf/descriptor.h>
#include <tenet/result.h>

namespace tenet::serde::detail {

std::string message_indexes(const google::protobuf::Descriptor& type);

// Takes the indexes off the front of `bytes`.
Result<const google::protobuf::Descriptor*> take_message_type(
    const google::protobuf::FileDescriptor& file, std::string_view& bytes);

}  // namespace tenet::serde::detail
