// Protobuf's Model, Encoder and Decoder.
#pragma once

#include <unordered_map>

#include "serde/core/model.h"
#include "serde/protobuf/json_output.h"
#include "serde/protobuf/types.h"
#include "serde/protobuf/utf8_watch.h"

namespace tenet::serde::detail {

[[gnu::cold]] Failure unwritable(const gp::Message& message);
// proto2 allows any bytes in a string, and yet its debug builds complain.
[[gnu::cold]] Status check_text(const gp::Message& message, std::string_view bytes);
[[gnu::cold]] Failure unreadable(const gp::Message& message, bool parsed);

[[gnu::always_inline]] inline Status append_message(const gp::Message& message,
                                                    std::string_view prefix, std::string& out) {
  const size_t size = message.ByteSizeLong();
  if (size > INT32_MAX || !message.IsInitialized()) [[unlikely]]
    return unwritable(message);
  const size_t start = out.size();
  out.resize(start + prefix.size() + size);
  char* body = std::copy(prefix.begin(), prefix.end(), out.data() + start);
  utf8_complaint = false;
  std::ignore = message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(body));
  if (utf8_complaint) [[unlikely]]
    return check_text(message, {body, size});
  return {};
}

[[gnu::always_inline]] inline Status parse_message(std::string_view body, gp::Message& message) {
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

  [[gnu::always_inline]] Status read(const Framed& record, gp::Message& message) const {
    const std::string_view& front = record.header_rest ? *record.header_rest : record.body;
    std::string_view indexes(front.data(), front.size());  // Word by word, as in `unframe`.
    if (!take_expected(indexes)) [[unlikely]]
      return read_unexpected(record, message);
    return parse_message(record.header_rest ? record.body : indexes, message);
  }
  Status read(const Framed& record, DynamicMessage& message) const;
  Status to_json(const Framed& record, std::string& out) const override;

 private:
  // They are a byte or two, which a loop compares sooner than a call would.
  [[gnu::always_inline]] bool take_expected(std::string_view& bytes) const {
    for (const char expected : expected_indexes_) {
      if (!bytes.starts_with(expected)) return false;
      bytes.remove_prefix(1);
    }
    return !expected_indexes_.empty();
  }
  Status read_unexpected(const Framed& record, gp::Message& message) const;
  Result<const gp::Descriptor*> take_reader_type(Framed& record) const;

  std::shared_ptr<const Types> writer_;
  std::shared_ptr<const Types> reader_;
  std::string expected_indexes_;  // Empty if the writer has no such message.
  // The reader's message for each of the writer's.
  std::unordered_map<const gp::Descriptor*, const gp::Descriptor*> counterparts_;
  FieldSpelling spelling_;
};

// The Model of an application's type. With no `types` it can serve only as a reader.
SharedModel model_of(const gp::Descriptor& type, std::shared_ptr<const Types> types);

}  // namespace tenet::serde::detail
