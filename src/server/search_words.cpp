#include "server/search_words.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/text.h"

namespace tenet::server {

Result<std::vector<SearchWord>> SearchWord::all_of(std::string_view query) {
  constexpr size_t most_bytes = 256;
  if (query.size() > most_bytes) {
    return fail(Code::bad_request, "The search is too long: the limit is {} bytes", most_bytes);
  }
  // Without the last, each match first validates the whole text, which takes longer than searching.
  constexpr uint32_t options = PCRE2_LITERAL | PCRE2_CASELESS | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
  std::vector<SearchWord> words;
  for (const std::string_view text : split(trim(query), ' ')) {
    if (text.empty()) continue;
    int error = 0;
    size_t offset = 0;
    pcre2_code* pattern = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                        options, &error, &offset, nullptr);
    if (pattern == nullptr) return fail(Code::bad_request, "Cannot search for '{}'", text);
    pcre2_jit_compile(pattern, PCRE2_JIT_COMPLETE);
    SearchWord& word = words.emplace_back();
    word.pattern_ = std::shared_ptr<pcre2_code>(pattern, pcre2_code_free);
    word.match_ = std::shared_ptr<pcre2_match_data>(pcre2_match_data_create(1, nullptr),
                                                    pcre2_match_data_free);
  }
  return words;
}

std::optional<size_t> SearchWord::find_in(std::string_view text) const {
  auto* match = static_cast<pcre2_match_data*>(match_.get());
  if (text.empty() || pcre2_match(static_cast<const pcre2_code*>(pattern_.get()),
                                  reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0,
                                  match, nullptr) < 0) {
    return std::nullopt;
  }
  return pcre2_get_ovector_pointer(match)[0];
}

}  // namespace tenet::server
