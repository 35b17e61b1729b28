#include "auth/secret.h"

#include <sodium.h>

#include "base/digest.h"
#include "base/failure.h"

namespace tenet::auth {
namespace {

const uint8_t* unsigned_data(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

}  // namespace

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  TENET_ASSERT(started);
}

std::string to_base64(std::string_view bytes, Base64 form) {
  const int variant = form == Base64::url ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                          : sodium_base64_VARIANT_ORIGINAL;
  std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
  sodium_bin2base64(text.data(), text.size(), unsigned_data(bytes), bytes.size(), variant);
  text.pop_back();
  return text;
}

std::optional<std::string> from_base64(std::string_view text, Base64 form) {
  const int variant = form == Base64::url ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                          : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
  text = text.substr(0, text.find_last_not_of('=') + 1);
  std::string bytes(text.size(), '\0');
  size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<uint8_t*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), nullptr, &size, nullptr, variant) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

std::string random_text(size_t bytes) {
  start_sodium();
  std::string random(bytes, '\0');
  randombytes_buf(random.data(), random.size());
  return to_base64(random, Base64::url);
}

std::string signature(std::string_view key, std::initializer_list<std::string_view> parts) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, unsigned_data(key), key.size());
  for (const std::string_view part : parts) {
    const std::string size = std::to_string(part.size()) + ':';
    crypto_auth_hmacsha256_update(&state, unsigned_data(size), size.size());
    crypto_auth_hmacsha256_update(&state, unsigned_data(part), part.size());
  }
  Sha256 code;
  crypto_auth_hmacsha256_final(&state, code.data());
  return to_base64(bytes_of(code), Base64::url);
}

bool equals_in_constant_time(std::string_view a, std::string_view b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

Tag Tag::of(std::string_view secret) {
  static const auto key = [] {
    start_sodium();
    std::array<uint8_t, crypto_shorthash_siphashx24_KEYBYTES> random{};
    randombytes_buf(random.data(), random.size());
    return random;
  }();
  Tag tag{};
  static_assert(sizeof(tag.words) == crypto_shorthash_siphashx24_BYTES);
  crypto_shorthash_siphashx24(reinterpret_cast<uint8_t*>(tag.words.data()), unsigned_data(secret),
                              secret.size(), key.data());
  return tag;
}

}  // namespace tenet::auth
