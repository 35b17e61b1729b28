#include "auth/key_set.h"

#include <algorithm>
#include <sstream>

#include <Poco/Exception.h>
#include <Poco/JWT/Signer.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/param_build.h>

#include "auth/openssl.h"
#include "auth/secret.h"
#include "base/text.h"
#include "json/parse.h"

namespace tenet::auth {

struct KeySet::Key {
  std::string id;
  Poco::JWT::Signer signer;
};

namespace {

constexpr int fewest_rsa_bits = 2048;

using Builder = Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free>;

std::string text_of(const json::Value& object, std::string_view name) {
  const json::Value* member = object.find(name);
  return member != nullptr && member->if_string() != nullptr ? *member->if_string() : "";
}

std::string bytes_in(const json::Value& object, std::string_view name) {
  return from_base64(text_of(object, name), Base64::url).value_or("");
}

Key public_key(const char* kind, const Builder& builder) {
  const Owned<OSSL_PARAM, OSSL_PARAM_free> parameters(OSSL_PARAM_BLD_to_param(builder.get()));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, kind, nullptr));
  EVP_PKEY* key = nullptr;
  if (parameters != nullptr && context != nullptr && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
  }
  return Key(key);
}

// Each returns the algorithms that the key is for: none if it is unusable.
std::set<std::string> load_rsa(const json::Value& entry, Poco::JWT::Signer& signer) {
  const auto number = [&](std::string_view name) {
    const std::string bytes = bytes_in(entry, name);
    return Owned<BIGNUM, BN_free>(BN_bin2bn(reinterpret_cast<const uint8_t*>(bytes.data()),
                                            static_cast<int>(bytes.size()), nullptr));
  };
  const auto modulus = number("n");
  const auto exponent = number("e");
  if (BN_num_bits(modulus.get()) < fewest_rsa_bits || BN_num_bits(exponent.get()) < 2) return {};
  const Builder builder(OSSL_PARAM_BLD_new());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  const Key key = public_key("RSA", builder);
  if (key == nullptr) return {};
  std::istringstream pem(public_pem(key.get()));
  signer.setRSAKey(Poco::makeShared<Poco::Crypto::RSAKey>(&pem));
  return {"RS256", "RS384", "RS512"};
}

std::set<std::string> load_curve(const json::Value& entry, Poco::JWT::Signer& signer) {
  const std::string curve = text_of(entry, "crv");
  if (curve != "P-256" && curve != "P-384" && curve != "P-521") return {};
  const std::string point = '\x04' + bytes_in(entry, "x") + bytes_in(entry, "y");
  const Builder builder(OSSL_PARAM_BLD_new());
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve.c_str(), 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  const Key key = public_key("EC", builder);
  if (key == nullptr) return {};
  std::istringstream pem(public_pem(key.get()));
  signer.setECKey(Poco::makeShared<Poco::Crypto::ECKey>(&pem));
  return {curve == "P-521" ? "ES512" : "ES" + curve.substr(2)};
}

std::shared_ptr<const KeySet::Key> load_key(const json::Value& entry) {
  const std::string use = text_of(entry, "use");
  const std::string kind = text_of(entry, "kty");
  if ((!use.empty() && use != "sig") || (kind != "RSA" && kind != "EC")) return nullptr;
  auto key = std::make_shared<KeySet::Key>();
  key->id = text_of(entry, "kid");
  std::set<std::string> algorithms;
  try {
    // Never undone: when its last key goes, POCO would take parts of OpenSSL down with it.
    [[maybe_unused]] static const bool started = (Poco::Crypto::initializeCrypto(), true);
    algorithms = kind == "RSA" ? load_rsa(entry, key->signer) : load_curve(entry, key->signer);
  } catch (const Poco::Exception&) {
    return nullptr;
  }
  if (const std::string only = text_of(entry, "alg"); !only.empty()) {
    std::erase_if(algorithms, [&](const std::string& algorithm) { return algorithm != only; });
  }
  key->signer.setAlgorithms(algorithms);
  return algorithms.empty() ? nullptr : key;
}

bool may_be(const KeySet::Key& key, std::string_view id) { return id.empty() || key.id == id; }

}  // namespace

Result<KeySet> KeySet::parse(std::string_view text) {
  TENET_ASSIGN(const json::Value set, json::parse(without_byte_order_mark(text)));
  const json::Value* entries = set.find("keys");
  if (entries == nullptr || entries->if_array() == nullptr) {
    return fail(Code::bad_request, "A key set is an object with an array 'keys'");
  }
  KeySet made;
  for (const json::Value& entry : *entries->if_array()) {
    if (auto key = load_key(entry)) made.keys_.push_back(std::move(key));
  }
  ERR_clear_error();
  if (!made.keys_.empty()) return made;
  return fail(Code::bad_request,
              "There is no key for RS256, RS384 or RS512 (of {} bits or more), or for ES256, ES384 "
              "or ES512",
              fewest_rsa_bits);
}

bool KeySet::may_hold(std::string_view id) const {
  return std::ranges::any_of(keys_, [&](const auto& key) { return may_be(*key, id); });
}

bool KeySet::has_signed(const std::string& token, std::string_view id) const {
  const bool verified = std::ranges::any_of(keys_, [&](const auto& key) {
    try {
      Poco::JWT::Token parsed;
      return may_be(*key, id) && key->signer.tryVerify(token, parsed);
    } catch (const std::exception&) {
      return false;
    }
  });
  ERR_clear_error();
  return verified;
}

}  // namespace tenet::auth
