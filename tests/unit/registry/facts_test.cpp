#include "registry/facts.h"

#include "support/results.h"

namespace tenet::registry {
namespace {

TEST(Facts, ACandidateIsRefusedIfItsStoredTextWouldNotParseAgain) {
  // 24 bytes, and 30 once the number is spelled 1000000.0.
  constexpr std::string_view text = R"({"type":"int","big":1e6})";
  const auto stored_text = [&](size_t limit) -> Result<std::string> {
    FactSources sources({}, {.schema_bytes = limit}, 1 << 20);
    Facts facts(sources);
    facts.begin_run(Effort::compute);
    TENET_ASSIGN(const Candidate* candidate, facts.candidate({}, text, {}, {}));
    return candidate->body->text();
  };
  EXPECT_EQ(test::must(stored_text(30)), R"({"type":"int","big":1000000.0})");
  EXPECT_TRUE(test::fails_with(stored_text(29), Code::schema_too_large, "canonical schema text"));
}

}  // namespace
}  // namespace tenet::registry
