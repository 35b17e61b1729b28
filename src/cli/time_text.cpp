#include "cli/time_text.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/text.h"

namespace tenet::cli {
namespace {

std::optional<int64_t> seconds_in(std::string_view span) {
  constexpr auto units = std::to_array<std::pair<char, int64_t>>(
      {{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86'400}, {'w', 604'800}});
  for (const auto& [letter, seconds] : units) {
    if (!span.ends_with(letter)) continue;
    if (const auto count = parse_integer<uint32_t>(span.substr(0, span.size() - 1))) {
      return *count * seconds;
    }
  }
  return std::nullopt;
}

std::optional<int64_t> seconds_at(std::string text) {
  if (text.ends_with(" UTC")) text.resize(text.size() - 4);
  std::ranges::replace(text, 'T', ' ');
  for (const char* layout : {"%F", "%F %R", "%F %T", "%F %R%z", "%F %T%z"}) {
    std::tm parts{};
    const char* rest = strptime(text.c_str(), layout, &parts);
    if (rest == nullptr || *rest != '\0') continue;
    const std::tm given = parts;
    const std::time_t seconds = timegm(&parts);
    // timegm turns 30 February into a day of March.
    if (parts.tm_mday == given.tm_mday) return seconds - given.tm_gmtoff;
  }
  return std::nullopt;
}

}  // namespace

std::string format_time(int64_t time_ms) {
  const std::time_t seconds = time_ms / 1000;
  std::tm parts{};
  if (time_ms == 0 || gmtime_r(&seconds, &parts) == nullptr) return {};
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T UTC", &parts)};
}

Result<int64_t> parse_time(std::string_view text, int64_t now_ms) {
  if (const auto ago = seconds_in(text)) return std::max<int64_t>(now_ms - (*ago * 1000), 0);
  if (const auto at = seconds_at(std::string(text))) return std::max<int64_t>(*at * 1000, 0);
  return fail(Code::invalid_setting,
              "'{}' is not a time such as 2025-02-03, 2025-02-03T09:15:00Z, 15m, 2h or 7d",
              excerpt(text));
}

}  // namespace tenet::cli
