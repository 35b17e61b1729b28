// Changes to a user's text that leave the rest of it, comments and layout included, as it was.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace tenet::explain {

struct Span {
  size_t begin = 0;
  size_t end = 0;
};

// Offsets are those of the original text, which must outlive this.
class TextEdits {
 public:
  explicit TextEdits(std::string_view text) : text_(text) {}

  // Each is false, and changes nothing, if it overlaps an earlier edit. Insertions at one offset
  // keep their order.
  bool replace(Span span, std::string_view replacement);
  bool insert(size_t offset, std::string_view addition) {
    return replace({offset, offset}, addition);
  }

  [[nodiscard]] bool empty() const { return edits_.empty(); }
  [[nodiscard]] std::string edited() const;

  [[nodiscard]] std::string_view original() const { return text_; }
  [[nodiscard]] std::string_view original(Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }
  // What sets the item at `offset` apart: its line break and indentation, else a space or nothing.
  [[nodiscard]] std::string_view gap_before(size_t offset) const;

 private:
  std::string_view text_;
  std::map<std::pair<size_t, size_t>, std::string> edits_;
};

}  // namespace tenet::explain
