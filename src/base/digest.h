// MD5 and SHA-256, as raw bytes.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace tenet {

using Md5 = std::array<uint8_t, 16>;
using Sha256 = std::array<uint8_t, 32>;

// Each hashes its parts as one run of bytes.
Md5 md5(std::initializer_list<std::string_view> parts);
Sha256 sha256(std::initializer_list<std::string_view> parts);

// The memory of a value that has no padding, such as a digest or an integer.
template <class T>
  requires std::has_unique_object_representations_v<T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

}  // namespace tenet
