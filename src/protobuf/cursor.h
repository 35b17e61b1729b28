// Steps through .proto text by Confluent's lexical rules, which are looser than protoc's: a word
// may hold '-' and '.', and a string may hold any character and any escape.
#pragma once

#include <string>
#include <string_view>

#include "base/failure.h"

namespace tenet::protobuf {

struct Literal {
  std::string text;   // A numeric escape is a character.
  std::string bytes;  // A numeric escape is a byte.
};

// Every call first skips white space and comments.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) {}

  bool at_end();
  // Zero at the end.
  char peek();
  bool at_string();
  bool take(char symbol);
  Status expect(char symbol);
  // Empty if no word comes next.
  std::string_view word();
  // Joins adjacent literals.
  Result<Literal> string();

  size_t offset();
  [[nodiscard]] Failure error(std::string_view cause);

 private:
  void skip_blanks();
  void read_escape(Literal& literal);

  std::string_view text_;
  size_t next_ = 0;
};

bool is_word(std::string_view text);

// "Invalid Protobuf schema at line 2, column 5: cause"
[[nodiscard]] Failure error_at(std::string_view text, size_t offset, std::string_view cause);

}  // namespace tenet::protobuf
