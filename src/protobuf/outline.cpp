#include "protobuf/outline.h"

#include <algorithm>

#include "protobuf/option_reader.h"
#include "protobuf/printer.h"

namespace tenet::protobuf {
namespace {

// Starts each marker. In a name, "Z9D" is a dash and "Z9Z" is this prefix itself. "Z9N" is nothing:
// it lets a part start with a digit (`v.2`) or be a keyword (`option.Price`).
constexpr std::string_view escape = "Z9";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

void append_name(std::string& out, std::string_view name) {
  char previous = '\0';
  bool dotted = false;
  for (const char c : name) {
    const bool ends_first_part = c == '.' && !std::exchange(dotted, true) && previous != '\0';
    if (ends_first_part || (previous == '.' && is_digit(c))) out.append(escape).push_back('N');
    if (c == '-') {
      out.append(escape).push_back('D');
    } else {
      out += c;
    }
    if (previous == escape[0] && c == escape[1]) out += 'Z';
    previous = c;
  }
}

enum class Block { file, message, enumeration, oneof, extend, service };

Block block_opened_by(std::string_view keyword) {
  if (keyword == "enum") return Block::enumeration;
  if (keyword == "oneof") return Block::oneof;
  if (keyword == "extend") return Block::extend;
  if (keyword == "service" || keyword == "rpc") return Block::service;
  return Block::message;
}

class Outliner {
 public:
  Outliner(std::string_view source, const Limits& limits)
      : source_(source), cursor_(source), limits_(limits) {
    outline_.text.reserve(source.size() / 2);
    outline_.lifted.emplace_back();  // Index 0 stands for nothing.
  }

  Result<Outline> run() && {
    TENET_TRY(read_syntax());
    while (!cursor_.at_end()) {
      anchor();
      TENET_TRY(read_token());
    }
    anchor();
    return std::move(outline_);
  }

 private:
  struct Open {
    Block block;
    size_t members = 0;
    size_t lifted_statements = 0;
    size_t last_lifted = 0;
  };

  void anchor() {
    auto& anchors = outline_.anchors;
    if (!anchors.empty() && anchors.back().first == outline_.text.size()) anchors.pop_back();
    anchors.emplace_back(outline_.text.size(), cursor_.offset());
  }
  void write(std::string_view text) { outline_.text += text; }
  [[nodiscard]] Block block() const { return open_.back().block; }

  // The parser logs a warning if there is no syntax line, so the outline always has one.
  Status read_syntax() {
    anchor();
    Cursor ahead = cursor_;
    const std::string_view keyword = ahead.word();
    if (keyword != "syntax" && keyword != "edition") {
      write(R"(syntax="proto2";)");
      return {};
    }
    TENET_TRY(ahead.expect('='));
    Cursor at_value = ahead;
    TENET_ASSIGN(const Literal value, ahead.string());
    const std::string line = fmt::format("{}=\"{}\";", keyword, value.text);
    if (line == R"(syntax="proto2";)") outline_.syntax = Syntax::proto2;
    if (line == R"(syntax="proto3";)") outline_.syntax = Syntax::proto3;
    if (line == R"(edition="2023";)") outline_.syntax = Syntax::edition_2023;
    if (outline_.syntax == Syntax::unstated) {
      return at_value.error(R"(Expected the syntax "proto2" or "proto3", or the edition "2023".)");
    }
    write(line);
    cursor_ = ahead;
    return cursor_.expect(';');
  }

  Status read_token() {
    if (const std::string_view word = cursor_.word(); !word.empty()) {
      if (keyword_.empty()) return start_statement(word);
      write_word(word);
      return {};
    }
    if (cursor_.at_string() && keyword_ == "import") {
      TENET_ASSIGN(Literal path, cursor_.string());
      write(fmt::format("\"{}\"", lift({.kind = Lifted::Kind::path, .path = path.text})));
      return {};
    }
    if (cursor_.peek() == '[') {
      TENET_ASSIGN(const size_t index, lift_option_list());
      write(fmt::format("[o={}]", index));
      return {};
    }
    return read_symbol();
  }

  Status read_symbol() {
    const char symbol = cursor_.peek();
    if (std::string_view("=;{}()<>,").find(symbol) == std::string_view::npos) {
      if (source_.substr(cursor_.offset(), 2) == "/*") {
        return cursor_.error("This comment is never closed.");
      }
      return cursor_.error(cursor_.at_string() ? "Unexpected string." : "Unexpected character.");
    }
    if (symbol == '}' && open_.size() == 1) return cursor_.error("Unmatched \"}\".");
    cursor_.take(symbol);
    if (symbol == ';' && keyword_.empty()) return {};
    outline_.text += symbol;
    if (symbol == '>') write(Outline::map_marker);
    if (symbol == '{') return open_block();
    if (symbol == '}') return close_block();
    if (symbol != ';') return {};
    keyword_ = {};
    return count_statement();
  }

  void write_word(std::string_view word) {
    if (is_digit(word[0]) || word[0] == '-') {
      write(word);
    } else {
      append_name(outline_.text, word);
    }
    outline_.text += ' ';
  }

  Status start_statement(std::string_view word) {
    // An `extend` block has no options, so the parser would take the stand-in for a field.
    if (word == "option" && block() != Block::extend) {
      Lifted lifted;
      TENET_ASSIGN(lifted.content.options.emplace_back(), read_option(cursor_, limits_));
      return lift_statement(std::move(lifted));
    }
    const bool in_message = block() == Block::message;
    if (word == "reserved" && (in_message || block() == Block::enumeration)) {
      return lift_ranges(Lifted::Kind::reserved);
    }
    if (word == "extensions" && in_message) return lift_ranges(Lifted::Kind::extensions);
    if (const auto plain = take_plain(word)) return lift_member(*plain);
    keyword_ = word;
    if (outline_.syntax == Syntax::proto3 && (in_message || block() == Block::extend)) {
      if (word == "required") return statement_error("Required fields are not allowed in proto3.");
      // For `optional` the parser invents oneofs, in cubic time if field names repeat.
      if (word == "optional") word = "required";
    }
    write_word(word);
    return {};
  }

