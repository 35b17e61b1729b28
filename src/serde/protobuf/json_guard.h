// Refuses what libprotobuf's JSON conversion would change or drop without saying so.
#pragma once

#include <string_view>

#include <google/protobuf/message.h>
#include <tenet/result.h>

#include "json/value.h"

namespace tenet::serde::detail {

// By its JSON name or its own. Null if there is none.
const google::protobuf::FieldDescriptor* field_named(const google::protobuf::Descriptor& type,
                                                     const std::string& name);
// Whether the field's type stands for JSON of any shape, or for null.
bool is_free_form(const google::protobuf::FieldDescriptor& field);

// For text on its way in. libprotobuf reports the other faults, such as a number out of range.
Result<json::Value> parse_json_input(std::string_view json);
Status check_json_input(const google::protobuf::Descriptor& type, const json::Value& value);

// For a message on its way out.
Status check_json_output(const google::protobuf::Message& message);

}  // namespace tenet::serde::detail
