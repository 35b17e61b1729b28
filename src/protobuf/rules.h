// The ways in which a reader can fail a writer.
#pragma once

#include <string_view>

namespace tenet::protobuf {

// In a description, {0} is the path, {1} the reader's side and {2} the writer's.
struct Rule {
  std::string_view kind;
  std::string_view description;
};

inline constexpr Rule package_changed{
    "PACKAGE_CHANGED", "The package at '{0}' differs between the {1} and the {2} schema"};
inline constexpr Rule message_removed{
    "MESSAGE_REMOVED", "The {1} schema lacks the message at '{0}' of the {2} schema"};
inline constexpr Rule kind_changed{
    "FIELD_KIND_CHANGED",
    "The field at '{0}' is another kind (scalar, message, group or map) "
    "in the {1} schema than in the {2} schema"};
inline constexpr Rule scalar_changed{
    "FIELD_SCALAR_KIND_CHANGED",
    "The field at '{0}' has a scalar type in the {1} schema that cannot read the {2} schema's"};
inline constexpr Rule named_type_changed{
    "FIELD_NAMED_TYPE_CHANGED",
    "The message type of the field at '{0}' in the {1} schema does not match the {2} schema's"};
inline constexpr Rule label_changed{
    "FIELD_NUMERIC_LABEL_CHANGED",
    "The numeric field at '{0}' has another label in the {1} schema than in the {2} schema"};
inline constexpr Rule required_added{
    "REQUIRED_FIELD_ADDED",
    "The {1} schema requires the field at '{0}', which the {2} schema lacks"};
inline constexpr Rule required_removed{
    "REQUIRED_FIELD_REMOVED",
    "The {1} schema lacks the field at '{0}', which the {2} schema requires"};
inline constexpr Rule member_removed{
    "ONEOF_FIELD_REMOVED", "The {1} schema lacks the oneof member at '{0}' of the {2} schema"};
inline constexpr Rule several_joined{"MULTIPLE_FIELDS_MOVED_TO_ONEOF",
                                     "The oneof at '{0}' in the {1} schema holds several fields "
                                     "that the {2} schema has outside any"};
inline constexpr Rule one_joined{
    "FIELD_MOVED_TO_EXISTING_ONEOF",
    "The oneof at '{0}' in the {1} schema holds fields that the {2} schema "
    "lets a record set together"};
// Confluent accepts these three.
inline constexpr Rule made_singular{
    "REPEATED_FIELD_MADE_SINGULAR",
    "The numeric field at '{0}' is repeated in the {2} schema but not in "
    "the {1} schema, which would lose its values"};
inline constexpr Rule made_required{
    "FIELD_MADE_REQUIRED",
    "The {1} schema requires the field at '{0}', which a record of the "
    "{2} schema may leave out"};
inline constexpr Rule required_enum_narrowed{
    "REQUIRED_ENUM_NARROWED",
    "The {1} schema requires the field at '{0}', but its enum lacks a value that the {2} schema "
    "can write"};

}  // namespace tenet::protobuf
