#include "schemas.h"

namespace tenet::avro {
namespace {

testing::AssertionResult refused(const std::string& text, std::string_view words,
                                 const ParseOptions& options = lenient,
                                 const Texts& references = {}) {
  return fails_with(try_parse(text, options, references), Code::invalid_schema, words)
         << "\n"
         << excerpt(text);
}

TEST(AvroParse, NamesTheCauseAndThePlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "Malformed JSON"},
      {"'int' 'int'", "line 1, column 7"},
      {"5", "not a number"},
      {"{}", "needs a string \"type\""},
      {"{'type':{'type':'int'}}", "needs a string \"type\""},
      {"{'type':'union'}", "Undefined type 'union'"},
      {"{'type':'array'}", "no \"items\""},
      {"{'type':'map','items':'int'}", "no \"values\""},
      {"{'type':'record','fields':[]}", "needs a string \"name\""},
      {"{'type':'record','name':'R'}", "Record 'R' needs an array"},
      {"{'type':'enum','name':'E'}", "Enum 'E' needs an array"},
      {"{'type':'fixed','name':'F','size':1.0}", "Fixed 'F' needs an integer"},
      {fixed("F", -1), "Fixed 'F' needs an integer"},
      {record("int"), "may not be named 'int'"},
      {record("a-b"), "Invalid type name 'a-b'"},
      {record("R", "", ",'aliases':[1]"), "aliases of 'R'"},
      {record("R", field("a", "'int'") + ",7"), "in field 2 of record 'R'"},
      {record("R", "{'name':'a'}"), "\"type\" is missing, in field 'a' of record 'R'"},
      {record("R", field("1a", "'int'")), "Invalid field name '1a'"},
      {record("R", field("a", "'int'", ",'order':'up'")), "\"order\" must be"},
      {record("R", field("a", "'int'") + "," + field("a", "'long'")), "field 'a' twice"},
      {record("n.R", field("a", array_of("'X'"))),
       "Undefined type 'n.X', in field 'a' of record 'n.R'"},
      {record("R", field("a", record("R"))), "defined again inside itself"},
      {enumeration("E", "'A','A'"), "symbol 'A' twice"},
      {enumeration("E", "1"), "must be strings"},
      {enumeration("E", "'A'", ",'default':'B'"), "'B' is not a symbol of enum 'E'"},
      {"['int',['long']]", "directly contain a union"},
      {"['int',{'type':'int','logicalType':'date'}]", "'int' twice"},
      {"['F'," + fixed("F", 1) + "]", "'F' twice"},
      {"[" + fixed("map", 1) + "," + map_of("'int'") + "]", "'map' twice"},
      {"[" + fixed("F", 1) + "," + array_of(fixed("F", 2)) + "]", "two different definitions"},
      {with_default("'double'", "'inf'"), "'inf' is not a number"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(refused(text, words));
  EXPECT_TRUE(refused("'int'", "In reference 'ref0': Undefined type 'X'", lenient, {"'X'"}));
}

TEST(AvroParse, OnlyNewSchemasNeedPlainNamesAndFittingDefaults) {
  const std::string point =
      record("P", field("x", "'int'") + "," + field("y", "'int'", ",'default':0"));
  for (const std::string& text :
       {record("Größe"), record("my-team.R"), record("a..R"), record("R", "", ",'aliases':['a-b']"),
        with_default("'string'", "null"), with_default("'int'", "2147483648"),
        with_default("'long'", "1.0"), with_default("'string'", "NaN"), with_default("[]", "null"),
        with_default(array_of("'int'"), "[1,'2']"), with_default(map_of("'int'"), "{'a':true}"),
        with_default(point, "{'y':1}"), with_default("'R'", "{}"),
        record("R", field("a", record("n.Inner", field("b", "['null','R']"))))}) {
    EXPECT_TRUE(refused(text, "", strict));
    EXPECT_TRUE(try_parse(text, lenient)) << text;
  }
  EXPECT_TRUE(refused(
      with_default("'int'", "'1'"),
      "Invalid default: \"1\" does not fit the type int, in field 'f' of record 'R'", strict));
  for (const std::string& text :
       {with_default("['null','int']", "5"), with_default(enumeration("E", "'A'"), "'other'"),
        with_default(fixed("F", 2), "''"), with_default(point, "{'x':1,'extra':2}"),
        with_default("['double','null']", "-Infinity")}) {
    EXPECT_TRUE(try_parse(text, strict)) << text;
  }
}

TEST(AvroParse, IgnoresCommentsByteOrderMarkAndLineEnds) {
  EXPECT_EQ(canonical_text(schema_of("\xEF\xBB\xBF// a\r\n[ /* b */ 'int' ]\r\n")), "[\"int\"]");
}

TEST(AvroParse, RecursionIsACycleOfIndexes) {
  const Schema schema = schema_of(record("n.List", field("next", "['null','List']")));
  EXPECT_EQ(schema[schema[schema[schema.root()].fields[0].type].branches[1]].name, "n.List");
  EXPECT_TRUE(has_top_level_field(schema, "next"));
  EXPECT_FALSE(has_top_level_field(schema, "List"));
  EXPECT_FALSE(has_top_level_field(schema_of(enumeration("E", "'next'")), "next"));
}

TEST(AvroParse, EnforcesEachLimitExactly) {
  const auto limited = [](size_t Limits::* limit, size_t value) {
    ParseOptions options;
    options.limits.*limit = value;
    return options;
  };
  const std::string text =
      record("R", field("a", enumeration("E", "'A','B'")) + "," + field("b", "['null','int']"));
  const std::vector<std::tuple<size_t Limits::*, size_t, std::string>> cases = {
      {&Limits::schema_bytes, text.size(), "max-schema-bytes"},
      {&Limits::json_depth, 5, "max-json-depth"},
      {&Limits::named_types, 2, "max-named-types"},
      {&Limits::fields, 2, "max-fields"},
      {&Limits::union_branches, 2, "max-union-branches"},
      {&Limits::enum_symbols, 2, "max-enum-symbols"}};
  for (const auto& [limit, needed, setting] : cases) {
    EXPECT_TRUE(try_parse(text, limited(limit, needed))) << setting;
    EXPECT_TRUE(refused(text, setting, limited(limit, needed - 1)));
  }
}

TEST(AvroParse, RefusesChainsOfNamesThatWouldPrintTooDeep) {
  const auto link = [](const std::string& i) {
    return record("T" + i, field("f", "'T" + successor(i) + "'"));
  };
  const std::string chain = "[" + list_of(9000, link) + "," + record("T9000") + "]";
  EXPECT_TRUE(refused(chain, "max-json-depth"));
  EXPECT_TRUE(refused("'T0'", "max-json-depth", lenient, {chain}));
}

TEST(AvroParse, RefusesANamespaceThatWouldMultiplyTheSize) {
  const auto member = [](const std::string& i) { return field("f" + i, fixed("F" + i, 1)); };
  EXPECT_TRUE(refused(record(std::string(1 << 20, 'n') + ".R", list_of(100, member)),
                      "bytes in full names"));
}

TEST(AvroParse, RefusesNamesakesThatItsTextWouldMixUp) {
  const std::string outside = fixed("X", 1, ",'namespace':''");
  const std::string inside = fixed("X", 2);
  const auto holding = [](const Texts& types) {
    const auto nth = [&](const std::string& i) { return field("f" + i, types[std::stoi(i)]); };
    return record("ns.R", list_of(static_cast<int>(types.size()), nth));
  };
  constexpr std::string_view words = "the types 'X' and 'ns.X' apart";
  EXPECT_TRUE(refused(holding({"'ns.X'", outside, "'X'", inside}), words, strict));
  EXPECT_TRUE(refused(holding({inside, outside, outside}), words, strict));
  EXPECT_TRUE(
      refused(holding({outside, record("X", field("x", "['null','ns.X']"))}), words, strict));
  EXPECT_TRUE(refused(holding({outside, outside}), words, strict, {fixed("ns.X", 2)}));
  EXPECT_TRUE(try_parse(holding({outside, "'X'", inside, "'X'"})));

  // Normalizing moves P into `ns`, where its "X" is the other type.
  const std::string moved = record("P", field("x", "'X'"), ",'namespace':''");
  const Schema schema = must(try_parse(holding({outside, inside, moved})));
  EXPECT_TRUE(fails_with(normalized_text(schema), Code::invalid_schema, words));
}

TEST(AvroParse, DefaultsThatBranchAtEveryLevelAreNotExponential) {
  const std::string next = field("n", "['A','B']");
  std::string value = "0";
  for (int i = 0; i < 200; ++i) value.insert(0, "{'n':").append("}");
  EXPECT_TRUE(refused(with_default("[" + record("A", next) + "," + record("B", next) + "]", value),
                      "Invalid default", strict));
}

TEST(AvroParse, MemoryEstimateFollowsTheContent) {
  const std::string doc = ",'doc':'" + std::string(10'000, 'x') + "'";
  EXPECT_GE(memory_bytes(schema_of(record("R", field("a", "'int'", doc)))),
            memory_bytes(schema_of(record("R"))) + 10'000);
}

}  // namespace
}  // namespace tenet::avro
