// Refuses what libprotobuf's JSON conversion would change or drop without saying so.
#pragma once

#include <string_view>

#include <google/protobuf/message.h>
#include <tenet/result.h>

namespace tenet::serde::detail {

// For text on its way in. libprotobuf reports the other faults, such as a number out of range.
Status check_json_input(const google::protobuf::Descriptor& type, std::string_view json);

// For a message on its way out.
Status check_json_output(const google::protobuf::Message& message);

}  // namespace tenet::serde::detail