  std::optional<PlainMember> take_plain(std::string_view word) {
    switch (block()) {
      case Block::message: return take_plain_field(word, cursor_, outline_.syntax);
      case Block::oneof: return take_plain_alternative(word, cursor_);
      case Block::enumeration: return take_plain_constant(word, cursor_);
      default: return std::nullopt;
    }
  }

  Status lift_ranges(Lifted::Kind kind) {
    TENET_ASSIGN(Ranges ranges, read_ranges(cursor_, limits_));
    const bool reserved = kind == Lifted::Kind::reserved;
    if (reserved && !ranges.options.empty()) return statement_error("Unexpected options.");
    for (const Range& range : ranges.items) {
      if (range.name && !reserved) return statement_error("Expected field numbers.");
      if (range.bare && outline_.syntax != Syntax::edition_2023) {
        return statement_error("A reserved name must be in quotes.");
      }
    }
    return lift_statement({kind, std::move(ranges)});
  }

  Status lift_statement(Lifted lifted) {
    if (++open_.back().lifted_statements > limits_.fields) {
      return over_limit("options and ranges in a block", limits_.fields, "max-fields");
    }
    const size_t index = lift(std::move(lifted));
    if (const size_t previous = std::exchange(open_.back().last_lifted, index)) {
      outline_.lifted[previous].next = index;
    } else {
      write(fmt::format("option o={};", index));
    }
    return cursor_.expect(';');
  }

  Result<size_t> lift_option_list() {
    TENET_ASSIGN(Options options, read_option_list(cursor_, limits_));
    return lift({.content = {.options = std::move(options)}});
  }

  Status lift_member(PlainMember member) {
    if (cursor_.peek() == '[') {
      TENET_ASSIGN(member.options, lift_option_list());
    }
    TENET_TRY(cursor_.expect(';'));
    if (outline_.text.size() != end_of_run_) {
      if (block() == Block::message) write("repeated ");
      if (block() != Block::enumeration) write("bool ");
      write(fmt::format("{}={};", Outline::run_marker, outline_.runs.size()));
      outline_.runs.emplace_back();
      end_of_run_ = outline_.text.size();
    }
    outline_.runs.back().push_back(member);
    return count_statement();
  }

  size_t lift(Lifted lifted) {
    outline_.lifted.push_back(std::move(lifted));
    return outline_.lifted.size() - 1;
  }

  Status open_block() {
    const Block opened = block_opened_by(std::exchange(keyword_, {}));
    open_.push_back({opened});
    // These also let the parser accept an empty block.
    if (opened == Block::oneof) write("option o=0;");
    if (opened == Block::extend) write(fmt::format("repeated bool {}=1;", Outline::extend_marker));
    if (opened == Block::message) ++message_depth_;
    // At most one block of another kind lies between two messages.
    if (message_depth_ > limits_.message_depth || open_.size() / 2 > limits_.message_depth + 1) {
      return over_limit("nested messages", limits_.message_depth, "max-message-depth");
    }
    if ((opened == Block::message || opened == Block::enumeration) &&
        ++types_ > limits_.named_types) {
      return over_limit("messages and enums", limits_.named_types, "max-named-types");
    }
    return {};
  }

  Status close_block() {
    const Open closed = open_.back();
    open_.pop_back();
    keyword_ = {};
    if (closed.block == Block::message) --message_depth_;
    return count_members(closed.block == Block::oneof ? closed.members : 0);
  }

  Status count_statement() {
    if (++statements_ > max_declarations(limits_)) return text_too_long(limits_);
    return count_members(1);
  }

  Status count_members(size_t more) {
    const size_t members = open_.back().members += more;
    if (block() == Block::enumeration) {
      if (members <= limits_.enum_symbols) return {};
      return over_limit("constants in an enum", limits_.enum_symbols, "max-enum-symbols");
    }
    if (members <= limits_.fields) return {};
    return over_limit("fields or statements in a block", limits_.fields, "max-fields");
  }

  [[nodiscard]] Failure statement_error(std::string_view cause) const {
    return error_at(source_, outline_.anchors.back().second, cause);
  }

  std::string_view source_;
  Cursor cursor_;
  const Limits& limits_;
  Outline outline_;
  std::vector<Open> open_{{Block::file}};
  std::string_view keyword_;  // The first word of the current statement.
  size_t message_depth_ = 0;
  size_t types_ = 0;
  size_t statements_ = 0;
  size_t end_of_run_ = 0;  // In the outline, of the last run's stand-in.
};

}  // namespace

uint32_t Outline::source_offset(size_t outline_offset) const {
  const auto after = std::ranges::partition_point(
      anchors, [&](const auto& anchor) { return anchor.first <= outline_offset; });
  return std::prev(after)->second;
}

Result<Outline> make_outline(std::string_view source, const Limits& limits) {
  return Outliner(source, limits).run();
}

std::string source_name(std::string_view name) {
  std::string text;
  for (size_t at = 0; (at = name.find(escape)) != std::string_view::npos;) {
    text += name.substr(0, at);
    name.remove_prefix(at + escape.size());
    if (name.starts_with('Z')) text += escape;
    if (name.starts_with('D')) text += '-';
    if (!name.empty()) name.remove_prefix(1);
  }
  return text.append(name);
}

}  // namespace tenet::protobuf
