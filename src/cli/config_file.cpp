// CLI11's reader cuts a quoted value at a #, splits a bare one at spaces, and takes a line with no
// `=` as "true", each without a word. A TOML library would refuse `listen = 127.0.0.1:8081`.
#include "cli/config_file.h"

#include <algorithm>

#include "base/text.h"
#include "json/parse.h"

namespace tenet::cli {
namespace {

class ConfigReader {
 public:
  explicit ConfigReader(std::string_view text) : rest_(text) {}

  Result<std::vector<ConfigEntry>> entries() {
    std::vector<ConfigEntry> entries;
    for (skip_empty_lines(); !rest_.empty(); skip_empty_lines()) {
      if (rest_.starts_with('[')) return fault("this file has no [sections]");
      ConfigEntry& entry = entries.emplace_back(ConfigEntry{.line = line_});
      TENET_ASSIGN(entry.name, word("=\r\n"));
      if (!take('=')) return fault("expected `name = value`");
      TENET_ASSIGN(entry.value, starts_list() ? list() : word("\r\n"));
      skip_comment();
      if (!rest_.empty() && !at_line_end()) return fault("there is more text after the value");
    }
    return entries;
  }

 private:
  [[nodiscard]] Failure fault(std::string_view what) const {
    return fail(Code::invalid_setting, "line {}: {}", line_, what);
  }
  [[nodiscard]] bool at_line_end() const {
    return rest_.starts_with('\n') || rest_.starts_with('\r');
  }
  void skip_to(size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }
  void skip_spaces() { skip_to(rest_.find_first_not_of(" \t")); }

  bool take(char mark) {
    skip_spaces();
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip_comment() {
    if (take('#')) skip_to(rest_.find_first_of("\r\n"));
  }

  void skip_empty_lines() {
    for (skip_comment(); at_line_end(); skip_comment()) {
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
      ++line_;
    }
  }

  // A bare IPv6 address, as in `[::1]:8081`, starts with a bracket too.
  bool starts_list() {
    skip_spaces();
    const size_t stop = rest_.find_first_of("]\r\n\"'");
    const bool is_address = stop != std::string_view::npos && rest_.substr(stop).starts_with("]:");
    return !is_address && take('[');
  }

  Result<std::string> list() {
    std::string items;
    for (skip_empty_lines(); !take(']'); skip_empty_lines()) {
      if (rest_.empty()) return fault("the list has no closing ]");
      TENET_ASSIGN(const std::string item, word(",]\r\n"));
      items.append(items.empty() ? "" : ",").append(item);
      skip_empty_lines();
      if (!take(',') && !rest_.starts_with(']')) return fault("expected , or ] in the list");
    }
    return items;
  }

  // A quoted text, or a bare one that ends at one of `stops` or at a # that follows a space.
  Result<std::string> word(std::string_view stops) {
    skip_spaces();
    if (rest_.starts_with('"') || rest_.starts_with('\'')) return quoted(rest_.front());
    if (rest_.starts_with("“") || rest_.starts_with("‘")) return fault("use straight quotes");
    std::string_view text = rest_.substr(0, rest_.find_first_of(stops));
    text = text.substr(0, text.starts_with('#') ? 0 : std::min(text.find(" #"), text.find("\t#")));
    rest_.remove_prefix(text.size());
    return std::string(trim(text));
  }

  Result<std::string> quoted(char quote) {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != quote && rest_[end] != '\n') {
      end += quote == '"' && rest_[end] == '\\' ? 2 : 1;
    }
    if (end >= rest_.size() || rest_[end] != quote) return fault("the closing quote is missing");
    const std::string_view text = rest_.substr(0, end + 1);
    rest_.remove_prefix(text.size());
    if (quote == '\'') return std::string(text.substr(1, end - 1));
    const Result<json::Value> value = json::parse(text);
    if (!value) return fault("bad escape: double each backslash, or use single quotes");
    return *value->if_string();
  }

  std::string_view rest_;
  size_t line_ = 1;
};

}  // namespace

Result<std::vector<ConfigEntry>> parse_config(std::string_view text) {
  return ConfigReader(text).entries();
}

}  // namespace tenet::cli
