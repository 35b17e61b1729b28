#include "auth/token.h"

#include <algorithm>

#include "auth/secret.h"
#include "base/text.h"
#include "json/parse.h"

namespace tenet::auth {
namespace {

constexpr size_t most_token_bytes = 32 << 10;
constexpr size_t most_name_bytes = 255;
// A token is often used at once, by when our clock may not have reached its start.
constexpr std::chrono::seconds early_by_at_most(60);

Failure refuse(std::string_view reason) {
  return fail(Code::credentials_refused, "The bearer token {}", reason);
}

Result<json::Value> object_in(std::string_view part) {
  Result<json::Value> value =
      json::parse(from_base64(part, Base64::url).value_or(""), {.max_depth = 32});
  if (value && value->if_object() != nullptr) return value;
  return refuse("is not a JWT");
}

std::string_view text_in(const json::Value* value) {
  return value != nullptr && value->if_string() != nullptr ? *value->if_string()
                                                           : std::string_view();
}

std::optional<WallTime> time_in(const json::Value* value) {
  if (value == nullptr || value->if_number() == nullptr) return std::nullopt;
  constexpr double latest_seconds = 9e9;  // About all that the clock's type can hold.
  const double seconds = std::clamp(value->if_number()->to_double(), 0.0, latest_seconds);
  return WallTime(std::chrono::seconds(static_cast<int64_t>(seconds)));
}

bool is_for(const json::Value* audiences, std::string_view audience) {
  const auto is_it = [&](const json::Value& value) { return text_in(&value) == audience; };
  if (audiences == nullptr) return false;
  const json::Array* several = audiences->if_array();
  return several != nullptr ? std::ranges::any_of(*several, is_it) : is_it(*audiences);
}

bool is_name(std::string_view text) {
  const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7F; };
  return !text.empty() && text.size() <= most_name_bytes && std::ranges::none_of(text, is_control);
}

}  // namespace

Result<Token> Token::parse(std::string_view text) {
  if (text.size() > most_token_bytes) return refuse("is longer than 32 KiB");
  const std::vector<std::string_view> parts = split(text, '.');
  if (parts.size() != 3 || !from_base64(parts[2], Base64::url)) return refuse("is not a JWT");
  if (parts[2].empty()) return refuse("is not signed");
  Token token;
  token.text_ = text;
  TENET_ASSIGN(token.header_, object_in(parts[0]));
  TENET_ASSIGN(token.claims_, object_in(parts[1]));
  if (token.header_.find("crit") != nullptr) return refuse("needs an extension that Tenet lacks");
  return token;
}

std::string_view Token::key_id() const { return text_in(header_.find("kid")); }

Result<Bearer> Token::verify(const KeySet& keys, const TokenPolicy& policy, WallTime now) const {
  if (!keys.has_signed(text_, key_id())) return refuse("is not signed by a key of the issuer");
  if (text_in(claims_.find("iss")) != policy.issuer) return refuse("is from another issuer");
  if (!is_for(claims_.find("aud"), policy.audience)) return refuse("is for another audience");

  const std::optional<WallTime> expires = time_in(claims_.find("exp"));
  if (!expires) return refuse("has no expiry");
  if (*expires <= now) return refuse("has expired");
  if (const json::Value* start = claims_.find("nbf");
      start != nullptr && time_in(start).value_or(WallTime::max()) > now + early_by_at_most) {
    return refuse("is not valid yet");
  }

  const std::string_view name = text_in(claims_.find(policy.name_claim));
  if (!is_name(name)) return refuse(fmt::format("has no usable claim '{}'", policy.name_claim));
  // Many providers let people give any address until they have proved it.
  if (const json::Value* proved = claims_.find("email_verified");
      policy.name_claim == "email" && proved != nullptr && *proved != json::Value(true) &&
      text_in(proved) != "true") {
    return refuse("has an email address that is not verified");
  }
  return Bearer{std::string(name), *expires};
}

}  // namespace tenet::auth
