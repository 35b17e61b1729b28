#include <random>

#include "unit/jsonschema/schemas.h"

namespace tenet::jsonschema {
namespace {

using test::fails_with;
using test::must;

// "KIND path" for each incompatibility.
std::string reasons(const Schema& writer, const Schema& reader, Policy policy = Policy::strict) {
  Budget budget(Limits().check_steps);
  std::string all;
  for (const auto& each : must(check(reader, writer, {.policy = policy}, budget))) {
    all += (all.empty() ? "" : ", ") + each.kind + " " + each.path;
  }
  return all;
}

struct Change {
  std::string writer, reader, reasons;
};

void expect_reasons(const std::vector<Change>& changes, Policy policy = Policy::strict) {
  for (const auto& [writer, reader, expected] : changes) {
    EXPECT_EQ(reasons(schema_of(writer), schema_of(reader), policy), expected)
        << writer << " to " << reader;
  }
}

// The other way round, each change must be accepted.
void expect_narrowings(const std::vector<Change>& changes) {
  expect_reasons(changes);
  for (const Change& change : changes) expect_reasons({{change.reader, change.writer, ""}});
}

TEST(JsonSchemaCheck, RefusesNarrowedValues) {
  expect_narrowings({
      {"{'type':'number'}", "{'type':'integer'}", "TYPE_NARROWED #/"},
      {"{}", "{'type':'null'}", "TYPE_CHANGED #/"},
      {"{'type':['string','null']}", "{'type':'string'}", "TYPE_CHANGED #/"},
      {"{'maxLength':9}", "{'maxLength':8,'pattern':'x'}",
       "MAX_LENGTH_DECREASED #/maxLength, PATTERN_ADDED #/pattern"},
      {"{'exclusiveMaximum':9}", "{'exclusiveMaximum':8}",
       "EXCLUSIVE_MAXIMUM_DECREASED #/exclusiveMaximum"},
      {"{'multipleOf':0.25}", "{'multipleOf':0.5}", "MULTIPLE_OF_EXPANDED #/multipleOf"},
      {"{'enum':[7,'x']}", "{'enum':[7.0]}", "ENUM_ARRAY_NARROWED #/enum"},
      {"{'not':{'type':'integer'}}", "{'not':{'type':'number'}}", "NOT_TYPE_EXTENDED #/not"},
      {"{'type':'array'}", "{'type':'array','items':{},'uniqueItems':true}",
       "SCHEMA_ADDED #/items, UNIQUE_ITEMS_ADDED #/uniqueItems"},
      {"{'items':[{}]}", "{'items':[{},{'type':'null'}]}",
       "ITEM_ADDED_TO_OPEN_CONTENT_MODEL #/items/1"},
      {"{'dependencies':{'x':['y']}}", "{'dependencies':{'x':['y','z']}}",
       "DEPENDENCY_ARRAY_EXTENDED #/dependencies/x"},
      {modern("{'type':'object'}"), modern("{'type':'object','unevaluatedProperties':false}"),
       "UNEVALUATED_PROPERTIES_REMOVED #/unevaluatedProperties"},
      {"{'oneOf':[{'type':'null'},{'type':'array'}]}",
       "{'oneOf':[{'type':'null'},{'type':'null'}]}", "SUM_TYPE_NARROWED #/"},
      {"{'anyOf':[{'maximum':1},{'maximum':9}]}", "{'anyOf':[{'maximum':8},{'maximum':1}]}",
       "COMBINED_TYPE_SUBSCHEMAS_CHANGED #/"},
  });
}

TEST(JsonSchemaCheck, LenientPolicyWaivesContentModels) {
  const std::vector<Change> changes = {
      {"{'type':'object'}", "{'type':'object','properties':{'x':{'type':'null'}}}",
       "OPTIONAL_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL #/properties/x"},
      {"{'properties':{'x':{}},'additionalProperties':false}", "{'additionalProperties':false}",
       "PROPERTY_REMOVED_FROM_CLOSED_CONTENT_MODEL #/properties/x"},
      {"{'type':'object'}", "{'type':'object','patternProperties':{'^x':{'type':'null'}}}",
       "PATTERN_PROPERTIES_NARROWED #/patternProperties/^x"},
      {"{'properties':{'x':{}}}", "{'properties':{'x':{'default':1}},'required':['x']}",
       "REQUIRED_NAME_ADDED #/required/x"}};
  expect_narrowings(changes);
  for (const Change& change : changes)
    expect_reasons({{change.writer, change.reader, ""}}, Policy::lenient);
}

TEST(JsonSchemaCheck, RefusesWhatConfluentOverlooks) {
  const std::string closed = ",'additionalProperties':false}";
  const std::string when = "{'type':['object','null'],'if':{'properties':{'k':";
  expect_narrowings({
      {"{'type':'object'}", "{'type':'object','properties':{'x':{}},'required':['x']}",
       "REQUIRED_NAME_ADDED #/required/x"},
      {"{'type':'array'}", "{'type':'array','contains':{'const':1}}",
       "CONTAINS_NARROWED #/contains"},
      {"{'contains':{'enum':[1,2]}}", "{'contains':{'const':1}}", "CONTAINS_NARROWED #/contains"},
      {"{'propertyNames':{'pattern':'^[a-z0-9]+$'}}", "{'propertyNames':{'pattern':'^[a-z]+$'}}",
       "PROPERTY_NAMES_NARROWED #/propertyNames"},
      {"{'type':['object','null']}", "{'type':['object','null'],'propertyNames':{'maxLength':3}}",
       "PROPERTY_NAMES_NARROWED #/propertyNames"},
      {when + "{'const':1}}},'then':{'required':['x']}}",
       when + "{'const':1}}},'then':{'required':['x','y']}}", "CONDITIONAL_NARROWED #/then"},
      {when + "{'const':1}}},'then':{'required':['x']}}",
       when + "{'enum':[1,2]}}},'then':{'required':['x']}}", "CONDITIONAL_NARROWED #/if"},
      {"{'patternProperties':{'^x':{'type':['null','string']}}}",
       "{'patternProperties':{'^x':{'type':'null'}}}",
       "PATTERN_PROPERTIES_NARROWED #/patternProperties/^x"},
      {"{'patternProperties':{'^[a-z]+_[0-9]$':{}}" + closed,
       "{'patternProperties':{'^[a-f]+_[0-9]$':{}}" + closed,
       "PATTERN_PROPERTIES_NARROWED #/patternProperties/^[a-z]+_[0-9]$"},
      {modern("{'maximum':5}", "draft-04"),
       modern("{'maximum':5,'exclusiveMaximum':true}", "draft-04"),
       "EXCLUSIVE_MAXIMUM_ADDED #/exclusiveMaximum"},
  });
  expect_reasons({
      {"{'type':'object'}", "{'propertyNames':{'type':'string'}}", ""},
      {"{'properties':{'x':{}}" + closed,
       "{'properties':{'x':{}},'propertyNames':{'maxLength':1}" + closed, ""},
      {"{'properties':{'x':{}}" + closed,
       "{'properties':{'x':{}},'patternProperties':{'^y':{'type':'null'}}" + closed, ""},
  });
}

TEST(JsonSchemaCheck, KeepsConfluentsQuirks) {
  expect_reasons({
      {"{'type':'object'}", "{'required':['x']}", ""},
      {"{'const':1}", "{'enum':[1,2]}", "TYPE_CHANGED #/"},
      {"{'type':'object'}", "{'additionalProperties':{}}",
       "ADDITIONAL_PROPERTIES_NARROWED #/additionalProperties"},
      {"{'type':'integer'}", "{'type':'integer','format':'int32'}", "TYPE_CHANGED #/"},
      {modern("{'type':'integer'}"), modern("{'type':'integer','format':'int32'}"), ""},
      {modern("{}"), modern("{'properties':{}}"), ""},
      {"{'items':{}}", "{'items':{},'additionalItems':false}", ""},
      {modern("{'allOf':[{'type':'integer','enum':[1]}]}"),
       modern("{'allOf':[{'type':'integer','enum':[1]},{'enum':[1]}]}"), ""},
  });
}

TEST(JsonSchemaCheck, ABreakingRecordOverrulesTheRules) {
  const std::string at_root = "VALID_RECORD_REFUSED #/";
  const std::string tagged = "{'type':'object','required':['k'],'properties':{'k':{'const':";
  const std::vector<Change> changes = {
      {modern("{'type':'string'}"), modern("{'anyOf':[{'type':'string','const':'x'}]}"), at_root},
      {"{'type':'string','connect.type':'bytes'}", "{'type':'number','connect.type':'bytes'}",
       at_root},
      {"{'patternProperties':{'^x':{}}}",
       "{'patternProperties':{'^x':{}},'properties':{'y':{'type':'null'}}}",
       at_root + "properties/y"},
      {"{'items':{'maxLength':3}}", "{'items':{'type':'string','maxLength':3}}", at_root + "items"},
      {"{'oneOf':[{'type':'integer'}]}", "{'oneOf':[{'type':'integer'},{'type':'number'}]}",
       at_root}};
  expect_reasons(changes);
  for (const Change& change : changes)
    expect_reasons({{change.writer, change.reader, ""}}, Policy::lenient);
  expect_reasons({{"{'oneOf':[" + tagged + "1}}}]}",
                   "{'oneOf':[" + tagged + "1}}}," + tagged + "2}}}]}", ""}});
}

TEST(JsonSchemaCheck, NamesTheSidesByDirection) {
  Budget budget(1000);
  const auto found = must(check(schema_of("{'minimum':2}"), schema_of("{'minimum':1}"),
                                {.direction = Direction::forward}, budget));
  EXPECT_EQ(found.at(0).message,
            "At path '#/minimum', the old schema raises a lower limit, so it may refuse data "
            "written with the new schema");
}

TEST(JsonSchemaCheck, FollowsReferences) {
  const auto with = [](const std::string& leaf) {
    return schema_of("{'$id':'https://example.invalid/s/root','items':{'$ref':'a.json'}}",
                     {{"b.json", "{'definitions':{'x':" + leaf + "}}"},
                      {"a.json", "{'$ref':'b.json#/definitions/x'}"}});
  };
  EXPECT_EQ(reasons(with("{'minimum':1}"), with("{'minimum':2}")),
            "MINIMUM_INCREASED #/items/minimum");
  EXPECT_EQ(reasons(schema_of("{'type':'null'}"), must(try_parse("{'$ref':'gone'}", {}, {}))),
            "REFERENCE_UNRESOLVED #/");
}

TEST(JsonSchemaCheck, SettlesLongAndSharedChains) {
  for (const auto& [count, link] : {std::pair(5000, "{'items':@}"), std::pair(5000, "@"),
                                    std::pair(200, "{'properties':{'a':@,'b':@}}"),
                                    std::pair(200, "{'oneOf':[@,{'items':@}]}")}) {
    const Schema narrow = schema_of(chain(count, link, "{'type':'integer'}"));
    const Schema wide = schema_of(chain(count, link, "{'type':'number'}"));
    EXPECT_EQ(reasons(narrow, wide), "") << link;
    EXPECT_NE(reasons(wide, narrow), "") << link;
  }
  const Schema schema = schema_of(chain(100, "{'items':@}", "{}"));
  Budget small(50);
  EXPECT_TRUE(
      fails_with(check(schema, schema, {}, small), Code::invalid_schema, "max-check-steps"));
}

TEST(JsonSchemaCheck, ChargesForTheSizeOfWhatItReads) {
  std::string unknown_keys;
  for (int i = 0; i < 8000; ++i) unknown_keys += fmt::format("'k{}':0,", i);
  const std::string digits = "1." + std::string(990, '0');
  const std::string word(1000, 'a');
  const NamedTexts changes = {
      {"{" + unknown_keys + "'type':'null'}", "{'type':'string'}"},
      {"{'properties':{'a':{}}}",
       "{'required':['a'],'properties':{'a':{" + unknown_keys + "'k':0}}}"},
      {"{'minimum':" + digits + "2,'maximum':" + digits + "3}",
       "{'minimum':" + digits + "1,'maximum':" + digits + "4}"},
      {"{'properties':{'" + word + "':{}}}", "{'patternProperties':{'b':{}}}"},
      {"{'contains':{'const':'" + word + "'}}", "{'contains':{'pattern':'a'}}"}};
  for (const auto& [writer, reader] : changes) {
    Budget small(900);
    EXPECT_TRUE(fails_with(check(schema_of(reader), schema_of(writer), {}, small),
                           Code::invalid_schema, "max-check-steps"))
        << excerpt(writer);
    Budget ordinary(Limits().check_steps);
    EXPECT_TRUE(check(schema_of(reader), schema_of(writer), {}, ordinary)) << excerpt(writer);
  }
}

TEST(JsonSchemaCheck, ReorderingCostsStepsInProportion) {
  for (const char* entry :
       {"{{'required':['k'],'properties':{{'k':{{'const':{}}}}}}}", "'^{}$':{{}}"}) {
    const auto numbered = [&](int first, int step) {
      std::string list;
      for (int i = 0; i < 2000; ++i) {
        list.append(i == 0 ? "" : ",").append(fmt::format(fmt::runtime(entry), first + i * step));
      }
      return schema_of(entry[0] == '{' ? "{'anyOf':[" + list + "]}"
                                       : "{'patternProperties':{" + list + "}}");
    };
    Budget budget(1'000'000);
    EXPECT_TRUE(must(check(numbered(0, 1), numbered(1999, -1), {}, budget)).empty()) << entry;
  }
}

// Definitions that refer to each other at random, of which one is narrowed. The verdict must be
// whether the root can reach that one, however the cycles fall and whatever was tried before.
TEST(JsonSchemaCheck, RecursiveVerdictsMatchReachability) {
  constexpr size_t count = 6;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::pair<size_t, size_t>> edges(count);
    for (auto& edge : edges) edge = {random() % count, random() % count};
    const size_t changed = random() % count;
    const auto version = [&](int limit) {
      // The first alternative is tried first, and its failure must leave no wrong answer behind.
      std::string text =
          "{'properties':{'a':{'anyOf':[{'$ref':'#/definitions/1'},{},true]},"
          "'b':{'$ref':'#/definitions/0'}},'definitions':{";
      for (size_t i = 0; i < count; ++i) {
        text += fmt::format(
            "{}'{}':{{'title':'{}','maxProperties':{},'properties':{{'x':{{'$ref':'#/definitions/"
            "{}'}},"
            "'y':{{'$ref':'#/definitions/{}'}}}}}}",
            i == 0 ? "" : ",", i, i, i == changed ? limit : 9, edges[i].first, edges[i].second);
      }
      return schema_of(text + "}}");
    };
    std::vector<bool> reached(count);
    reached[0] = true;
    for (size_t step = 0; step < count * count; ++step) {
      if (reached[step % count])
        reached[edges[step % count].first] = reached[edges[step % count].second] = true;
    }
    EXPECT_EQ(reasons(version(9), version(8)).find("#/properties/b") != std::string::npos,
              reached[changed])
        << "seed " << seed;
    EXPECT_EQ(reasons(version(8), version(9)), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace tenet::jsonschema
