#include "jsonschema/pattern.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

namespace tenet::jsonschema {
namespace {

template <class T, void (*Free)(T*)>
using Owner = std::unique_ptr<T, decltype([](T* handle) { Free(handle); })>;
using Compiled = Owner<pcre2_code, pcre2_code_free>;

// Beyond what PCRE2 can compile anyway; translating more would only waste memory.
constexpr size_t max_pattern_bytes = 64 << 10;

// A search of a shorter string ends soon even if it is quadratic.
constexpr size_t least_metered_bytes = 1024;

// `text` is in PCRE2's syntax.
Compiled compile_translated(std::string_view text, uint32_t more_options, int& error) {
  const Owner<pcre2_compile_context, pcre2_compile_context_free> context(
      pcre2_compile_context_create(nullptr));
  pcre2_set_compile_extra_options(context.get(),
                                  PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  constexpr uint32_t options = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                               PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C;
  size_t offset = 0;
  return Compiled(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                options | more_options, &error, &offset, context.get()));
}

Compiled compile(std::string_view pattern, int& error) {
  error = PCRE2_ERROR_PATTERN_TOO_LARGE;
  if (pattern.size() > max_pattern_bytes) return nullptr;
  return compile_translated(to_pcre2_syntax(pattern), 0, error);
}

// Whether what follows `text` would stand between \Q and \E, and so be taken literally.
bool ends_in_quotation(std::string_view text) {
  const size_t start = text.rfind("\\Q");
  return start != text.npos && text.find("\\E", start) == text.npos;
}

// PCRE2's match limit does not count the characters that a repeat passes over, which can be all
// for each place that it tries. So this has a callout on both sides of each repeat, except before a
// leading one, where it would stop PCRE2 from skipping the places that must fail too.
Compiled compile_with_callouts(std::string_view pattern) {
  struct Repeats {
    std::string text;
    std::set<size_t, std::greater<>> edges;
  } repeats{to_pcre2_syntax(pattern)};
  int error = 0;
  const Compiled itemised = compile_translated(repeats.text, PCRE2_AUTO_CALLOUT, error);
  if (!itemised) return nullptr;
  const auto note_item = [](pcre2_callout_enumerate_block* item, void* data) {
    auto& [text, edges] = *static_cast<Repeats*>(data);
    const size_t end = item->pattern_position + item->next_item_length;
    if (item->next_item_length > 1 && std::string_view("*+?}").find(text[end - 1]) != text.npos) {
      if (text.find_first_not_of("(?:") < item->pattern_position) {
        edges.insert(item->pattern_position);
      }
      edges.insert(end);
    }
    return 0;
  };
  pcre2_callout_enumerate(itemised.get(), note_item, &repeats);
  for (const size_t edge : repeats.edges) {
    if (ends_in_quotation(std::string_view(repeats.text).substr(0, edge))) continue;
    repeats.text.insert(edge, "(?C)");
  }
  return compile_translated(repeats.text, 0, error);
}

// Charges for the way forward from one callout to the next.
struct Meter {
  Budget& budget;
  size_t start = 0;
  size_t position = 0;

