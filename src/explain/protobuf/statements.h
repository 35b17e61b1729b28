// Where each statement of a .proto text is, which parsing does not keep.
#pragma once

#include <string_view>
#include <vector>

#include "explain/text_edits.h"

namespace tenet::protobuf::advice {

struct Statement : explain::Span {
  // The words, strings and symbols before its options or body, as views of the text.
  std::vector<std::string_view> tokens;
  bool has_body = false;  // Then `end` is just past its closing brace.
  std::vector<Statement> body;

  [[nodiscard]] std::string_view keyword() const { return tokens.empty() ? "" : tokens.front(); }
  // The token before the `=` of a field or group; null in any other statement.
  [[nodiscard]] const std::string_view* field_name() const;
  // The name of a block of this kind, such as "oneof"; empty for any other statement.
  [[nodiscard]] std::string_view block_name(std::string_view kind) const;
};

// The file as one statement, whose body is all the others. `parse` must have accepted the text.
Statement read_statements(std::string_view text);

}  // namespace tenet::protobuf::advice
