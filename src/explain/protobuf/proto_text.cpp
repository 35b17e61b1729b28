#include "explain/protobuf/proto_text.h"

#include <algorithm>

#include "base/text.h"
#include "json/writer.h"
#include "protobuf/option_reader.h"
#include "protobuf/printer.h"

namespace tenet::protobuf::advice {
namespace {

using explain::Span;

bool is_label(std::string_view word) {
  return word == "optional" || word == "required" || word == "repeated";
}

bool breaks_line(std::string_view gap) { return gap.starts_with('\n') || gap.starts_with('\r'); }

// A group is declared inside its oneof, and named in the message around that.
const Statement* find_block(const Statement& outer, std::string_view kind, std::string_view name) {
  for (const Statement& statement : outer.body) {
    if (!name.empty() && statement.block_name(kind) == name) return &statement;
    if (statement.block_name("oneof").empty()) continue;
    if (const Statement* inner = find_block(statement, kind, name)) return inner;
  }
  return nullptr;
}

// The last statement with one of these keywords, or null.
const Statement* find_last(const Statement& file,
                           std::initializer_list<std::string_view> keywords) {
  const Statement* found = nullptr;
  for (const Statement& statement : file.body) {
    if (std::ranges::find(keywords, statement.keyword()) != keywords.end()) found = &statement;
  }
  return found;
}

// With `gap` for each line break. If it is no line break itself, all goes on one line.
std::string laid_out(std::string_view declaration, std::string_view gap) {
  std::string text;
  for (const std::string_view line : split(declaration, '\n')) {
    if (trim(line).empty()) continue;
    text.append(text.empty() ? "" : gap).append(breaks_line(gap) ? line : trim(line));
  }
  return text;
}

bool take_out(std::vector<Range>& ranges, const Field& field) {
  std::vector<Range> kept;
  bool changed = false;
  const auto keep = [&](int64_t first, int64_t last) {
    if (first <= last) kept.push_back({first, first < last ? std::optional(last) : std::nullopt});
  };
  for (Range& range : ranges) {
    const int64_t last = range.last.value_or(range.first);
    if (range.name ? *range.name != field.name
                   : field.number < range.first || field.number > last) {
      kept.push_back(std::move(range));
      continue;
    }
    changed = true;
    if (range.name) continue;
    keep(range.first, field.number - 1);
    keep(int64_t{field.number} + 1, last);
  }
  ranges = std::move(kept);
  return changed;
}

}  // namespace

ProtoText::ProtoText(std::string_view text, Syntax syntax)
    : edits_(text), syntax_(syntax), scanned_(text), line_break_("\n") {
  if (text.find("\r\n") != std::string_view::npos) {
    line_break_ = "\r\n";
  } else if (text.find('\n') == std::string_view::npos &&
             text.find('\r') != std::string_view::npos) {
    line_break_ = "\r";
    std::ranges::replace(scanned_, '\r', '\n');
  }
  file_ = read_statements(scanned_);
}

Span ProtoText::span_of(std::string_view token) const {
  const auto begin = static_cast<size_t>(token.data() - scanned_.data());
  return {begin, begin + token.size()};
}

// With a `//` comment that ends its line.
Span ProtoText::with_comment(const Statement& statement) const {
  const std::string_view rest = std::string_view(scanned_).substr(statement.end);
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  return {statement.begin, statement.end + (trim(line).starts_with("//") ? line.size() : 0)};
}

const Statement* ProtoText::find_message(std::string_view message) const {
  const Statement* block = &file_;
  if (message.empty()) return block;
  for (const std::string_view name : split(message, '.')) {
    if (block != nullptr) block = find_block(*block, "message", name);
  }
  return block;
}

ProtoText::Located ProtoText::claim(std::string_view message, const Field& field) {
  const Statement* block = find_message(message);
  if (block == nullptr) return {};
  Located found;
  const auto consider = [&](const Statement& statement, const Statement& around) {
    const std::string_view* name = statement.field_name();
    if (name == nullptr) return;
    if (field.group ? equals_ignoring_case(*name, field.name) : *name == field.name)
      found = {&statement, &around};
  };
  for (const Statement& statement : block->body) {
    consider(statement, *block);
    if (statement.block_name("oneof").empty()) continue;
    for (const Statement& member : statement.body) consider(member, statement);
  }
  return claimed_.insert(found.field).second ? found : Located();
}

void ProtoText::set_package(std::string_view package) {
  const Statement* present = find_last(file_, {"package"});
  const Statement* header = find_last(file_, {"syntax", "edition"});
  const std::string statement = fmt::format("package {};", package);
  if (present != nullptr) {
    package.empty() ? erase(*present) : void(edits_.replace(*present, statement));
  } else if (header != nullptr) {
    edits_.insert(with_comment(*header).end, std::string(line_break_) + statement);
  } else {
    append(file_, statement);
  }
}

void ProtoText::add_import(std::string_view path) {
  if (!imports_.emplace(path).second) return;
  const std::string statement = fmt::format("import {};", json::to_text(std::string(path)));
  const Statement* header = find_last(file_, {"syntax", "edition", "package", "import"});
  if (header == nullptr) return append(file_, statement);
  edits_.insert(with_comment(*header).end, std::string(line_break_) + statement);
}

void ProtoText::respell_types(
    const std::function<std::optional<std::string>(std::string_view)>& respell) {
  for (std::vector<const Statement*> pending = {&file_}; !pending.empty();) {
    const Statement& statement = *pending.back();
    pending.pop_back();
    const std::string_view keyword = statement.keyword();
    if (keyword == "enum" || keyword == "option" || keyword == "package") continue;
    for (const Statement& inner : statement.body) pending.push_back(&inner);
    const std::string_view* name = keyword == "rpc" || keyword == "oneof"
                                       ? statement.tokens.data() + 1
                                       : statement.field_name();
    for (const std::string_view& token : statement.tokens) {
      if (&token == name) continue;
      if (const auto word = respell(token)) edits_.replace(span_of(token), *word);
    }
  }
}

void ProtoText::add(std::string_view message, std::string_view oneof,
                    std::string_view declaration) {
  const Statement* block = find_message(message);
  if (block != nullptr) additions_[{block, std::string(oneof)}].emplace_back(declaration);
}

void ProtoText::release(std::string_view message, const Field& field) {
  if (const Statement* block = find_message(message)) released_[block].push_back(field);
}

bool ProtoText::set_number(std::string_view message, const Field& field, int32_t number) {
  const Statement* found = claim(message, field).field;
  return found != nullptr && edits_.replace(span_of(found->tokens.back()), std::to_string(number));
}

void ProtoText::set_label(std::string_view message, const Field& field, std::string_view label) {
  const Statement* found = claim(message, field).field;
  if (found == nullptr) return;
  const size_t type = span_of(found->tokens[is_label(found->keyword()) ? 1 : 0]).begin;
  edits_.replace({found->begin, type}, label.empty() ? "" : std::string(label) + " ");
}

void ProtoText::replace(std::string_view message, const Field& field,
                        std::string_view declaration) {
  const auto [found, block] = claim(message, field);
  if (found != nullptr) edits_.replace(*found, laid_out(declaration, gap_in(*block)));
}

void ProtoText::move(std::string_view message, const Field& field, std::string_view oneof) {
  const auto [found, block] = claim(message, field);
  if (found == nullptr) return;
  const Statement& home = *find_message(message);
  // `optional` keeps the presence that it had as a member.
  std::string text = oneof.empty() && syntax_ != Syntax::edition_2023 ? "optional " : "";
  const size_t type = span_of(found->tokens[is_label(found->keyword()) ? 1 : 0]).begin;
  const size_t end = breaks_line(gap_in(home)) ? with_comment(*found).end : found->end;
  additions_[{&home, std::string(oneof)}].push_back(text.append(scanned_, type, end - type));
  departures_[block].push_back(found);
}

bool ProtoText::remove(std::string_view message, const Field& field) {
  const auto [found, block] = claim(message, field);
  if (found != nullptr) departures_[block].push_back(found);
  return found != nullptr;
}

std::string ProtoText::gap_in(const Statement& block) const {
  if (&block == &file_) return std::string(line_break_);
  const std::string_view last =
      block.body.empty() ? "" : edits_.gap_before(block.body.back().begin);
  const std::string_view closing = edits_.gap_before(block.end - 1);
  if (breaks_line(last)) return std::string(last);
  return breaks_line(closing) ? std::string(closing) + "  " : " ";
}

// After any comments that end the block.
void ProtoText::append(const Statement& block, std::string_view declaration) {
  const std::string_view inside =
      std::string_view(scanned_).substr(0, &block == &file_ ? block.end : block.end - 1);
  const std::string gap = gap_in(block);
  edits_.insert(inside.find_last_not_of(" \t\r\n") + 1, gap + laid_out(declaration, gap));
}

// With its line, if it has that to itself.
void ProtoText::erase(const Statement& statement) {
  Span span = with_comment(statement);
  const std::string_view gap = edits_.gap_before(span.begin);
  if (!breaks_line(gap) || breaks_line(std::string_view(scanned_).substr(span.end)))
    span.begin -= gap.size();
  edits_.replace(span, "");
}

void ProtoText::rewrite_reserved(const Statement& statement, const std::vector<Field>& released) {
  Cursor cursor(std::string_view(scanned_).substr(statement.begin));
  if (cursor.word() != "reserved") return;
  Result<Ranges> ranges = read_ranges(cursor, Limits());
  if (!ranges) return;
  bool changed = false;
  for (const Field& field : released) changed = take_out(ranges->items, field) || changed;
  if (!changed) return;
  ranges->items.empty() ? erase(statement)
                        : void(edits_.replace(statement, trim(ranges_text("reserved", *ranges))));
}

std::optional<std::string> ProtoText::finish() {
  std::set<const Statement*> joined;
  for (const auto& [place, declarations] : additions_) {
    const auto& [message, oneof] = place;
    const Statement* block = oneof.empty() ? message : find_block(*message, "oneof", oneof);
    std::string members;
    for (const std::string& declaration : declarations) {
      block != nullptr ? append(*block, declaration) : void(members += "  " + declaration + "\n");
    }
    if (block == nullptr) append(*message, fmt::format("oneof {} {{\n{}}}", oneof, members));
    joined.insert(block);
  }
  for (const auto& [block, fields] : departures_) {
    const auto is_field = [](const Statement& statement) {
      return statement.field_name() != nullptr;
    };
    if (block->keyword() == "oneof" && !joined.contains(block) &&
        std::ranges::count_if(block->body, is_field) == std::ssize(fields)) {
      erase(*block);
      continue;
    }
    for (const Statement* field : fields) erase(*field);
  }
  for (const auto& [message, fields] : released_) {
    for (const Statement& statement : message->body) rewrite_reserved(statement, fields);
  }
  return edits_.empty() ? std::nullopt : std::optional(edits_.edited());
}

}  // namespace tenet::protobuf::advice
