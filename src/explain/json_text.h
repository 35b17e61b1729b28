// Edits a JSON text in place. What is added is laid out like its neighbours.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "explain/text_edits.h"

namespace tenet::explain {

// Where a value stands in the text.
struct JsonSpan : Span {
  char opener = 0;          // Its first character: '{', '[', '"' and so on.
  std::string key;          // Of a member.
  size_t member_begin = 0;  // Where the key starts; of an item, `begin`.
  std::vector<JsonSpan> parts;

  // The member that a parser keeps: the last with that key. Null if there is none.
  [[nodiscard]] const JsonSpan* find(std::string_view member_key) const;
};

class JsonText {
 public:
  // `json::parse` must have accepted `text`, which must outlive this. It may have comments.
  explicit JsonText(std::string_view text);

  [[nodiscard]] const JsonSpan& root() const { return root_; }
  [[nodiscard]] std::string_view source(const JsonSpan& value) const {
    return edits_.original(value);
  }
  // The content of a string; empty for null and for any other value.
  [[nodiscard]] std::string string(const JsonSpan* value) const;

  // Compact JSON with a space after each colon and comma, if this text has them. Any other JSON
  // stays as it is.
  [[nodiscard]] std::string spaced(std::string_view json) const;

  // `json` is JSON text. Each is false, and changes nothing, if it collides with an earlier edit.
  bool replace(const JsonSpan& value, std::string_view json);
  bool set_member(const JsonSpan& object, std::string_view key, std::string_view json);
  bool append_item(const JsonSpan& array, std::string_view json);
  // Appends to the array under `key`, which is added if need be.
  bool append_to_member(const JsonSpan& object, std::string_view key, std::string_view json);
  // Makes `value` the first item of a new array, with `json` after it.
  bool wrap_in_array(const JsonSpan& value, std::string_view json);
  // `part` is a member or item of `whole`.
  bool erase(const JsonSpan& whole, const JsonSpan& part);
  bool erase_member(const JsonSpan& object, std::string_view key);

  [[nodiscard]] bool changed() const { return !edits_.empty(); }
  [[nodiscard]] std::string edited() const { return edits_.edited(); }

 private:
  [[nodiscard]] std::string_view gap_in(const JsonSpan& whole) const;

  TextEdits edits_;
  JsonSpan root_;
  std::string_view space_;  // After a colon or comma: none if the text is compact.
  std::set<const JsonSpan*> grown_;
  std::set<const JsonSpan*> shrunk_;
  std::set<std::pair<const JsonSpan*, std::string>> added_members_;
};

}  // namespace tenet::explain
