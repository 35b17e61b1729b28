// Lets generated sources add their structs to the probe's operations.
#pragma once

#include <map>
#include <string>

#include <tenet/avro/binary.h>

namespace tenet::probe {

using Operation = Status (*)(const avro::Decoder& decoder, std::string_view input,
                             std::string& out);

std::map<std::string, Operation>& operations();

// The record is kept, so that each case also finds what the one before left in it.
template <class T, bool resolves>
Status decode_and_encode([[maybe_unused]] const avro::Decoder& decoder, std::string_view input,
                         std::string& out) {
  static T record;
  Status decoded;
  if constexpr (resolves) {
    decoded = avro::detail::used_all(decoder.decode(input, record), input);
  } else {
    decoded = avro::decode(input, record);
  }
  return decoded ? avro::encode(record, out) : decoded;
}

template <class T, bool resolves>
struct Offer {
  explicit Offer(const char* name) { operations()[name] = decode_and_encode<T, resolves>; }
};

}  // namespace tenet::probe
