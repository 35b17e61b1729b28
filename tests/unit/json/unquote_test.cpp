#include "json/unquote.h"

#include <random>

#include "json/parse.h"
#include "json/writer.h"
#include "support/results.h"

namespace tenet::json {
namespace {

TEST(Unquote, StopsAtTheClosingQuote) {
  const Unquoted found = unquote(R"("a\"\\\né","b")").value_or(Unquoted());
  EXPECT_EQ(found.text, "a\"\\\né");
  EXPECT_EQ(found.quoted, R"("a\"\\\né")");
}

TEST(Unquote, TakesExactlyWhatParsesAndIsWrittenBackTheSame) {
  constexpr auto pieces = std::to_array<std::string_view>(
      {"a",     "/",     "é",     "😀",    "\x7F",  R"(\")",    R"(\\)",
       R"(\n)", R"(\b)", R"(\f)", R"(\r)", R"(\t)", R"(\/)",    R"(\u0041)",
       R"(\x)", "\\",    "\n",    "\xC3",  "\xA9",  "\xC0\x80", "\xED\xA0\x80"});
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::minstd_rand random(seed + 1);
    std::string quoted = "\"";
    for (size_t left = random() % 5; left > 0; --left) quoted += pieces[random() % pieces.size()];
    quoted += '"';
    const Result<Value> parsed = parse(quoted);
    const std::optional<Unquoted> found = unquote(quoted);
    const bool is_whole = found && found->quoted == quoted;
    ASSERT_EQ(is_whole, parsed && to_text(*parsed) == quoted) << "seed " << seed;
    if (found && is_whole) {
      ASSERT_EQ(found->text, *parsed->if_string()) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tenet::json
