#include "explain/text_edits.h"

namespace tenet::explain {

bool TextEdits::replace(Span span, std::string_view replacement) {
  const std::pair key(span.begin, span.end);
  const auto next = edits_.lower_bound(key);
  if (next != edits_.end() && next->first.first < span.end) return false;
  if (next != edits_.begin() && std::prev(next)->first.second > span.begin) return false;
  edits_[key] += replacement;
  return true;
}

std::string TextEdits::edited() const {
  std::string result;
  size_t copied = 0;
  for (const auto& [span, replacement] : edits_) {
    result.append(original({copied, span.first})).append(replacement);
    copied = span.second;
  }
  return result.append(text_.substr(copied));
}

std::string_view TextEdits::gap_before(size_t offset) const {
  const std::string_view before = text_.substr(0, offset);
  size_t start = before.find_last_not_of(" \t") + 1;
  if (before.substr(0, start).ends_with('\n')) --start;
  if (before.substr(0, start).ends_with('\r')) --start;
  const std::string_view gap = before.substr(start);
  return gap.starts_with('\n') || gap.starts_with('\r') ? gap : gap.substr(0, 1);
}

}  // namespace tenet::explain
