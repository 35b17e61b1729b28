#include "explain/phrases.h"

#include <algorithm>

#include "base/failure.h"

namespace tenet::explain {

std::string backquoted(std::string_view name) { return fmt::format("`{}`", excerpt(name)); }

std::string listed(std::span<const std::string_view> names) {
  const size_t shown = std::min<size_t>(names.size(), 5);
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
    text += backquoted(names[i]);
  }
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

std::string joined(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : ", ").append(word);
  return text;
}

}  // namespace tenet::explain