  static int on_callout(pcre2_callout_block* at, void* data) {
    constexpr size_t bytes_per_step = 32;
    Meter& meter = *static_cast<Meter*>(data);
    if (at->start_match != meter.start) meter.start = meter.position = at->start_match;
    const size_t passed = at->current_position - std::min(meter.position, at->current_position);
    meter.position = at->current_position;
    return meter.budget.spend(1 + passed / bytes_per_step) ? 0 : PCRE2_ERROR_CALLOUT;
  }
};

// Where there is no JIT, matching falls back on the interpreter.
Compiled with_machine_code(Compiled code) {
  if (code) pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
  return code;
}

// To ignore case, PCRE2 looks at every character of a range: a millisecond for the widest.
size_t case_folding_steps(std::string_view pattern) {
  constexpr size_t steps_per_range = 100'000;
  bool folds = false;
  size_t wide_ranges = 0;
  for (size_t at = 0; at + 1 < pattern.size(); ++at) {
    const std::string_view pair = pattern.substr(at, 2);
    if (pair == "(?") {
      const size_t flag = pattern.find_first_not_of("^dmnsuxJU", at + 2);
      folds = folds || (flag < pattern.size() && pattern[flag] == 'i');
    }
    const bool ends_high = pair[1] == '\\' || static_cast<unsigned char>(pair[1]) >= 0xE0;
    if (pair == "\\S" || (pair[0] == '-' && ends_high)) ++wide_ranges;
  }
  return folds ? wide_ranges * steps_per_range : 0;
}

size_t steps_for_text(std::string_view pattern) {
  return Pattern::compile_steps + 16 * pattern.size() + case_folding_steps(pattern);
}

// A counted group is written out that many times, and machine code is larger again.
size_t steps_for_code(const Compiled& code) {
  constexpr size_t steps_per_code_byte = 8;
  size_t bytes = 0;
  if (code) pcre2_pattern_info(code.get(), PCRE2_INFO_SIZE, &bytes);
  return bytes * steps_per_code_byte;
}

bool is_anchored(const void* code) {
  uint32_t options = 0;
  pcre2_pattern_info(static_cast<const pcre2_code*>(code), PCRE2_INFO_ALLOPTIONS, &options);
  return (options & PCRE2_ANCHORED) != 0;
}

// PCRE2's result. It does not tell how much work a match took, so the match limit starts low and
// grows, and each attempt is paid for in full.
int match(const void* code, std::string_view subject, uint32_t options, Budget& budget) {
  thread_local const Owner<pcre2_match_data, pcre2_match_data_free> data(
      pcre2_match_data_create(1, nullptr));
  thread_local const auto context = [] {
    Owner<pcre2_match_context, pcre2_match_context_free> made(pcre2_match_context_create(nullptr));
    pcre2_set_heap_limit(made.get(), 32 << 10);  // KiB
    return made;
  }();
  constexpr size_t max_match_limit = 50'000'000;
  const auto* bytes = reinterpret_cast<PCRE2_SPTR>(subject.empty() ? "" : subject.data());
  size_t limit = std::min(64 + 4 * subject.size(), max_match_limit);
  // The interpreter, which these options select, is several times slower than compiled code.
  const auto cost = [&] {
    return limit / ((options & (PCRE2_NO_JIT | PCRE2_ANCHORED)) != 0 ? 3 : 16);
  };
  Meter meter{budget};
  pcre2_set_callout(context.get(), Meter::on_callout, &meter);
  size_t starts = 1;
  while (limit <= max_match_limit && budget.spend(starts * cost())) {
    pcre2_set_match_limit(context.get(), static_cast<uint32_t>(limit));
    const int result = pcre2_match(static_cast<const pcre2_code*>(code), bytes, subject.size(), 0,
                                   options, data.get(), context.get());
    if (result == PCRE2_ERROR_JIT_STACKLIMIT) {
      options |= PCRE2_NO_JIT;
    } else if (result == PCRE2_ERROR_MATCHLIMIT) {
      limit *= 8;
      // The limit applies afresh at each place that a search tries.
      if ((options & PCRE2_ANCHORED) == 0 && !is_anchored(code)) starts = 1 + subject.size() / 8;
    } else {
      return result;
    }
  }
  return PCRE2_ERROR_MATCHLIMIT;
}

constexpr char first_printable = ' ';
constexpr int printable_count = 95;

// Whether `text` matches or could with more characters.
bool is_viable(const void* code, std::string_view text, Budget& budget) {
  const int result = match(code, text, PCRE2_ANCHORED | PCRE2_PARTIAL_SOFT, budget);
  return result >= 0 || result == PCRE2_ERROR_PARTIAL;
}

// Appends the first viable character after the last one, going round: that varies the characters
// and finds the way out of a repetition.
bool extend(const void* code, std::string& text, Budget& budget) {
  const int last = text.back() - first_printable;
  text += ' ';
  for (int step = 1; step <= printable_count; ++step) {
    text.back() = static_cast<char>(first_printable + (last + step) % printable_count);
    if (is_viable(code, text, budget)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> Pattern::syntax_error(Budget& budget) const {
  constexpr std::array unsupported = {PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH,
                                      PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY,
                                      PCRE2_ERROR_PATTERN_TOO_LARGE, PCRE2_ERROR_QUANTIFIER_TOO_BIG,
                                      PCRE2_ERROR_SUBPATTERN_NAME_TOO_LONG};
  if (!budget.spend(steps_for_text(text_))) return std::nullopt;
  int error = 0;
  if (const Compiled code = compile(text_, error)) {
    std::ignore = budget.spend(steps_for_code(code));
    return std::nullopt;
  }
  if (std::ranges::count(unsupported, error) > 0) return std::nullopt;
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

const void* Pattern::code(Budget& budget) const {
  std::call_once(plain_.made, [this] {
    const auto afford = [this](size_t steps) {
      is_unaffordable_ = (allowance_ -= static_cast<int64_t>(steps)) < 0;
      return !is_unaffordable_;
    };
    if (!afford(steps_for_text(text_))) return;
    int error = 0;
    Compiled code = compile(text_, error);
    if (afford(steps_for_code(code))) plain_.code = with_machine_code(std::move(code));
  });
  if (is_unaffordable_ && !budget.used_up()) std::ignore = budget.spend(SIZE_MAX / 2);
  return plain_.code.get();
}

const void* Pattern::metered_code(Budget& budget) const {
  const void* plain = code(budget);
  if (plain == nullptr) return nullptr;
  std::call_once(metered_.made,
                 [this] { metered_.code = with_machine_code(compile_with_callouts(text_)); });
  // Callouts can make a pattern too large for PCRE2.
  return metered_.code ? metered_.code.get() : plain;
}

std::optional<bool> Pattern::search(std::string_view subject, Budget& budget) const {
  const void* program = subject.size() < least_metered_bytes ? code(budget) : metered_code(budget);
  if (program == nullptr) return std::nullopt;
  const int result = match(program, subject, 0, budget);
  if (result < PCRE2_ERROR_NOMATCH) return std::nullopt;
  return result >= 0;
}

std::vector<std::string> Pattern::examples(Budget& budget, size_t enough) const {
  constexpr size_t max_length = 48;
  constexpr size_t always_kept = 3;
  const void* program = code(budget);
  std::vector<std::string> found;
  for (int tried = 0; tried < printable_count && found.size() < enough && program; ++tried) {
    const int first = ('a' - first_printable + tried) % printable_count;  // Letters read best.
    std::string text(1, static_cast<char>(first_printable + first));
    if (!is_viable(program, text, budget)) continue;
    // The shortest few matches and the longest.
    const size_t longest = found.size() + always_kept;
    do {
      if (!search(text, budget).value_or(false)) continue;
      if (found.size() > longest) found.pop_back();
      found.push_back(text);
    } while (text.size() < max_length && extend(program, text, budget));
  }
  return found;
}

}  // namespace tenet::jsonschema
