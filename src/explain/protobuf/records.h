// Setting and reading the fields of dynamic messages, for examples.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <google/protobuf/message.h>

#include "base/limits.h"
#include "protobuf/library.h"

namespace tenet::protobuf::advice {

using FieldType = gp::FieldDescriptor;

// Extensions included.
std::vector<const FieldType*> fields_of(const gp::Descriptor& type);
const FieldType* field_numbered(const gp::Descriptor& type, int number);

// Sets a field to a value that is not its default, and two if `reader` keeps only one. Where the
// reader's field is an enum, the value is if possible one that it lacks. `reader` may be null.
void set_sample(gp::Message& message, const FieldType& field, const FieldType* reader);

// The first field that holds no message, or null. A sample message has it set.
const FieldType* first_scalar(const gp::Descriptor& type);
void set_first_scalar(gp::Message& message);

// The message in a field, or a new last one if it is repeated.
gp::Message& enter(gp::Message& message, const FieldType& field);

// Sets the required fields that are missing, at any depth. False if that does not end.
bool complete(gp::Message& message, Budget& budget);

// The first message in a field; null if it is not set.
const gp::Message* message_in(const gp::Message& message, const FieldType& field);

// A value as an application sees it.
struct Datum {
  enum class Kind { number, text, bytes, message };

  Kind kind;
  std::string content;  // A number's digits, or else bytes.
  std::string shown;

  // Text may be read as its bytes and the reverse, and a message as its bytes.
  [[nodiscard]] bool survives_as(const Datum& read) const;
};

// None if the field is unset and can tell.
std::vector<Datum> data_in(const gp::Message& message, const FieldType& field);

}  // namespace tenet::protobuf::advice
