#include "jsonschema/validator.h"

#include "json/parse.h"
#include "unit/jsonschema/schemas.h"

namespace tenet::jsonschema {
namespace {

using test::fails_with;
using test::must;

Validation run(const Schema& schema, const std::string& data) {
  Budget budget(1'000'000);
  return validate(schema, must(json::parse(as_json(data))), budget);
}

TEST(JsonSchemaValidator, AVastListOfBlankSchemasSharesItsNodes) {
  constexpr size_t count = 400'000;
  std::string blanks;
  for (size_t i = 0; i < count / 2; ++i) blanks += "{},true,";
  const Schema schema = schema_of(
      "{'items':[" + blanks +
      "false],'properties':{'all':{'allOf':[true,{},true]},"
      "'none':{'allOf':[true,false]},'one':{'oneOf':[{},{}]},'last':{'$ref':'#/items/400000'}}}");
  EXPECT_LT(memory_bytes(schema), 128 * count);
  EXPECT_FALSE(must(run(schema, "{'all':1}")));
  for (const char* invalid : {"{'none':1}", "{'one':1}", "{'last':1}"}) {
    EXPECT_TRUE(must(run(schema, invalid))) << invalid;
  }
}

TEST(JsonSchemaValidator, TellsValidFromInvalid) {
  struct Case {
    std::string schema, valid, invalid;
  };
  const std::vector<Case> cases = {
      {"{'type':'integer'}", "1.0e2", "1.00000000000000000001"},
      {"{'maximum':9007199254740992}", "9007199254740992.0", "9007199254740993"},
      {"{'exclusiveMinimum':0}", "1e-999", "-0.0"},
      {"{'multipleOf':0.01}", "19.99", "19.991"},
      {"{'multipleOf':12345678901234567890123}", "24691357802469135780246e300", "1e300"},
      {modern("{'minimum':1,'exclusiveMinimum':true}", "draft-04"), "1.1", "1"},
      {"{'enum':[{'a':1,'b':[2]}]}", "{'b':[2.0],'a':1}", "{'a':1,'b':[2,2]}"},
      {"{'uniqueItems':true}", "[1,true,'1']", "[10,2,1e1]"},
      {"{'maxLength':2}", "'😀😀'", "'abc'"},
      {R"({'pattern':'^\\d$'})", "'1'", R"('1\n')"},
      {R"({'pattern':'^[\\w-.]+\\s\\p{Letter}$'})", R"('a-.\u00a0é')", "'a/ b'"},
      {R"({'pattern':'^[\\S][^]\\ud83d\\ude00\\p{Digit}\\x{41}$'})", R"('é\n😀1A')", "' a😀1A'"},
      {"{'pattern':'^*[.]json$?'}", "'a.json'", "'ajson'"},
      {"{'pattern':'(?iu)^é(?d:[$^])$'}", "'É^'", "'e^'"},
      {"{'pattern':'^(?!x).$'}", "'y'", R"('\u2028')"},
      {"{'items':[{'type':'null'}],'additionalItems':false}", "[null]", "[null,1]"},
      {"{'dependencies':{'a':['b'],'c':{'maxProperties':1}}}", "{'c':1}", "{'a':1}"},
      {"{'oneOf':[{'minimum':1},{'maximum':2}]}", "3", "2"},
      {"{'if':{'minimum':5},'then':{'multipleOf':5},'else':false}", "10", "4"},
      {modern("{'contains':{'const':1},'maxContains':1,'unevaluatedItems':{'const':2}}"), "[2,1]",
       "[3,1]"},
      {modern("{'anyOf':[{'properties':{'a':{'const':1}}},true],'unevaluatedProperties':false}"),
       "{'a':1}", "{'a':2}"},
      {modern("{'$id':'urn:a','$ref':'urn:b','$defs':{'t':{'$dynamicAnchor':'t','type':'string'},"
              "'b':{'$id':'urn:b','items':{'$dynamicRef':'#t'},'$defs':{'t':{'$dynamicAnchor':'t'}}"
              "}}}"),
       "['a']", "[1]"},
      {modern("{'$id':'urn:a','$recursiveAnchor':true,'$ref':'urn:b','maxItems':1,'$defs':"
              "{'b':{'$id':'urn:b','$recursiveAnchor':true,'items':{'$recursiveRef':'#'}}}}",
              "draft/2019-09"),
       "[[1]]", "[[1,2]]"},
      {"{'$ref':'https://json-schema.org/draft/2020-12/schema'}", "{'not':{'minItems':1}}",
       "{'not':{'minItems':-1}}"}};
  for (const auto& [text, valid, invalid] : cases) {
    const Schema schema = schema_of(text);
    EXPECT_FALSE(must(run(schema, valid))) << text;
    EXPECT_TRUE(must(run(schema, invalid))) << text;
  }
}

TEST(JsonSchemaValidator, NamesThePathAndTheRule) {
  const Schema schema = schema_of(
      "{'properties':{'a/b':{'items':{'$ref':'./sub/item.json'}}}}",
      {{"leaf.json", "{'required':['id']}"}, {"sub/item.json", "{'$ref':'../leaf.json'}"}});
  const Violation violation = must(run(schema, "{'a/b':[{'id':1},{}]}")).value();
  EXPECT_EQ(violation.path, "/a~1b/1");
  EXPECT_EQ(violation.keyword, "required");
  EXPECT_EQ(violation.message, "must have the property 'id'");
}

TEST(JsonSchemaValidator, PaysForWhatAPatternScans) {
  const std::string letters(20'000, 'a');
  for (const std::string pattern : {"a[a-z]*[.]$", "^.*?[a-z]{2,}[.]$", "a(?=[a-z]*[.])"}) {
    const Schema schema = schema_of("{'pattern':'" + pattern + "'}");
    EXPECT_FALSE(must(run(schema, "'" + letters + ".'"))) << pattern;
    EXPECT_TRUE(
        fails_with(run(schema, "'" + letters + " aa.'"), Code::invalid_schema, "max-check-steps"))
        << pattern;
  }
}

TEST(JsonSchemaValidator, APatternMeansTheSameOnALongString) {
  const std::vector<std::string> items = {"a",      "b+",          "[ab]*",      "a*?",
                                          "(a|b)+", "(?:ab){2,}",  R"(\\+)",     "[*+?}]",
                                          "a??",    R"(\\w+)",     "(?=a+)",     "(?<!b{2})",
                                          "a++",    R"(\\Q*+\\E)", R"((a*)\\1)", R"(\\x{62}{1,2})"};
  const std::string padding(2000, ' ');
  for (const std::string& first : items) {
    for (const std::string& second : items) {
      const Schema schema = schema_of(fmt::format("{{'pattern':'={}{};'}}", first, second));
      for (const std::string text : {"=;'", "=ab;'", "=aab;'", "=abab+;'", "=*+b;'", "=bb};'"}) {
        EXPECT_EQ(must(run(schema, "'" + text)).has_value(),
                  must(run(schema, fmt::format("'{}{}", padding, text))).has_value())
            << first << second << " on " << text;
      }
    }
  }
}

TEST(JsonSchemaValidator, ARepeatAfterQuotedTextMatchesOnALongString) {
  const Schema schema = schema_of(R"({'pattern':'^\\Qab\\E+x'})");
  EXPECT_FALSE(must(run(schema, "'abb" + std::string(2000, 'x') + "'")));
}

TEST(JsonSchemaValidator, AnImportedSchemasPatternsShareOneAllowance) {
  std::string groups;
  for (int i = 0; i < 2000; ++i) groups += fmt::format("{{'pattern':'(a|b){{2000}}{}'}},", i);
  const Schema schema = must(try_parse("{'anyOf':[" + groups + "{}]}", {}, {}));
  EXPECT_TRUE(fails_with(run(schema, "'c'"), Code::invalid_schema, "max-check-steps"));
}

TEST(JsonSchemaValidator, BoundsItsWork) {
  EXPECT_TRUE(
      fails_with(run(schema_of("{'not':{'$ref':'#'}}"), "1"), Code::invalid_schema, "circle"));
  EXPECT_FALSE(must(run(schema_of(chain(100, "{'allOf':[@,@]}", "{}")), "1")));
  EXPECT_TRUE(must(run(schema_of(chain(100, "{'anyOf':[@,@]}", "false")), "1")));
  EXPECT_FALSE(run(schema_of("{'pattern':'^(a+)+$'}"), "'" + std::string(60, 'a') + "!'"));
  // No one starting place takes long, but there are a thousand.
  std::string blocks;
  for (int i = 0; i < 100; ++i) blocks += std::string(17, 'a') + '!';
  EXPECT_FALSE(run(schema_of("{'pattern':'(a+)+[bc]'}"), "'" + blocks + "'"));
}

}  // namespace
}  // namespace tenet::jsonschema
