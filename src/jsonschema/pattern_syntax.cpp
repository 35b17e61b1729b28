#include <array>
#include <charconv>
#include <utility>

#include "jsonschema/pattern.h"

namespace tenet::jsonschema {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr auto categories = std::to_array<Alias>({
    {"Letter", "L"}, {"Cased_Letter", "L&"}, {"Uppercase_Letter", "Lu"}, {"Lowercase_Letter", "Ll"},
    {"Titlecase_Letter", "Lt"}, {"Modifier_Letter", "Lm"}, {"Other_Letter", "Lo"}, {"Mark", "M"},
    {"Nonspacing_Mark", "Mn"}, {"Spacing_Mark", "Mc"}, {"Enclosing_Mark", "Me"}, {"Number", "N"},
    {"Decimal_Number", "Nd"}, {"digit", "Nd"}, {"Letter_Number", "Nl"}, {"Other_Number", "No"},
    {"Punctuation", "P"}, {"Connector_Punctuation", "Pc"}, {"Dash_Punctuation", "Pd"},
    {"Open_Punctuation", "Ps"}, {"Close_Punctuation", "Pe"}, {"Initial_Punctuation", "Pi"},
    {"Final_Punctuation", "Pf"}, {"Other_Punctuation", "Po"}, {"Symbol", "S"},
    {"Math_Symbol", "Sm"}, {"Currency_Symbol", "Sc"}, {"Modifier_Symbol", "Sk"},
    {"Other_Symbol", "So"}, {"Separator", "Z"}, {"Space_Separator", "Zs"}, {"Line_Separator", "Zl"},
    {"Paragraph_Separator", "Zp"}, {"Other", "C"}, {"Control", "Cc"}, {"Format", "Cf"},
    {"Surrogate", "Cs"}, {"Private_Use", "Co"}, {"Unassigned", "Cn"}});
constexpr auto java_classes = std::to_array<Alias>({
    {"Alnum", "alnum"}, {"Blank", "blank"}, {"Cntrl", "cntrl"}, {"Digit", "digit"},
    {"Graph", "graph"}, {"Print", "print"}, {"Punct", "punct"}, {"XDigit", "xdigit"}});
// clang-format on

constexpr std::string_view spaces =
    R"(\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff)";
constexpr std::string_view non_spaces =
    R"(\u0000-\u0008\u000e-\u001f!-\u009f\u00a1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e)"
    R"(\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\u{10ffff})";

// The value of the `\uXXXX` that starts `text`, or zero.
unsigned code_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return 0;
  return std::from_chars(&text[2], &text[2] + 4, unit, 16).ptr == &text[2] + 4 ? unit : 0;
}

class Translation {
 public:
  explicit Translation(std::string_view pattern) : rest_(pattern) {}

  std::string run() && {
    while (!rest_.empty()) {
      if (rest_.front() == '\\' && rest_.size() > 1) {
        escape();
      } else {
        plain(take(1).front());
      }
    }
    return std::move(out_);
  }

 private:
  std::string_view take(size_t count) {
    const std::string_view part = rest_.substr(0, count);
    rest_.remove_prefix(part.size());
    return part;
  }

  void plain(char c) {
    if (c == '.' && !in_class_) {
      out_ += R"([^\n\r\u2028\u2029])";
      return;
    }
    if (!in_class_ && (c == '^' || c == '$')) return anchor({&c, 1});
    if (!in_class_ && c == '(' && rest_.starts_with('?')) return group();
    // PCRE2 would see a POSIX class in `[[:a:]]` or `[.a.]`, and no range in `[a-\d]`.
    const bool opens_class = out_.ends_with('[') && (c == ':' || c == '.' || c == '=');
    if (in_class_ && (c == '[' || opens_class || (c == '-' && at_class_escape()))) out_ += '\\';
    out_ += c;
    if (c == '[' || c == ']') in_class_ = c == '[';
  }

  // Java lets an anchor be repeated, as in `^*.json`.
  void anchor(std::string_view text) {
    const bool repeated = rest_.substr(0, 1).find_first_of("*+?") == 0;
    out_.append(repeated ? "(?:" : "").append(text).append(repeated ? ")" : "");
  }

  // Leaves out the flags that only Java has.
  void group() {
    out_.append("(").append(take(1));
    const size_t end = rest_.find_first_not_of("dimsuxU-");
    if (end == std::string_view::npos || (rest_[end] != ')' && rest_[end] != ':')) return;
    for (const char flag : take(end)) {
      if (flag != 'd' && flag != 'u' && flag != 'U') out_ += flag;
    }
  }

  [[nodiscard]] bool at_class_escape() const {
    return rest_.size() > 1 && rest_[0] == '\\' &&
           std::string_view("dDsSwWpP").find(rest_[1]) != std::string_view::npos;
  }

  void escape() {
    const unsigned high = code_unit(rest_);
    const unsigned low = high >> 10 == 0x36 ? code_unit(rest_.substr(6)) : 0;
    if (low >> 10 == 0x37) {
      take(12);
      out_ += fmt::format("\\u{{{:x}}}", 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF));
    } else if (at_class_escape()) {
      class_escape(take(2).back());
      if (in_class_ && rest_.starts_with('-')) out_.append("\\").append(take(1));
    } else if (rest_.starts_with("\\Q")) {
      out_ += take(rest_.find("\\E"));
    } else if (rest_.starts_with("\\x{")) {
      take(2);
      out_ += "\\u";
    } else {
      const std::string_view pair = take(2);
      out_ += pair == "\\v" ? "\\u000b" : pair;
    }
  }

  void class_escape(char letter) {
    if (letter == 's' || letter == 'S') {
      set(letter == 's' ? spaces : non_spaces);
    } else if ((letter == 'p' || letter == 'P') && rest_.starts_with('{')) {
      const std::string_view name = take(rest_.find('}')).substr(1);
      if (take(1).empty()) out_ += '(';  // Left open, so that it is a syntax error.
      property(letter, name);
    } else {
      out_.append({'\\', letter});
    }
  }

  void property(char letter, std::string_view name) {
    for (const auto& [java, posix] : java_classes) {
      if (name == java) return set(fmt::format("[:{}{}:]", letter == 'P' ? "^" : "", posix));
    }
    for (const std::string_view prefix : {"General_Category=", "gc=", "Is"}) {
      if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    for (const auto& [long_name, short_name] : categories) {
      if (name == long_name) name = short_name;
    }
    out_ += fmt::format("\\{}{{{}}}", letter, name);
  }

  void set(std::string_view members) {
    out_.append(in_class_ ? "" : "[").append(members).append(in_class_ ? "" : "]");
  }

  std::string_view rest_;
  std::string out_;
  bool in_class_ = false;
};

}  // namespace

std::string to_pcre2_syntax(std::string_view pattern) { return Translation(pattern).run(); }

}  // namespace tenet::jsonschema
