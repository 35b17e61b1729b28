#include "api/config.h"

namespace tenet::api {

void Config::inherit(const Config& parent) {
  auto own_aliases = std::pair(alias, alias_for_deks);
  for_each_member<Config>([&](const auto& member) {
    if (!(this->*member.pointer)) this->*member.pointer = parent.*member.pointer;
  });
  std::tie(alias, alias_for_deks) = std::move(own_aliases);
}

Result<ConfigUpdate> ConfigUpdate::from_json(json::Value body) {
  if (body.if_object() == nullptr) return detail::wrong_kind(body, "an object");
  body.erase("compatibilityLevel");
  if (const json::Value* given = body.find("compatibility")) {
    Level level{};
    TENET_TRY(read_member(body, "compatibility", level));
    body.set("compatibilityLevel", *given);
  }
  // As in Confluent, a policy that this release does not know counts as none.
  if (json::Value* policy = body.find("compatibilityPolicy")) {
    if (policy->if_string() != nullptr && !from_name<Policy>(*policy->if_string())) *policy = {};
  }
  TENET_ASSIGN(const Config given, read_as<Config>(body));
  TENET_TRY(validate(given.default_rule_set));
  TENET_TRY(validate(given.override_rule_set));
  ConfigUpdate update;
  update.changes_ = std::move(body);
  return update;
}

void ConfigUpdate::write_reply(json::Writer& out, Config stored) {
  write_member(out.begin_object(), "compatibility", std::exchange(stored.level, std::nullopt));
  write_members(out, stored);
  out.end_object();
}

Config ConfigUpdate::applied_to(Config config) const {
  TENET_ASSERT(read(changes_, config).has_value());
  return config;
}

Result<ModeUpdate> ModeUpdate::from_json(const json::Value& body) {
  if (body.if_object() == nullptr) return detail::wrong_kind(body, "an object");
  const json::Value* given = body.find("mode");
  if (given == nullptr) return fail(Code::invalid_mode, "The body needs a field 'mode'");
  ModeUpdate update{.spelling = *given};
  TENET_TRY(read_member(body, "mode", update.mode));
  return update;
}

}  // namespace tenet::api
