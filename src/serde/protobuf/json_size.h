#pragma once

#include <string_view>

#include <google/protobuf/descriptor.h>
#include <tenet/result.h>

namespace tenet::serde::detail {

// Two bytes make an empty message, whose JSON names every field of its type, so a small record can
// stand for gigabytes. This refuses such a one before it is parsed. Damage is left to the parser.
Status check_json_size(const google::protobuf::Descriptor& type, std::string_view bytes);

}  // namespace tenet::serde::detail
