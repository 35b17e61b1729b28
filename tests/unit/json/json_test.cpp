#include <cmath>

#include "json/parse.h"
#include "json/writer.h"
#include "support/results.h"

namespace tenet::json {
namespace {

using test::fails_with;
using test::must;

std::string reprint(std::string_view text, const ParseOptions& options = {}) {
  return to_text(must(parse(text, options)));
}

TEST(Json, KeepsKeyOrderAndNumberSpelling) {
  EXPECT_EQ(reprint(R"({ "b": [1.50, -0, 1e3, 123456789012345678901234567890], "a": {} })"),
            R"({"b":[1.50,-0,1e3,123456789012345678901234567890],"a":{}})");
  EXPECT_EQ(reprint("-12.5E+3"), "-12.5E+3");
  EXPECT_EQ(reprint("7"), "7");
}

TEST(Json, LastValueOfARepeatedKeyTakesTheFirstPlace) {
  EXPECT_EQ(reprint(R"({"a":1,"b":2,"a":3})"), R"({"a":3,"b":2})");
  std::string many;
  for (int i = 0; i < 40; ++i) many += fmt::format(R"(,"k{}":{})", i, i);
  EXPECT_EQ(reprint(R"({"a":1)" + many + R"(,"a":2,"z":0})"), R"({"a":2)" + many + R"(,"z":0})");
}

TEST(Json, EscapesAsJavaDoes) {
  EXPECT_EQ(reprint(R"(["\u00e9\/\u001f\u007f\n\"\\", ":", "["])"),
            "[\"é/\\u001F\x7F\\n\\\"\\\\\",\":\",\"[\"]");
  const std::string controls(2000, '\x01');
  EXPECT_EQ(must(parse(to_text(controls))), Value(controls));
}

TEST(Json, ByteOrderMarkChangesNothing) { EXPECT_EQ(reprint("\xEF\xBB\xBF[1]\r\n"), "[1]"); }

TEST(Json, CommentsNeedTheOption) {
  const std::string_view text = "/* a */ [1, // b\n 2] // c";
  EXPECT_EQ(reprint(text, {.comments = true}), "[1,2]");
  EXPECT_FALSE(parse(text));
}

TEST(Json, NonFiniteNumbersNeedTheOption) {
  const std::string_view text = R"({"NaN":[NaN,"a\nNaN",-Infinity,"-Infinity",Infinity,0.5]})";
  EXPECT_EQ(reprint(text, {.non_finite = true}), text);
  EXPECT_TRUE(std::isnan(must(parse("NaN", {.non_finite = true})).if_number()->to_double()));
  EXPECT_FALSE(parse(text));
  for (const char* bad : {"[-NaN]", "[NaN1]", "[1NaN]", "[Infinitye5]", "[nan]", "[1eNaN]"}) {
    EXPECT_FALSE(parse(bad, {.non_finite = true})) << bad;
  }
}

TEST(Json, ErrorsNameThePlace) {
  EXPECT_TRUE(fails_with(parse("{\n  \"a\": nope\n}"), Code::bad_request, "line 2, column 8"));
  EXPECT_TRUE(fails_with(parse("{} {}"), Code::bad_request, "after the end"));
  EXPECT_TRUE(fails_with(parse(""), Code::bad_request, "incomplete"));
  EXPECT_TRUE(fails_with(parse("\"caf\xE9 au lait\""), Code::bad_request, "not UTF-8"));
}

TEST(Json, NestingIsLimited) {
  EXPECT_TRUE(parse(std::string(500, '[') + std::string(500, ']')));
  EXPECT_TRUE(fails_with(parse(std::string(501, '[') + std::string(501, ']')), Code::bad_request,
                         "max-json-depth"));
}

TEST(Json, SortsKeysByUtf16CodeUnit) {
  Value value = must(parse(R"({"\uff21":1,"\ud83d\ude00":{"b":1,"a":2},"z":3})"));
  value.sort_keys();
  EXPECT_EQ(to_text(value), R"({"z":3,"😀":{"a":2,"b":1},"Ａ":1})");
}

TEST(Json, NumbersConvert) {
  EXPECT_EQ(Number{"-9223372036854775808"}.to_int64(), INT64_MIN);
  EXPECT_EQ(Number{"9223372036854775808"}.to_int64(), std::nullopt);
  EXPECT_EQ(Number{"1.0"}.to_int64(), std::nullopt);
  EXPECT_EQ(Number{"-1e999"}.to_double(), -INFINITY);
  EXPECT_EQ(Number{"1e-999"}.to_double(), 0.0);
}

}  // namespace
}  // namespace tenet::json
