#include "cli/properties.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "cli/input.h"
#include "json/parse.h"

namespace tenet::cli {
namespace {

constexpr std::string_view blanks = " \t\f";

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

// Removes the first line from `text`, and returns it without its indentation and its end.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return skip_blanks(line);
}

bool continues(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

// A run of \uXXXX escapes is JSON too, whose parser knows how to join surrogate pairs.
Result<std::string> take_unicode_escapes(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && text.substr(length).starts_with("\\u")) length += 6;
  const std::string_view escapes = text.substr(0, length);
  text.remove_prefix(escapes.size());
  const Result<json::Value> value = json::parse(fmt::format("\"{}\"", escapes));
  if (value) return *value->if_string();
  return fail(Code::invalid_setting,
              R"(\u must be followed by four hexadecimal digits; write \\ for a backslash)");
}

// Removes from `text` what comes before the first of `stops` that is not escaped.
Result<std::string> take_unescaped(std::string_view& text, std::string_view stops) {
  constexpr std::string_view letters = "tnrf";
  constexpr std::string_view controls = "\t\n\r\f";
  std::string out;
  while (!text.empty() && stops.find(text.front()) == std::string_view::npos) {
    if (text.starts_with("\\u")) {
      TENET_ASSIGN(const std::string characters, take_unicode_escapes(text));
      out += characters;
    } else if (text.front() == '\\' && text.size() > 1) {
      const size_t control = letters.find(text[1]);
      out += control == std::string_view::npos ? text[1] : controls[control];
      text.remove_prefix(2);
    } else {
      out += text.front();
      text.remove_prefix(1);
    }
  }
  return out;
}

// Kafka trims its settings, but white space can be the whole point of a separator.
void store(Properties& properties, std::string_view name, std::string_view value) {
  const bool is_literal =
      name.ends_with(".separator") || name.ends_with(".delimiter") || name.starts_with("null.");
  properties[std::string(name)] = is_literal ? value : trim(value);
}

Status read_entry(std::string_view entry, Properties& properties) {
  TENET_ASSIGN(const std::string name, take_unescaped(entry, "=: \t\f"));
  entry = skip_blanks(entry);
  if (entry.starts_with('=') || entry.starts_with(':')) entry = skip_blanks(entry.substr(1));
  TENET_ASSIGN(const std::string value, take_unescaped(entry, ""));
  store(properties, name, value);
  return {};
}

}  // namespace

Result<Properties> parse_properties(std::string_view text) {
  Properties properties;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    if (line.empty() || line.starts_with('#') || line.starts_with('!')) continue;
    std::string entry;
    for (; continues(line); line = take_line(text), ++number)
      entry += line.substr(0, line.size() - 1);
    const Status read = read_entry(entry.append(line), properties);
    if (!read) return fail(read.error().code, "line {}: {}", number, read.error().message);
  }
  return properties;
}

Options::Setting& add_property_flag(Options& options, std::string name, Properties& target,
                                    std::string help) {
  const auto set = [&target](std::string_view text) -> Status {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      return fail(Code::invalid_setting, "expected NAME=VALUE");
    }
    store(target, trim(text.substr(0, equals)), text.substr(equals + 1));
    return {};
  };
  return options.add({std::move(name), "NAME=VALUE", std::move(help), "", set}).repeatable();
}

Options::Setting& add_properties_file(Options& options, std::string name, Properties& target,
                                      std::string help) {
  const auto set = [&target](std::string_view path) -> Status {
    TENET_ASSIGN(const std::string text, read_text(std::string(path)));
    const Result<Properties> read = parse_properties(text);
    if (!read) return fail(read.error().code, "{}, {}", input_name(path), read.error().message);
    for (const auto& [property, value] : *read) target[property] = value;
    return {};
  };
  return options.add({std::move(name), "FILE", std::move(help), "", set}).repeatable();
}

Options::Setting& add_property_alias(Options& options, std::string name, std::string value_name,
                                     Properties& target, std::string property, std::string help) {
  const auto set = [&target, property = std::move(property)](std::string_view text) -> Status {
    if (text.empty()) return fail(Code::invalid_setting, "it cannot be empty");
    store(target, property, text);
    return {};
  };
  return options.add({std::move(name), std::move(value_name), std::move(help), "", set});
}

void default_property(Properties& properties, const char* name, const char* variable,
                      const char* fallback) {
  const char* value = std::getenv(variable);
  properties.try_emplace(name, value != nullptr && *value != '\0' ? value : fallback);
}

}  // namespace tenet::cli
