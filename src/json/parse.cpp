#include "json/parse.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <unordered_map>

#include <boost/json/basic_parser_impl.hpp>

#include "base/syntax_error.h"
#include "base/text.h"

namespace tenet::json {
namespace {

using ErrorCode = boost::system::error_code;
using Text = boost::json::string_view;

// The members of one object, from the keys and values that end the builder's stacks.
Object collect_members(std::string* keys, Value* values, size_t count) {
  constexpr size_t few = 16;
  std::unordered_map<std::string_view, size_t> places;
  Object members;
  members.reserve(count);  // So that the views in `places` stay valid.
  for (size_t i = 0; i < count; ++i) {
    members.push_back({std::move(keys[i]), std::move(values[i])});
    const std::string& key = members.back().key;
    const size_t last = members.size() - 1;
    const size_t first = count <= few
                             ? std::ranges::find(members, key, &Member::key) - members.begin()
                             : places.try_emplace(key, last).first->second;
    if (first == last) continue;
    members[first].value = std::move(members.back().value);
    members.pop_back();
  }
  return members;
}

// Boost.JSON's handler. `input` is what the parser reads and `spelling` the same bytes as the user
// wrote them; they differ only where a non-finite number was masked.
class Builder {
 public:
  static constexpr size_t max_object_size = std::numeric_limits<size_t>::max();
  static constexpr size_t max_array_size = max_object_size;
  static constexpr size_t max_key_size = max_object_size;
  static constexpr size_t max_string_size = max_object_size;

  Builder(std::string_view input, std::string_view spelling, std::vector<size_t>* number_offsets)
      : input_(input), spelling_(spelling), number_offsets_(number_offsets) {}

  size_t values_left = 0;

  Value take() { return std::move(values_.back()); }

  static bool on_document_begin(ErrorCode&) { return true; }
  static bool on_document_end(ErrorCode&) { return true; }
  static bool on_array_begin(ErrorCode&) { return true; }
  static bool on_object_begin(ErrorCode&) { return true; }
  static bool on_comment_part(Text, ErrorCode&) { return true; }
  static bool on_comment(Text, ErrorCode&) { return true; }

  bool on_array_end(size_t count, ErrorCode& error) {
    const auto first = values_.end() - static_cast<ptrdiff_t>(count);
    Array items(std::make_move_iterator(first), std::make_move_iterator(values_.end()));
    values_.erase(first, values_.end());
    return push(error, std::move(items));
  }
  bool on_object_end(size_t count, ErrorCode& error) {
    const size_t first_key = keys_.size() - count;
    const size_t first_value = values_.size() - count;
    Object members = collect_members(keys_.data() + first_key, values_.data() + first_value, count);
    keys_.resize(first_key);
    values_.resize(first_value);
    return push(error, std::move(members));
  }

  bool on_key_part(Text part, size_t, ErrorCode&) { return gather(part); }
  bool on_string_part(Text part, size_t, ErrorCode&) { return gather(part); }
  bool on_number_part(Text part, ErrorCode&) { return gather(spelled(part)); }
  bool on_key(Text last, size_t, ErrorCode&) {
    keys_.push_back(finish(last));
    return true;
  }
  bool on_string(Text last, size_t, ErrorCode& error) { return push(error, finish(last)); }
  bool on_int64(int64_t, Text last, ErrorCode& error) { return number(last, error); }
  bool on_uint64(uint64_t, Text last, ErrorCode& error) { return number(last, error); }
  bool on_double(double, Text last, ErrorCode& error) { return number(last, error); }
  bool on_bool(bool value, ErrorCode& error) { return push(error, value); }
  bool on_null(ErrorCode& error) { return push(error); }

 private:
  template <class... Args>
  bool push(ErrorCode& error, Args&&... args) {
    values_.emplace_back(std::forward<Args>(args)...);
    if (values_left-- == 0) error = boost::json::error::array_too_large;
    return !error;
  }
  bool gather(std::string_view part) {
    parts_ += part;
    return true;
  }
  std::string finish(std::string_view last) {
    if (parts_.empty()) return std::string(last);
    parts_ += last;
    return std::exchange(parts_, {});
  }
  bool number(Text last, ErrorCode& error) { return push(error, Number{finish(spelled(last))}); }

