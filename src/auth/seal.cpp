#include "auth/seal.h"

#include <sodium.h>

#include "auth/secret.h"
#include "base/digest.h"

namespace tenet::auth {
namespace {

constexpr size_t nonce_bytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr size_t overhead_bytes = nonce_bytes + crypto_aead_xchacha20poly1305_ietf_ABYTES;

Sha256 cipher_key(std::string_view key) { return sha256({"tenet seal:", key}); }

const uint8_t* input(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

}  // namespace

std::string seal(std::string_view key, std::string_view label, std::string_view text) {
  start_sodium();
  std::string sealed(text.size() + overhead_bytes, '\0');
  auto* nonce = reinterpret_cast<uint8_t*>(sealed.data());
  randombytes_buf(nonce, nonce_bytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(nonce + nonce_bytes, nullptr, input(text), text.size(),
                                             input(label), label.size(), nullptr, nonce,
                                             cipher_key(key).data());
  return to_base64(sealed, Base64::url);
}

std::optional<std::string> unseal(std::string_view key, std::string_view label,
                                  std::string_view sealed) {
  start_sodium();
  const std::string bytes = from_base64(sealed, Base64::url).value_or("");
  if (bytes.size() < overhead_bytes) return std::nullopt;
  std::string text(bytes.size() - overhead_bytes, '\0');
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(
          reinterpret_cast<uint8_t*>(text.data()), nullptr, nullptr, input(bytes) + nonce_bytes,
          bytes.size() - nonce_bytes, input(label), label.size(), input(bytes),
          cipher_key(key).data()) != 0) {
    return std::nullopt;
  }
  return text;
}

}  // namespace tenet::auth
