#include "server/media_type.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tenet::server {
namespace {

constexpr std::array<std::string_view, 3> json_types = {
    preferred_media_type, "application/vnd.schemaregistry+json", "application/json"};

std::string_view without_parameters(std::string_view text) {
  return trim(text.substr(0, text.find(';')));
}

double quality_of(std::string_view range) {
  double quality = 1;
  const size_t at = range.find("q=");
  if (at != std::string_view::npos) std::from_chars(range.begin() + at + 2, range.end(), quality);
  return quality;
}

}  // namespace

Result<std::string_view> negotiate(std::string_view accept) {
  if (accept.empty() || accept.substr(0, accept.find(',')) == preferred_media_type)
    return preferred_media_type;
  std::string_view best;
  std::pair best_rank(0.0, true);
  const std::vector<std::string_view> ranges = split(accept, ',');
  for (const std::string_view type : json_types) {
    for (const std::string_view range : ranges) {
      const std::string_view name = without_parameters(range);
      const bool exact = equals_ignoring_case(name, type);
      if (!exact && name != "*/*" && name != "application/*" && name != "*") continue;
      if (const std::pair rank(quality_of(range), exact); rank > best_rank) {
        best = type;
        best_rank = rank;
      }
    }
  }
  if (!best.empty()) return best;
  return fail(Code::not_acceptable, "The Accept header must allow application/json or {}",
              preferred_media_type);
}

Status check_content_type(std::string_view content_type) {
  const std::string_view name = without_parameters(content_type);
  const auto is_it = [&](std::string_view type) { return equals_ignoring_case(name, type); };
  if (name.empty() || std::ranges::any_of(json_types, is_it) || is_it("application/octet-stream")) {
    return {};
  }
  return fail(Code::unsupported_media_type,
              "The Content-Type must be application/json or {}, not '{}'", preferred_media_type,
              excerpt(name));
}

}  // namespace tenet::server
