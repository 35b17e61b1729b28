// Prepares .proto text for libprotobuf's parser, which knows no limits, forgets how options and
// ranges were spelled, and refuses some files that Confluent has stored.
//
// The outline is the same declarations on one line. Each option, `reserved`, `extensions` and
// import path is lifted out, leaving its index in `lifted`: `option o=3;`, `[o=4]`, `import "5";`.
// The parser then attaches each index to the right declaration. The statements of one block share
// a stand-in, and so does each run of plain fields or constants.
#pragma once

#include <utility>

#include "base/limits.h"
#include "protobuf/plain_member.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

struct Lifted {
  enum class Kind { options, reserved, extensions, path };

  Kind kind = Kind::options;
  Ranges content;
  std::string path;
  size_t next = 0;  // The next statement of the same block, if any.
};

struct Outline {
  // The name of a field added at the start of each `extend` block.
  static constexpr std::string_view extend_marker = "Z9E";
  // Put before the name of each `map<K, V>` field.
  static constexpr std::string_view map_marker = "Z9M";
  // The name of a field or constant that stands for the run with its number.
  static constexpr std::string_view run_marker = "Z9R";

  std::string text;
  Syntax syntax = Syntax::unstated;
  std::vector<Lifted> lifted;
  std::vector<std::vector<PlainMember>> runs;
  // For each token, its offsets in `text` and in the source.
  std::vector<std::pair<uint32_t, uint32_t>> anchors;

  [[nodiscard]] uint32_t source_offset(size_t outline_offset) const;
};

Result<Outline> make_outline(std::string_view source, const Limits& limits);

// A name from the outline as the source spells it.
std::string source_name(std::string_view name);

}  // namespace tenet::protobuf
