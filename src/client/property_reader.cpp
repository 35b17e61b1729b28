#include "client/property_reader.h"

#include "base/text.h"

namespace tenet::client {
namespace {

// TOPIC_RECORD, TopicRecord and topic-record are one word.
std::string letters_of(std::string_view word) {
  std::string letters(word);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
  return letters;
}

}  // namespace

std::optional<std::string_view> PropertyReader::find(std::string_view name) const {
  auto found = properties_.find(prefix_ + std::string(name));
  if (found == properties_.end()) found = properties_.find(name);
  if (found == properties_.end()) return std::nullopt;
  return found->second;
}

bool PropertyReader::flag(std::string_view name, bool fallback) {
  return choice(name, fallback, {"false", "true"});
}

int32_t PropertyReader::integer(std::string_view name, int32_t fallback, int32_t least) {
  const std::optional<std::string_view> given = find(name);
  if (!given) return fallback;
  const std::optional<int32_t> number = parse_integer<int32_t>(trim(*given));
  if (number && *number >= least) return *number;
  refuse(name, fmt::format("must be a whole number from {} to {}, not '{}'", least, INT32_MAX,
                           excerpt(*given)));
  return fallback;
}

void PropertyReader::refuse(std::string_view name, std::string_view fault) {
  if (!status_) return;
  std::string spelled = prefix_ + std::string(name);
  if (!properties_.contains(spelled)) spelled = name;
  status_ = fail(Code::invalid_setting, "The setting {} {}", spelled, fault);
}

std::optional<size_t> PropertyReader::position_among(std::string_view name,
                                                     std::span<const std::string_view> choices,
                                                     std::string_view suffix) {
  const std::optional<std::string_view> given = find(name);
  if (!given) return std::nullopt;
  std::string_view word = trim(*given);
  if (!suffix.empty() && word.ends_with(suffix)) {
    word.remove_suffix(suffix.size());
    word = split(word, '.').back();
  }
  std::string listed;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (equals_ignoring_case(letters_of(word), letters_of(choices[i]))) return i;
    listed.append(i == 0 ? "" : ", ").append(choices[i]);
  }
  refuse(name, fmt::format("must be one of {}, not '{}'", listed, excerpt(*given)));
  return std::nullopt;
}

}  // namespace tenet::client
