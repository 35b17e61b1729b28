#include "explain/protobuf/statements.h"

#include <algorithm>

#include "base/text.h"
#include "protobuf/cursor.h"

namespace tenet::protobuf::advice {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : text_(text),
        skipped_(text.size() - without_byte_order_mark(text).size()),
        cursor_(text.substr(skipped_)) {}

  // Recurses no deeper than the parser did.
  std::vector<Statement> body() {
    std::vector<Statement> statements;
    while (!cursor_.at_end() && cursor_.peek() != '}') {
      if (!cursor_.take(';')) statements.push_back(statement());
    }
    return statements;
  }

 private:
  size_t offset() { return skipped_ + cursor_.offset(); }

  std::string_view token() {
    const size_t start = offset();
    if (cursor_.at_string()) {
      std::ignore = cursor_.string();
      return text_.substr(start, 1);
    }
    const std::string_view word = cursor_.word();
    if (!word.empty() || cursor_.at_end()) return word;
    cursor_.take(cursor_.peek());
    return text_.substr(start, 1);
  }

  Statement statement() {
    Statement found;
    found.begin = offset();
    size_t depth = 0;  // Inside an option's value, where braces open no body.
    while (!cursor_.at_end() && (depth > 0 || cursor_.peek() != '}')) {
      found.end = offset() + 1;
      const std::string_view next = token();
      if (next == "[" || (next == "{" && (depth > 0 || found.keyword() == "option"))) {
        ++depth;
      } else if (depth > 0) {
        if (next == "]" || next == "}") --depth;
      } else if (next == "{") {
        found.has_body = true;
        found.body = body();
        found.end = std::min(offset() + 1, text_.size());
        cursor_.take('}');
        break;
      } else if (next == ";") {
        break;
      } else {
        found.tokens.push_back(next);
      }
    }
    return found;
  }

  std::string_view text_;
  size_t skipped_;
  Cursor cursor_;
};

}  // namespace

const std::string_view* Statement::field_name() const {
  const auto equals = std::ranges::find(tokens, "=");
  if (keyword() == "option" || equals - tokens.begin() < 2 || tokens.end() - equals != 2)
    return nullptr;
  return &*(equals - 1);
}

std::string_view Statement::block_name(std::string_view kind) const {
  if (!has_body) return {};
  if (const std::string_view* group = field_name()) return kind == "message" ? *group : "";
  return keyword() == kind && tokens.size() == 2 ? tokens[1] : "";
}

Statement read_statements(std::string_view text) {
  Statement file;
  file.end = text.size();
  file.body = Scanner(text).body();
  return file;
}

}  // namespace tenet::protobuf::advice
