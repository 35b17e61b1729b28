// Refuses JSON that libprotobuf's conversion would change or drop without saying so.
#pragma once

#include <string>
#include <string_view>

#include <google/protobuf/message.h>
#include <tenet/result.h>

#include "json/value.h"
#include "serde/protobuf/field_names.h"

namespace tenet::serde::detail {

// Whether the field's type stands for JSON of any shape, or for null.
bool is_free_form(const google::protobuf::FieldDescriptor& field);
// The only field of a type such as Int32Value. Null for any other type.
const google::protobuf::FieldDescriptor* wrapped_field(const google::protobuf::Descriptor& type);

Result<json::Value> parse_json_input(std::string_view json);
// The text to give to libprotobuf, which reports the other faults, such as a number out of range.
Result<std::string> guarded_json(const FieldNames& names, const google::protobuf::Descriptor& type,
                                 json::Value value);

}  // namespace tenet::serde::detail
