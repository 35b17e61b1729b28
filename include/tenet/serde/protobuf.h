// Records that are Protobuf messages, generated or dynamic. Link to tenet::protobuf.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>

#include <google/protobuf/message.h>
#include <tenet/schema.h>
#include <tenet/serde/record.h>

namespace tenet::serde {

namespace detail {

// Tells message types apart. A generated class need not look up its descriptor for that.
template <std::derived_from<google::protobuf::Message> Message>
const void* message_type(const Message& message) {
  if constexpr (requires { Message::default_instance(); }) {
    return &Message::default_instance();
  } else {
    return message.GetDescriptor();
  }
}

}  // namespace detail

// A descriptor pool that you build must outlive the serializers and deserializers that see it.
class ProtobufSerializer : public detail::SerializerBase {
 public:
  static Result<ProtobufSerializer> create(const Setup& setup);

  // The schema is the message's file, with its imports as references.
  // Returns the part of `out` that it appended.
  template <std::derived_from<google::protobuf::Message> Message>
  Result<Payload> serialize(std::string_view topic, const Message& message, std::string& out,
                            SchemaHeader* header = nullptr) const {
    return write(topic, message, detail::message_type(message), out, header);
  }
  using SerializerBase::serialize;

 private:
  using SerializerBase::SerializerBase;

  Result<Payload> write(std::string_view topic, const google::protobuf::Message& message,
                        const void* type, std::string& out, SchemaHeader* header) const;
};

// A message of a type that is known only from the registry. It keeps that type's descriptors alive.
using DynamicMessage = std::shared_ptr<google::protobuf::Message>;

class ProtobufDeserializer : public detail::DeserializerBase {
 public:
  // `reader` is for dynamic messages: the file in which to look for the writer's type.
  static Result<ProtobufDeserializer> create(const Setup& setup,
                                             const std::optional<api::Content>& reader = {});

  // Fails if the record was written as a message of another name.
  template <std::derived_from<google::protobuf::Message> Message>
  Result<Decoded> deserialize(const Received& record, Message& message) const {
    return read(record, message, detail::message_type(message));
  }
  // Reuses the message if it has the right type and no other owner, and otherwise replaces it.
  Result<Decoded> deserialize(const Received& record, DynamicMessage& message) const;

 private:
  using DeserializerBase::DeserializerBase;

  Result<Decoded> read(const Received& record, google::protobuf::Message& message,
                       const void* type) const;
};

}  // namespace tenet::serde
