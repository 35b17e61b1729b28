#include "cli/options.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/text.h"

namespace tenet::cli {
namespace {

using Setting = Options::Setting;

// A setting's text, and where it came from.
struct Given {
  std::string text;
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
  std::string_view digits = text;
  size_t scale = 1;
  for (const auto& [unit, size] : byte_units) {
    if (!is_bytes || !text.ends_with(unit)) continue;
    digits = trim(text.substr(0, text.size() - unit.size()));
    scale = size;
  }
  const size_t number = parse_integer<size_t>(digits).value_or(0);
  if (number >= 1 && number <= most / scale) return number * scale;
  return fail(Code::bad_request, "'{}' is not a whole number from 1 to {}", text,
              is_bytes ? show_bytes(most) : std::to_string(most));
}

std::string variable_for(std::string name) {
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return "TENET_" + name;
}

Status read_file(const std::string& path, const std::vector<Setting>& settings,
                 GivenValues& values) {
  std::ifstream file(path);
  std::string text;
  if (std::getline(file, text, '\0'); !file.is_open() || file.bad()) {
    return fail(Code::bad_request, "Cannot read the config file {}: {}", path,
                std::generic_category().message(errno));
  }
  if (!file.eof() || !is_valid_utf8(text)) {
    return fail(Code::bad_request, "The config file {} is not UTF-8 text", path);
  }
  std::istringstream lines{std::string(without_byte_order_mark(text))};
  for (const CLI::ConfigItem& item : CLI::ConfigTOML().from_config(lines)) {
    const std::string key = item.fullname();
    const std::string name = CLI::detail::find_and_replace(key, "_", "-");
    if (std::ranges::find(settings, name, &Setting::name) == settings.end()) {
      return fail(Code::bad_request, "{}: there is no setting '{}'", path, key);
    }
    values[name] = {CLI::detail::join(item.inputs), fmt::format("{} in {}", key, path)};
  }
  return {};
}

// Each source overwrites the one before.
Status gather(const CLI::App& app, const std::string& config_file,
              const std::vector<Setting>& settings, GivenValues& values) {
  if (!config_file.empty()) TENET_TRY(read_file(config_file, settings, values));
  for (const Setting& setting : settings) {
    const std::string variable = variable_for(setting.name);
    if (const char* text = std::getenv(variable.c_str()); text != nullptr && *text != '\0') {
      values[setting.name] = {text, variable};
    }
    const CLI::Option* flag = app.get_option("--" + setting.name);
    if (flag->count() == 0) continue;
    const bool is_list = setting.value_name.ends_with("...");
    values[setting.name] = {is_list ? CLI::detail::join(flag->results()) : flag->results().back(),
                            flag->get_name()};
  }
  return {};
}

}  // namespace

void Options::add_switch(std::string name, bool& target, std::string help) {
  add({std::move(name), "", std::move(help), "", [&target](std::string_view text) -> Status {
         target = equals_ignoring_case(text, "true") || text == "1";
         if (target || equals_ignoring_case(text, "false") || text == "0") return {};
         return fail(Code::bad_request, "'{}' is neither true nor false", text);
       }});
}

void Options::add_text(std::string name, std::string value_name, std::string& target,
                       std::string help) {
  add({std::move(name), std::move(value_name), std::move(help), target,
       [&target](std::string_view text) -> Status {
         if (text.empty()) return fail(Code::bad_request, "it cannot be empty");
         target = text;
         return {};
       }});
}

void Options::add_list(std::string name, std::string value_name, std::vector<std::string>& target,
                       std::string help) {
  add({std::move(name), std::move(value_name) + ",...", std::move(help), "",
       [&target](std::string_view text) {
         for (const std::string_view item : split(text, ',')) target.emplace_back(trim(item));
         std::erase(target, "");
         return Status();
       }});
}

void Options::add_number(std::string name, size_t& target, size_t most, std::string help) {
  const bool is_bytes = name.ends_with("bytes");
  add({std::move(name), is_bytes ? "SIZE" : "N", std::move(help),
       is_bytes ? show_bytes(target) : std::to_string(target),
       [&target, is_bytes, most](std::string_view text) -> Status {
         TENET_ASSIGN(target, parse_number(text, is_bytes, most));
         return {};
       }});
}

std::optional<Exit> Options::parse(Arguments arguments) {
  CLI::App app(description_, "tenet " + command_);
  app.get_formatter()->column_width(38);
  app.footer(
      "Each option is also a variable (--log-level is TENET_LOG_LEVEL) and a key in the config "
      "file.\nA flag beats a variable, which beats the file.");
  const char* config_variable = std::getenv("TENET_CONFIG");
  std::string config_file = config_variable != nullptr ? config_variable : "";
  app.add_option("--config", config_file, "A TOML file of `name = value` lines")->type_name("FILE");
  for (const Setting& setting : settings_) {
    const std::string flag = "--" + setting.name;
    const std::string help = setting.shown_default.empty()
                                 ? setting.help
                                 : fmt::format("{} [{}]", setting.help, setting.shown_default);
    CLI::Option* option = setting.value_name.empty() ? app.add_flag(flag) : app.add_option(flag);
    option->description(help)->type_name(setting.value_name)->take_all();
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::done : Exit::wrong_usage;
  }

  GivenValues values;
  if (const Status read = gather(app, config_file, settings_, values); !read) {
    return report(read.error(), Exit::wrong_usage);
  }
  for (const auto& [name, given] : values) {
    const Status set = std::ranges::find(settings_, name, &Setting::name)->set(given.text);
    if (set) continue;
    return report({set.error().code, given.source + ": " + set.error().message}, Exit::wrong_usage);
  }
  return std::nullopt;
}

}  // namespace tenet::cli
