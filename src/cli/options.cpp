#include "cli/options.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <unistd.h>

#include "base/text.h"
#include "cli/config_file.h"
#include "cli/input.h"
#include "cli/output.h"

namespace tenet::cli {
namespace {

using Setting = Options::Setting;
using Settings = std::deque<Setting>;

// A setting's texts, and where they came from.
struct Given {
  std::vector<std::string> texts;
  std::string source;
};
using GivenValues = std::map<std::string, Given>;

constexpr std::array<std::pair<std::string_view, size_t>, 3> byte_units = {
    {{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}}};

std::string show_bytes(size_t bytes) {
  for (const auto& [unit, size] : byte_units) {
    if (bytes % size == 0) return fmt::format("{}{}", bytes / size, unit);
  }
  return std::to_string(bytes);
}

Result<size_t> parse_number(std::string_view text, bool is_bytes, size_t most) {
  std::string digits(text);
  size_t scale = 1;
  for (const auto& [unit, size] : byte_units) {
    if (!is_bytes || !text.ends_with(unit)) continue;
    digits = trim(text.substr(0, text.size() - unit.size()));
    scale = size;
  }
  std::erase(digits, '_');  // As TOML allows.
  const size_t number = parse_integer<size_t>(digits).value_or(0);
  if (number >= 1 && number <= most / scale) return number * scale;
  return fail(Code::bad_request, "'{}' is not a whole number from 1 to {}", text,
              is_bytes ? show_bytes(most) : std::to_string(most));
}

std::string variable_for(std::string name) {
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return "TENET_" + name;
}

std::string label_of(const Setting& setting) {
  return setting.is_positional ? setting.value_name : "--" + setting.name;
}

Status read_config(const std::string& path, const Settings& settings, GivenValues& values) {
  TENET_ASSIGN(const std::string text, read_text(path));
  const Result<std::vector<ConfigEntry>> entries = parse_config(text);
  if (!entries) return fail(Code::bad_request, "{}, {}", path, entries.error().message);
  for (const auto& [key, value, line] : *entries) {
    const std::string place = fmt::format("{}, line {}", path, line);
    std::string name = key;
    std::ranges::replace(name, '_', '-');
    if (std::ranges::find(settings, name, &Setting::name) == settings.end()) {
      return fail(Code::bad_request, "{}: there is no setting '{}'", place, excerpt(key));
    }
    if (!values.try_emplace(name, Given{{value}, fmt::format("{}: {}", place, key)}).second) {
      return fail(Code::bad_request, "{}: '{}' is set twice", place, key);
    }
  }
  return {};
}

// What follows the name may be a password.
Error unexpected(std::string_view argument) {
  const size_t stop = argument.find_first_of("=:");
  return {Code::bad_request,
          fmt::format("'{}{}' was not expected here; see --help", excerpt(argument.substr(0, stop)),
                      stop == std::string_view::npos ? "" : "...")};
}

void declare(CLI::App& app, const Setting& setting) {
  std::string names = label_of(setting);
  for (const std::string& name : setting.other_names) {
    names += (name.size() == 1 ? ",-" : ",--") + name;
  }
  std::string help = setting.help;
  if (!setting.shown_default.empty()) help += fmt::format(" [{}]", setting.shown_default);
  if (setting.is_required) help += " (required)";
  CLI::Option* option = setting.value_name.empty() ? app.add_flag(names) : app.add_option(names);
  option->description(help)->type_name(setting.is_positional ? "" : setting.value_name);
  if (!setting.is_positional) option->take_all();
  if (setting.is_positional && setting.repeats) option->expected(1, -1)->allow_extra_args();
  if (!setting.bare_value.empty()) option->expected(0, 1)->default_str(setting.bare_value);
}

// A misspelt one cannot be an error, since other programs set variables too.
void warn_of_unknown_variables(const Settings& settings) {
  // The other commands' own, and what Kubernetes sets for a service named `tenet`.
  constexpr std::array others = {"TENET_CONFIG",           "TENET_URL",    "TENET_CA_CERT",
                                 "TENET_CLIENT_",          "TENET_TOKEN=", "TENET_PASSWORD",
                                 "TENET_BOOTSTRAP_SERVER", "TENET_PORT",   "TENET_SERVICE_"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    const auto is_named = [&](const Setting& it) { return variable_for(it.name) == name; };
    if (!name.starts_with("TENET_") || std::ranges::any_of(settings, is_named) ||
        std::ranges::any_of(others, [&](const char* start) { return text.starts_with(start); })) {
      continue;
    }
    warn(fmt::format("The variable {} is no setting, and is ignored", excerpt(name)));
  }
}

// Each source overwrites the one before.
Status set_all(const CLI::App& app, const std::string& config_file, const Settings& settings) {
  GivenValues values;
  if (!config_file.empty()) TENET_TRY(read_config(config_file, settings, values));
  for (const Setting& setting : settings) {
    Given& given = values[setting.name];
    const std::string variable = variable_for(setting.name);
    const char* text = setting.is_variable ? std::getenv(variable.c_str()) : nullptr;
    if (text != nullptr && *text != '\0') given = {{text}, variable};
    const std::string label = label_of(setting);
    if (const CLI::Option* flag = app.get_option(label); *flag) given = {flag->results(), label};

    if (given.texts.empty()) {
      if (setting.is_required) return fail(Code::bad_request, "{} is required", label);
      continue;
    }
    for (const std::string& use :
         std::span(given.texts).last(setting.repeats ? given.texts.size() : 1)) {
      const Status set = setting.set(use.empty() ? setting.bare_value : use);
      if (!set) return fail(set.error().code, "{}: {}", given.source, set.error().message);
    }
  }
  return {};
}

}  // namespace

Setting& Setting::also(std::string other_name) {
  other_names.push_back(std::move(other_name));
  return *this;
}

Setting& Setting::if_bare(std::string value) {
  bare_value = std::move(value);
  return *this;
}

Setting& Setting::positional() {
  is_positional = true;
  return *this;
}

Setting& Setting::required() {
  is_required = true;
  return *this;
}

Setting& Setting::repeatable() {
  repeats = true;
  return *this;
}

Setting& Options::add(Setting setting) {
  setting.is_variable = sources_ == Sources::flags_variables_and_file;
  return settings_.emplace_back(std::move(setting));
}

Setting& Options::add_switch(std::string name, bool& target, std::string help) {
  return add({std::move(name), "", std::move(help), "", [&target](std::string_view text) -> Status {
                TENET_ASSIGN(target, parse_switch(text));
                return {};
              }});
}

Setting& Options::add_text(std::string name, std::string value_name, std::string& target,
                           std::string help) {
  return add({std::move(name), std::move(value_name), std::move(help), target,
              [&target](std::string_view text) -> Status {
                if (text.empty()) return fail(Code::bad_request, "it cannot be empty");
                target = text;
                return {};
              }});
}

Setting& Options::add_choice(std::string name, std::vector<std::string> choices,
                             std::string& target, std::string help) {
  const std::string listed = CLI::detail::join(choices, "|");
  return add({std::move(name), listed, std::move(help), target,
              [&target, choices = std::move(choices), listed](std::string_view text) -> Status {
                for (const std::string& choice : choices) {
                  if (!equals_ignoring_case(choice, text)) continue;
                  target = choice;
                  return {};
                }
                return fail(Code::bad_request, "'{}' is not one of {}", text, listed);
              }});
}

Setting& Options::add_list(std::string name, std::string value_name,
                           std::vector<std::string>& target, std::string help) {
  return add({std::move(name), std::move(value_name) + ",...", std::move(help), "",
              [&target](std::string_view text) {
                for (const std::string_view item : split(text, ','))
                  target.emplace_back(trim(item));
                std::erase(target, "");
                return Status();
              }})
      .repeatable();
}

Setting& Options::add_repeated(std::string name, std::string value_name,
                               std::vector<std::string>& target, std::string help) {
  return add({std::move(name), std::move(value_name), std::move(help), "",
              [&target](std::string_view text) {
                target.emplace_back(text);
                return Status();
              }})
      .repeatable();
}

Setting& Options::add_number(std::string name, size_t& target, size_t most, std::string help) {
  const bool is_bytes = name.ends_with("bytes");
  const std::string shown = is_bytes ? show_bytes(target) : std::to_string(target);
  return add({std::move(name), is_bytes ? "SIZE" : "N", std::move(help), target == 0 ? "" : shown,
              [&target, is_bytes, most](std::string_view text) -> Status {
                TENET_ASSIGN(target, parse_number(text, is_bytes, most));
                return {};
              }});
}

Result<bool> parse_switch(std::string_view text) {
  if (equals_ignoring_case(text, "true") || text == "1") return true;
  if (equals_ignoring_case(text, "false") || text == "0") return false;
  return fail(Code::bad_request, "'{}' is neither true nor false", text);
}

std::string Options::footer() const {
  std::vector<std::string> paragraphs;
  if (sources_ == Sources::flags_variables_and_file) {
    paragraphs.emplace_back(
        "Each option is also a variable (--log-level is TENET_LOG_LEVEL) and a key in the config "
        "file.\nA flag beats a variable, which beats the file.");
  }
  if (!examples_.empty())
    paragraphs.push_back("Examples:\n  " + CLI::detail::join(examples_, "\n  "));
  return CLI::detail::join(paragraphs, "\n\n");
}

std::optional<Exit> Options::parse(Arguments arguments) {
  CLI::App app(description_, "tenet " + command_);
  app.get_formatter()->column_width(38);
  app.footer(footer());
  std::string config_file;
  if (sources_ == Sources::flags_variables_and_file) {
    if (const char* variable = std::getenv("TENET_CONFIG")) config_file = variable;
    app.add_option("--config", config_file, "A TOML file of `name = value` lines")
        ->type_name("FILE");
  }
  for (const Setting& setting : settings_) declare(app, setting);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ExtrasError&) {
    return report(unexpected(app.remaining().front()), Exit::wrong_usage);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::done : Exit::wrong_usage;
  }
  if (sources_ == Sources::flags_variables_and_file) warn_of_unknown_variables(settings_);
  const Status applied = set_all(app, config_file, settings_);
  if (!applied) return report(applied.error(), Exit::wrong_usage);
  return std::nullopt;
}

}  // namespace tenet::cli