  // The parser hands over a number's text as a view of its input.
  std::string_view spelled(std::string_view digits) {
    if (digits.empty()) return {};
    const auto offset = static_cast<size_t>(digits.data() - input_.data());
    if (number_offsets_ != nullptr) number_offsets_->push_back(offset);
    return spelling_.substr(offset, digits.size());
  }

  std::string_view input_;
  std::string_view spelling_;
  std::vector<size_t>* number_offsets_;
  std::vector<std::string> keys_;
  std::vector<Value> values_;
  std::string parts_;
};

Failure syntax_error(std::string_view text, size_t offset, std::string_view cause, Code code) {
  const auto [line, column, remark] = SyntaxError::at(text, offset);
  const std::string_view rest = text.substr(offset);
  const std::string_view near = utf8_prefix(rest.substr(0, rest.find_first_of("\r\n")), 24);
  if (near.empty() || !is_valid_utf8(near)) {
    return fail(code, "Malformed JSON at line {}, column {}: {}{}", line, column, cause, remark);
  }
  return fail(code, "Malformed JSON at line {}, column {}: {} near '{}'{}", line, column, cause,
              near, remark);
}

Result<Value> run_parser(std::string_view input, std::string_view spelling,
                         const ParseOptions& options,
                         std::vector<size_t>* number_offsets = nullptr) {
  boost::json::parse_options settings;
  settings.max_depth = options.max_depth;
  settings.allow_comments = options.comments;
  boost::json::basic_parser<Builder> parser(settings, input, spelling, number_offsets);
  parser.handler().values_left = options.max_values;
  ErrorCode error;
  const size_t used = parser.write_some(false, input.data(), input.size(), error);
  if (error == boost::json::error::array_too_large) {
    return over_limit("JSON values", options.max_values, "max-request-bytes", options.error_code);
  }
  if (error == boost::json::error::too_deep) {
    return over_limit("levels of JSON nesting", options.max_depth, "max-json-depth",
                      options.error_code);
  }
  if (!error && used == input.size()) return parser.handler().take();
  std::string cause = error ? error.message() : "text after the end of the value";
  if (!is_valid_utf8(spelling)) cause = "the text is not UTF-8";
  return syntax_error(spelling, std::min(used, spelling.size()), cause, options.error_code);
}

// Overwrites each NaN and Infinity that `wanted(offset)` selects with a zero of the same length.
template <class Predicate>
std::string mask_non_finite(std::string_view text, Predicate wanted) {
  std::string masked(text);
  for (const std::string_view word : {"NaN", "Infinity"}) {
    for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += word.size()) {
      const bool negative = word == "Infinity" && at > 0 && text[at - 1] == '-';
      const bool runs_on = text.substr(at + word.size(), 1).find_first_of("0123456789eE") == 0;
      if (runs_on || !wanted(negative ? at - 1 : at)) continue;
      masked.replace(at, word.size(), "0.000000", word.size());
    }
  }
  return masked;
}

// Boost.JSON reads these words only from 1.83 on. A first pass, with all of them masked, tells
// which stand for numbers and which are inside strings.
Result<Value> parse_with_non_finite(std::string_view text, const ParseOptions& options) {
  std::vector<size_t> numbers;
  TENET_TRY(
      run_parser(mask_non_finite(text, [](size_t) { return true; }), text, options, &numbers));
  const std::string masked =
      mask_non_finite(text, [&](size_t at) { return std::ranges::binary_search(numbers, at); });
  return run_parser(masked, text, options);
}

}  // namespace

Result<Value> parse(std::string_view text, const ParseOptions& options) {
  text = without_byte_order_mark(text);
  Result<Value> value = run_parser(text, text, options);
  if (!value && options.non_finite) return parse_with_non_finite(text, options);
  return value;
}

}  // namespace tenet::json
