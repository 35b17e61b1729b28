#include "auth/password.h"

#include <sodium.h>

#include "auth/secret.h"

namespace tenet::auth {
namespace {

constexpr uint64_t passes = 2;
constexpr size_t memory_bytes = 19 << 20;

}  // namespace

std::string generate_password() {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  start_sodium();
  std::string password(32, '\0');
  for (char& character : password) character = alphabet[randombytes_uniform(alphabet.size())];
  return password;
}

Result<std::string> make_verifier(std::string_view password) {
  start_sodium();
  std::array<char, crypto_pwhash_argon2id_STRBYTES> verifier{};
  if (crypto_pwhash_argon2id_str(verifier.data(), password.data(), password.size(), passes,
                                 memory_bytes) != 0) {
    return fail(Code::unavailable, "There is no memory to hash a password; try again");
  }
  return std::string(verifier.data());
}

bool matches(const std::string& verifier, std::string_view password) {
  start_sodium();
  // Only at our own cost: an imported verifier could otherwise ask for all the machine's memory.
  if (crypto_pwhash_argon2id_str_needs_rehash(verifier.c_str(), passes, memory_bytes) == 0) {
    return crypto_pwhash_argon2id_str_verify(verifier.c_str(), password.data(), password.size()) ==
           0;
  }
  [[maybe_unused]] const auto same_work = make_verifier(password);
  return false;
}

}  // namespace tenet::auth
