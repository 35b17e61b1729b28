#include "base/digest.h"

#include <memory>

#include <openssl/evp.h>

#include "base/failure.h"

namespace tenet {
namespace {

template <class Digest>
Digest digest(const char* name, std::initializer_list<std::string_view> parts) {
  // Looking the algorithm up, and making a context, each cost more than hashing a small schema.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, name, nullptr);
  thread_local const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                                EVP_MD_CTX_free);
  TENET_ASSERT(EVP_DigestInit_ex2(context.get(), algorithm, nullptr) == 1);
  for (const std::string_view part : parts) {
    TENET_ASSERT(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1);
  }
  Digest result;
  TENET_ASSERT(EVP_DigestFinal_ex(context.get(), result.data(), nullptr) == 1);
  return result;
}

}  // namespace

Md5 md5(std::initializer_list<std::string_view> parts) { return digest<Md5>("MD5", parts); }

Sha256 sha256(std::initializer_list<std::string_view> parts) {
  return digest<Sha256>("SHA256", parts);
}

}  // namespace tenet
