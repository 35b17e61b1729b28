#include "base/running_digest.h"

#include <openssl/evp.h>

#include "base/digest.h"
#include "base/failure.h"
#include "base/hex.h"

namespace tenet {
namespace {

EVP_MD_CTX* as_context(void* pointer) { return static_cast<EVP_MD_CTX*>(pointer); }

}  // namespace

RunningSha256::RunningSha256()
    : context_(EVP_MD_CTX_new(), [](void* context) { EVP_MD_CTX_free(as_context(context)); }) {
  TENET_ASSERT(EVP_DigestInit_ex2(as_context(context_.get()), EVP_sha256(), nullptr) == 1);
}

void RunningSha256::add(std::string_view bytes) {
  TENET_ASSERT(EVP_DigestUpdate(as_context(context_.get()), bytes.data(), bytes.size()) == 1);
}

std::string RunningSha256::finish() {
  Sha256 digest;
  TENET_ASSERT(EVP_DigestFinal_ex(as_context(context_.get()), digest.data(), nullptr) == 1);
  return hex_of(bytes_of(digest));
}

}  // namespace tenet
