// tenet schema: showing a subject, changing its states, and removing and restoring it.
#include <array>
#include <ranges>

#include "api/content.h"
#include "cli/confirmation.h"
#include "cli/output.h"
#include "cli/printable.h"
#include "cli/report_text.h"
#include "cli/schema_commands.h"
#include "cli/table.h"
#include "cli/versions.h"

namespace tenet::cli {
namespace {

using api::SchemaState;
using Deleted = SubjectView::Deleted;

// A subject, or one of its versions, in a registry.
struct Target {
  Registry registry;
  std::string subject;
  std::optional<int32_t> version;
  bool wants_json = false;

  [[nodiscard]] client::Request request(const char* method) const {
    return version ? version_request(method, subject, *version) : subject_request(method, subject);
  }
  [[nodiscard]] std::string name() const {
    return version ? fmt::format("Version {} of {}", *version, printable(subject))
                   : "Subject " + printable(subject);
  }
};

Error explained(Error error, const Target& target) {
  if (error.code == Code::subject_not_found &&
      target.registry.send(subject_request("GET", target.subject).flag("deleted", true))) {
    error.message = fmt::format(
        "Subject '{}' is removed. `tenet schema show --deleted` lists its versions, `restore` "
        "brings it back, and `remove --permanent` erases it",
        printable(target.subject));
  } else if (error.code == Code::version_not_found && target.version) {
    error.message =
        fmt::format("Subject '{}' has no version {}", printable(target.subject), *target.version);
  }
  return in_terms_of_flags(std::move(error));
}

// What `--version latest` means.
enum class Latest { live, also_removed };

// Declares what every one of these commands takes, after the command's own options.
Exit run_on_target(Options& options, Arguments arguments, const std::string& version_help,
                   const std::function<Status(const Target&)>& act, Latest latest = Latest::live) {
  std::string subject;
  options.add_text("subject", "SUBJECT", subject, "Its name, in its exact case")
      .positional()
      .required();
  const VersionOptions version(options, version_help);
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  const auto select_and_act = [&](Target& target) -> Status {
    if (latest == Latest::also_removed && version.is_latest()) {
      target.version = latest_version;
    } else if (version.is_given()) {
      TENET_ASSIGN(target.version, version.number(target.registry, subject));
    }
    return act(target);
  };
  return conclude(registry_options.connect().and_then([&](Registry registry) -> Status {
    Target target{std::move(registry), subject, std::nullopt, style.is_json()};
    return select_and_act(target).map_error(
        [&](const Error& error) { return explained(error, target); });
  }));
}

Status print_definition(const Target& target) {
  TENET_ASSIGN(const json::Value reply, target.registry.json(target.request("GET")));
  if (target.wants_json) return print_json(json::to_text(reply));
  std::string text;
  Format format = Format::avro;
  TENET_TRY(api::read_member(reply, "schema", text));
  TENET_TRY(api::read_member(reply, "format", format));
  return print_text(definition_text(text, format));
}

Exit show_schema(Arguments arguments) {
  bool with_deleted = false;
  Options options("schema show", "List a subject's versions, or print one version's definition");
  options.add_switch("deleted", with_deleted, "List removed versions too");
  options.add_example("tenet schema show gates-value");
  options.add_example("tenet schema show gates-value --version latest > gate.avsc");
  return run_on_target(
      options, arguments, "Print only this version's definition",
      [&](const Target& target) -> Status {
        if (target.version) return print_definition(target);
        TENET_ASSIGN(const SubjectView view,
                     SubjectView::fetch(target.registry, target.subject,
                                        with_deleted ? Deleted::shown : Deleted::hidden));
        return target.wants_json ? print_json(json::to_text(view.reply)) : print_text(view.text());
      });
}

// "version 2", "versions 1, 2, 3", "versions 1, 2, ... 900 (900 in all)"
std::string versions_text(const std::vector<std::string>& versions) {
  constexpr size_t most_shown = 20;
  std::string text = versions.size() == 1 ? "version" : "versions";
  for (size_t i = 0; i < std::min(versions.size(), most_shown); ++i) {
    text += (i == 0 ? " " : ", ") + printable(versions[i]);
  }
  if (versions.size() <= most_shown) return text;
  return fmt::format("{}, ... {} ({} in all)", text, printable(versions.back()), versions.size());
}

Status print_affected(const Target& target, const client::Request& request, std::string_view done) {
  TENET_ASSIGN(const json::Value reply, target.registry.json(request));
  if (target.wants_json) return print_json(json::to_text(reply));
  std::vector<std::string> versions;
  TENET_TRY(api::read_member(reply, "versions", versions));
  if (versions.empty()) return print_text("Nothing changed.\n");
  return print_text(
      fmt::format("{} {} of {}.\n", done, versions_text(versions), printable(target.subject)));
}

Result<std::string> removal_question(const Target& target, bool is_permanent) {
  std::vector<VersionView> going;
  if (target.version) {
    TENET_ASSIGN(going.emplace_back(), target.registry.ask<VersionView>(target.request("GET")));
  } else {
    TENET_ASSIGN(SubjectView view,
                 SubjectView::fetch(target.registry, target.subject,
                                    is_permanent ? Deleted::shown : Deleted::hidden));
    going = std::move(view.versions);
  }
  std::vector<std::string> names;
  names.reserve(going.size());
  for (const VersionView& it : going) {
    names.push_back(std::to_string(it.version) + (it.name.empty() ? "" : " (" + it.name + ")"));
  }
  const std::string what = fmt::format("{} of {} at {}", versions_text(names),
                                       printable(target.subject), target.registry.url());
  if (!is_permanent) {
    return fmt::format("Records stay readable, and `tenet schema restore` undoes this.\nRemove {}?",
                       what);
  }
  return fmt::format(
      "Records written with it may become unreadable, and this cannot be undone.\n"
      "Permanently remove {}?",
      what);
}

// Those of the newest version that has any which the caller may read.
std::string referrers_text(const Target& target) {
  constexpr size_t most = 20;
  const auto view = SubjectView::fetch(target.registry, target.subject, Deleted::shown);
  if (!view) return {};
  size_t asked = 0;
  for (const VersionView& it : std::views::reverse(view->versions)) {
    if (target.version.value_or(it.version) != it.version || ++asked > most) continue;
    const auto reply = target.registry.json(version_request("GET", target.subject, it.version));
    std::vector<VersionView> referrers;
    if (!reply || !api::read_member(*reply, "referencedBy", referrers)) break;
    std::string text;
    for (const VersionView& referrer : std::views::take(referrers, most)) {
      text += fmt::format("\n  Version {} of {} refers to version {}", referrer.version,
                          printable(referrer.subject), it.version);
    }
    if (!text.empty()) return text;
  }
  return {};
}

Exit remove_schema(Arguments arguments) {
  bool is_permanent = false;
  Options options("schema remove", "Remove a subject or one version. Its records stay readable");
  options.add_switch("permanent", is_permanent, "Erase it, so that its records cannot be read");
  const Confirmation confirmation(options);
  options.add_example("tenet schema remove gates-value --version 1");
  options.add_example("tenet schema remove gates-value --permanent --yes");
  return run_on_target(
      options, arguments, "Only this version", [&](const Target& target) -> Status {
        if (!confirmation.is_given()) {
          TENET_ASSIGN(const std::string question, removal_question(target, is_permanent));
          TENET_TRY(confirmation.ask(question));
        }
        Status removed = print_affected(
            target, target.request("DELETE").flag("permanent", is_permanent).at_most_once(),
            is_permanent ? "Permanently removed" : "Removed");
        if (!removed && removed.error().code == Code::reference_exists) {
          removed.error().message += referrers_text(target);
        }
        return removed;
      });
}

Exit restore(Arguments arguments) {
  bool force = false;
  Options options("schema restore", "Bring back what was removed, unless that was permanent");
  options.add_switch("force", force, "Also if it is incompatible with the versions around it");
  options.add_example("tenet schema restore gates-value --version 1");
  const auto act = [&](const Target& target) {
    return print_affected(
        target, target.request("POST").segment("restore").flag("force", force).with_body("{}"),
        "Restored");
  };
  return run_on_target(options, arguments, "Only this version", act, Latest::also_removed);
}

// An empty text is sent, since it clears.
Status annotate(const Target& target, const api::StringMap<std::string>& edit) {
  TENET_ASSIGN(const json::Value reply,
               target.registry.json(target.request("PUT").with_body(api::to_json(edit))));
  TENET_ASSIGN(VersionView now, target.registry.read<VersionView>(reply));
  const bool sets_state = edit.contains("state");
  if (sets_state) {
    // The reply tells no state to a caller who may change the subject but not read it.
    TENET_ASSIGN(now.own_state, api::parse_name<SchemaState>(edit.at("state")));
    now.state = std::max(now.state, now.own_state);
  }
  if (sets_state && target.version && now.state != now.own_state) {
    warn(fmt::format("The whole subject is {}, and that counts first", api::name_of(now.state)));
  }
  if (target.wants_json) return print_json(json::to_text(reply));
  if (sets_state)
    return print_text(fmt::format("{} is {}.\n", target.name(), api::name_of(now.state)));
  return print_text(fmt::format("{} is updated.\n{}", target.name(),
                                labelled_lines({{"Name", now.name}, {"Comment", now.comment}})));
}

Options::Setting& add_edit(Options& options, std::string flag, std::string value_name,
                           api::StringMap<std::string>& edit, const char* key, std::string help) {
  return options.add({std::move(flag), std::move(value_name), std::move(help), "",
                      [&edit, key](std::string_view text) {
                        edit[key] = text;
                        return Status();
                      }});
}

Exit set_state(Arguments arguments, SchemaState state, const std::string& verb,
               std::string description) {
  api::StringMap<std::string> edit{{"state", std::string(api::name_of(state))}};
  Options options("schema " + verb, std::move(description));
  const bool has_message = state != SchemaState::active;
  if (has_message) {
    add_edit(options, "message", "TEXT", edit, "message",
             "What clients are told: why, or what to use");
  }
  options.add_example(fmt::format("tenet schema {} gates-value --version 1{}", verb,
                                  has_message ? R"( --message "move to 2")" : ""));
  return run_on_target(options, arguments, "Only this version, and not the whole subject",
                       [&](const Target& target) { return annotate(target, edit); });
}

Exit deprecate(Arguments arguments) {
  return set_state(arguments, SchemaState::deprecated, "deprecate",
                   "Mark a subject or a version as outdated. Clients keep working, with a warning");
}

Exit disable(Arguments arguments) {
  return set_state(arguments, SchemaState::disabled, "disable",
                   "Refuse a subject or a version to producers and consumers alike");
}

Exit enable(Arguments arguments) {
  return set_state(arguments, SchemaState::active, "enable",
                   "Make a deprecated or disabled subject or version active again");
}

Exit edit(Arguments arguments) {
  api::StringMap<std::string> changes;
  Options options("schema edit", "Change a version's name or comment. Its ID stays the same");
  add_edit(options, "new-name", "NAME", changes, "name", R"(A label such as 2.0.0; "" clears it)");
  add_edit(options, "comment", "TEXT", changes, "comment", R"(What it is for; "" clears it)");
  options.add_example("tenet schema edit gates-value --version 2 --new-name 2.0.0");
  return run_on_target(options, arguments, "The version", [&](const Target& target) -> Status {
    if (!target.version) return fail(Code::invalid_setting, "--version is required");
    if (changes.empty()) return fail(Code::invalid_setting, "Give --new-name or --comment");
    return annotate(target, changes);
  });
}

}  // namespace

Exit schema(Arguments arguments) {
  constexpr std::array commands = {
      Command{"add", "Add a schema file as a new version", schema_add},
      Command{"list", "List subjects", schema_list},
      Command{"show", "List a subject's versions, or print one", show_schema},
      Command{"edit", "Change a version's name or comment", edit},
      Command{"deprecate", "Warn the clients of a subject or version", deprecate},
      Command{"disable", "Refuse a subject or version to clients", disable},
      Command{"enable", "Make it active again", enable},
      Command{"remove", "Remove a subject or version", remove_schema},
      Command{"restore", "Bring back what was removed", restore},
  };
  return dispatch("tenet schema", "Manage subjects and their versions", commands, arguments);
}

}  // namespace tenet::cli
