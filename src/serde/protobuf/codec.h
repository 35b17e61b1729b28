// Protobuf's Model, Encoder and Decoder.
#pragma once

#include <unordered_map>

#include "base/quick_hash.h"
#include "serde/core/model.h"
#include "serde/protobuf/types.h"

namespace tenet::serde::detail {

[[gnu::cold]] Failure unwritable(const gp::Message& message);
[[gnu::cold]] Failure unreadable(const gp::Message& message, bool parsed);

inline Status append_message(const gp::Message& message, std::string_view prefix,
                             std::string& out) {
  const size_t size = message.ByteSizeLong();
  if (size > INT32_MAX || !message.IsInitialized()) [[unlikely]]
    return unwritable(message);
  const size_t start = out.size();
  out.append(prefix.size() + size, '\0');
  char* body = std::copy(prefix.begin(), prefix.end(), out.data() + start);
  message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(body));
  return {};
}

inline Status parse_message(std::string_view body, gp::Message& message) {
  const bool parsed = body.size() <= INT32_MAX &&
                      message.ParsePartialFromArray(body.data(), static_cast<int>(body.size()));
  if (!parsed || !message.IsInitialized()) [[unlikely]]
    return unreadable(message, parsed);
  return {};
}

class ProtobufDecoder final : public Decoder {
 public:
  // `reader` is null if the caller brings a message, which is then of type `expected`.
  ProtobufDecoder(std::shared_ptr<const Types> writer, std::shared_ptr<const Types> reader,
                  std::string_view expected, const Options& options);

  Status read(const Framed& record, gp::Message& message) const {
    const std::string_view indexes = record.header_rest.value_or(record.body);
    const size_t size = expected_indexes_.size();
    if (size == 0 || !quick_equal(indexes.substr(0, size), expected_indexes_)) [[unlikely]] {
      return read_unexpected(record, message);
    }
    return parse_message(record.header_rest ? record.body : record.body.substr(size), message);
  }
  Status read(const Framed& record, DynamicMessage& message) const;
  Status to_json(const Framed& record, std::string& out) const override;

 private:
  Status read_unexpected(const Framed& record, gp::Message& message) const;

  std::shared_ptr<const Types> writer_;
  std::shared_ptr<const Types> reader_;
  std::string expected_indexes_;  // Empty if the writer has no such message.
  // The reader's message for each of the writer's.
  std::unordered_map<const gp::Descriptor*, const gp::Descriptor*> counterparts_;
  bool proto_field_names_;
};

// The Model of an application's type. With no `types` it can serve only as a reader.
SharedModel model_of(const gp::Descriptor& type, std::shared_ptr<const Types> types);

}  // namespace tenet::serde::detail
