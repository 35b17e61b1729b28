// tenet config and tenet mode
#include "api/config.h"

#include <algorithm>

#include "cli/confirmation.h"
#include "cli/enum_option.h"
#include "cli/registry_options.h"
#include "cli/schema_commands.h"
#include "cli/table.h"
#include "cli/versions.h"
#include "json/bare_text.h"
#include "json/parse.h"
#include "registry/subject_name.h"

namespace tenet::cli {
namespace {

// A subject, a context or the whole registry.
class Scope {
 public:
  explicit Scope(Options& options) {
    options.add_text("subject", "SUBJECT", subject_, "Only this subject [the default context]");
    options.add({"context", "NAME", "Only this context, or the subject in it", "",
                 [this](std::string_view text) -> Status {
                   if (text.empty()) return fail(Code::invalid_setting, "it cannot be empty");
                   TENET_ASSIGN(context_, registry::SubjectName::for_context(text));
                   return {};
                 }});
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  [[nodiscard]] registry::SubjectName name() const { return {context_, subject_}; }

  [[nodiscard]] client::Request request(const char* method, std::string_view path) const {
    client::Request made(method, path);
    return name().text().empty() ? made : made.segment(name().text());
  }

  // Resetting what is not set succeeds.
  [[nodiscard]] Status reset(const Registry& registry, std::string_view path) const {
    const Result<std::string> reply = registry.send(request("DELETE", path));
    if (reply || reply.error().code == Code::subject_not_found) return {};
    return Failure(reply.error());
  }

  // What is in force, wherever it is set.
  [[nodiscard]] Status print(const Registry& registry, std::string_view path,
                             const OutputStyle& style) const {
    TENET_ASSIGN(const json::Value reply,
                 registry.json(request("GET", path).flag("defaultToGlobal", true)));
    if (style.is_json()) return print_json(json::to_text(reply));
    if (reply.if_object() == nullptr) return fail(Code::bad_reply, "The reply holds no settings");
    Table table({"setting", "value"});
    for (const auto& [key, value] : *reply.if_object()) {
      table.add({key, json::bare_text(value)});
    }
    return table.print();
  }

 private:
  std::string subject_;
  registry::SubjectName context_;
};

// The registry ignores a name or a policy that it does not know, which would hide a misspelling.
Status put_setting(json::Value& changes, std::string_view name, json::Value value) {
  if (name == "compatibility") name = "compatibilityLevel";
  std::vector<std::string_view> known;
  api::for_each_member<api::Config>([&](const auto& member) { known.push_back(member.key); });
  if (std::ranges::count(known, name) == 0) {
    return fail(Code::invalid_setting, "'{}' is not one of {}", excerpt(name), api::to_json(known));
  }
  TENET_TRY(api::read_as<api::Config>(json::Object{{std::string(name), value}}));
  changes.set(name == "compatibilityLevel" ? "compatibility" : name, std::move(value));
  return {};
}

void add_setting_flags(Options& options, json::Value& changes) {
  const auto set = [&changes](std::string_view text) -> Status {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos) return fail(Code::invalid_setting, "expected NAME=VALUE");
    const std::string_view given = text.substr(equals + 1);
    json::Value value{std::string(given)};
    if (given.starts_with('{') || given == "true" || given == "false") {
      TENET_ASSIGN(value, json::parse(given));
    }
    return put_setting(changes, text.substr(0, equals), std::move(value));
  };
  const auto unset = [&changes](std::string_view name) { return put_setting(changes, name, {}); };
  options.add({"set", "NAME=VALUE", "Any setting, such as normalize=true", "", set}).repeatable();
  options.add({"unset", "NAME", "Let one setting be inherited again", "", unset}).repeatable();
}

// Entering IMPORT erases the removed versions of the scope.
Status confirm_import(const Registry& registry, const Scope& scope,
                      const Confirmation& confirmation) {
  if (confirmation.is_given()) return {};
  const registry::SubjectName name = scope.name();
  std::string_view prefix = name.text().empty() ? ":.:" : name.text();
  if (name == registry::SubjectName::global()) prefix = registry::any_context;
  TENET_ASSIGN(std::vector<std::string> removed,
               registry.ask<std::vector<std::string>>(client::Request("GET", "/subjects")
                                                          .flag("deletedOnly", true)
                                                          .query("subjectPrefix", prefix)));
  if (!name.is_context()) {
    std::erase_if(removed, [&](const std::string& subject) { return name != subject; });
  }
  if (removed.empty()) return {};
  return confirmation.ask(fmt::format(
      "This permanently erases the removed subjects here ({}, such as '{}'). Enter IMPORT?",
      removed.size(), removed.front()));
}

}  // namespace

Exit config(Arguments arguments) {
  std::optional<api::Level> level;
  json::Value changes{json::Object()};
  bool resets = false;
  Options options("config", "Show or change the compatibility level and other settings");
  add_enum(options, "level", "LEVEL", level,
           "Set it: NONE, BACKWARD, FORWARD or FULL, the last three also with _TRANSITIVE")
      .positional();
  const Scope scope(options);
  add_setting_flags(options, changes);
  options.add_switch("reset", resets, "Drop every setting made here, so that all are inherited");
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet config");
  options.add_example("tenet config FULL --subject gates-value");
  options.add_example("tenet config --context eu --set compatibilityPolicy=LENIENT");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  if (level) changes.set("compatibility", std::string(api::name_of(*level)));
  return conclude(registry_options.connect().and_then([&](const Registry& registry) -> Status {
    if (!changes.if_object()->empty()) {
      if (resets) return fail(Code::invalid_setting, "--reset goes with no other change");
      TENET_TRY(registry.send(scope.request("PUT", "/config").with_body(json::to_text(changes))));
    }
    if (resets) TENET_TRY(scope.reset(registry, "/config"));
    return scope.print(registry, "/config", style);
  }));
}

Exit mode(Arguments arguments) {
  std::optional<api::Mode> wanted;
  bool force = false;
  bool resets = false;
  Options options("mode", "Show or change whether schemas may be written");
  add_enum(options, "mode", "MODE", wanted,
           "Set it: READWRITE, READONLY, READONLY_OVERRIDE or IMPORT")
      .positional();
  const Scope scope(options);
  options.add_switch("force", force, "Enter IMPORT although there are schemas, and erase none");
  options.add_switch("reset", resets, "Drop the mode set here, so that it is inherited");
  const Confirmation confirmation(options);
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet mode READONLY");
  options.add_example("tenet mode --subject gates-value --reset");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& registry) -> Status {
    if (wanted && resets) return fail(Code::invalid_setting, "Give a mode or --reset, not both");
    if (wanted == api::Mode::import && !force)
      TENET_TRY(confirm_import(registry, scope, confirmation));
    if (wanted) {
      TENET_TRY(registry
                    .send(scope.request("PUT", "/mode")
                              .flag("force", force)
                              .with_body(api::to_json(
                                  std::map<std::string, api::Mode>{{"mode", *wanted}})))
                    .map_error(in_terms_of_flags));
    }
    if (resets) TENET_TRY(scope.reset(registry, "/mode"));
    return scope.print(registry, "/mode", style);
  }));
}

}  // namespace tenet::cli
