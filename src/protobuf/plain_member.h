// A short cut for the statements that make up most of any file: `repeated Line lines = 3;`,
// `map<string, Line> by_code = 4;` and `RED = 1;`. For each of them libprotobuf's parser would
// record source locations, which cannot be turned off and is most of its time. Anything else, and
// so every error, is left to that parser.
#pragma once

#include "protobuf/cursor.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// Points into the source.
struct PlainMember {
  std::string_view name;
  int32_t number = 0;
  // Of a field.
  Label label = Label::none;
  std::string_view type;     // Of a map, the value's.
  std::string_view map_key;  // Empty unless it is a map.
  const char* type_start = nullptr;
  size_t options = 0;  // Their index among what the outline lifts.
};

// `first` is the statement's first word, already read. On success the cursor moves to the
// `[` or `;` after the number; otherwise it stays.
std::optional<PlainMember> take_plain_field(std::string_view first, Cursor& cursor, Syntax syntax);
// A member of a oneof, which has no label.
std::optional<PlainMember> take_plain_alternative(std::string_view first, Cursor& cursor);
std::optional<PlainMember> take_plain_constant(std::string_view first, Cursor& cursor);

}  // namespace tenet::protobuf
