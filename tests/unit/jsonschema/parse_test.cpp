#include "unit/jsonschema/schemas.h"

namespace tenet::jsonschema {
namespace {

using test::fails_with;
using test::must;

TEST(JsonSchemaText, KeepsKeyOrderUnlessNormalized) {
  const Schema schema = schema_of(
      "\xEF\xBB\xBF{ 'type': 'object',\r\n 'required': ['b', 'a'], 'x': {'z': 1, 'y': "
      "'\\u00e9\\/'} }");
  EXPECT_EQ(canonical_text(schema),
            as_json("{'type':'object','required':['b','a'],'x':{'z':1,'y':'é/'}}"));
  EXPECT_EQ(must(formatted_text(schema, "resolved")), canonical_text(schema));
  EXPECT_EQ(must(normalized_text(schema)),
            as_json("{'required':['b','a'],'type':'object','x':{'y':'é/','z':1}}"));
  EXPECT_TRUE(equivalent(schema, schema_of(canonical_text(schema))));
  EXPECT_FALSE(equivalent(schema, schema_of(must(normalized_text(schema)))));
  EXPECT_GT(memory_bytes(schema), canonical_text(schema).size());
}

TEST(JsonSchemaText, SpellsNumbersAsJavaDoes) {
  const NamedTexts spellings = {
      {"1.50", "1.50"},
      {"1e3", "1E+3"},
      {"-0", "0"},
      {"-0.0", "0.0"},
      {"12.5e1", "125"},
      {"12.5e2", "1.25E+3"},
      {"100e-2", "1.00"},
      {"0.000001", "0.000001"},
      {"0.00000012", "1.2E-7"},
      {"0e5", "0E+5"},
      {"1e400", "1E+400"},
      {"21e2147483647", "21e2147483647"},  // 2.1E+2147483648 cannot be read.
      {"NaN", "'NaN'"},
      {"-Infinity", "'-Infinity'"}};
  for (const auto& [written, printed] : spellings) {
    EXPECT_EQ(canonical_text(schema_of("{'default':" + written + "}")),
              as_json("{'default':" + printed + "}"));
  }
}

TEST(JsonSchemaParse, NamesTheCauseAndThePlace) {
  const NamedTexts refusals = {
      {"", "Malformed JSON"},
      {"{} x", "line 1, column 4"},
      {"[]", "the value at # must be of type"},
      {"{'properties':{'a/b':{'type':'text'}}}", "#/properties/a~1b/type must be one of"},
      {"{'items':[{},{'minLength':-1}]}", "#/items/1/minLength must be at least 0"},
      {"{'required':true}", "#/required must be of type"},
      {"{'exclusiveMinimum':true}", "#/exclusiveMinimum"},
      {"{'multipleOf':0}", "must be greater than 0"},
      {"{'$ref':'#/x','x':{'enum':1}}", "#/x/enum"},
      {modern("{'$defs':{'a':{'$ref':'#/b'}}}"), "'#/b' at #/$defs/a leads nowhere"},
      {"{'not':{'$ref':'#/definitions/a'},'definitions':{'a':{'type':1}}}", "#/definitions/a/type"},
      {"{'default':1." + std::string(997, '1') + "e-6}", "too many digits"},
      {"{'$ref':'https://example.invalid/a.json'}", "Nothing is fetched"},
      {"{'not':{'pattern':'('}}", "'(' at #/not is not a regular expression"},
      {"{'default':0." + std::string(1000, '1') + "}", "too many digits"},
      {"{'$id':'" + std::string(3000, 'a') + "'}", "longer than"},
      {modern("{'items':[{}]}"), "#/items"}};
  for (const auto& [text, words] : refusals) {
    EXPECT_TRUE(fails_with(try_parse(text), Code::invalid_schema, words)) << text;
  }
  EXPECT_TRUE(fails_with(try_parse("{'$ref':'a'}", {{"a", "{'type':1}"}}), Code::invalid_schema,
                         "a#/type"));
  EXPECT_TRUE(fails_with(try_parse("{}", {{"a", "{"}}), Code::invalid_schema, "reference 'a'"));
}

TEST(JsonSchemaParse, AdmitsHarmlessOddities) {
  for (const std::string& text : std::vector<std::string>{
           "true", "{'$schema':'http://example.invalid/own#','id':1}",
           "{'$id':'/a/b','examples':1}", "{'required':['a','a'],'enum':[1,1]}",
           "{'properties':{'$id':'x'}}", "{'items':{'$ref':'#','required':true}}",
           "{'$ref':'#/$defs/a','definitions':{'a':{}}}",
           "{'items':{'$id':'/items','not':{'$ref':'#/definitions/a'}},'definitions':{'a':{}}}",
           "{'$ref':'http://json-schema.org/draft-04/schema#/definitions/positiveInteger'}",
           "{'pattern':'(?<=a{1,3})b'}",
           "{'definitions':{'a':{'$ref':'#/b'},'c':{'type':'text','pattern':'('}}}",
           modern("{'required':[],'minimum':1,'exclusiveMinimum':true}", "draft-04")}) {
    EXPECT_NO_THROW(schema_of(text)) << text;
  }
}

TEST(JsonSchemaParse, ReadsAnyStoredSchema) {
  for (const char* text : {"1", "{'type':'text','required':true,'allOf':[1]}",
                           "{'$ref':'gone.json'}", "{'pattern':'('}"}) {
    const Schema schema = must(try_parse(text, {}, {}));
    Budget budget(1000);
    EXPECT_TRUE(must(check(schema, schema, {}, budget)).empty()) << text;
  }
}

TEST(JsonSchemaParse, AppliesLimitsAndFieldNameRules) {
  const std::string text = "{'properties':{'$$a':{},'b':{}}}";
  EXPECT_TRUE(has_top_level_field(schema_of(text), "b"));
  EXPECT_FALSE(has_top_level_field(schema_of(text), "properties"));
  EXPECT_TRUE(fails_with(try_parse(text, {}, {.strict = true, .validate_fields = true}),
                         Code::invalid_schema, "#/properties/$$a"));
  EXPECT_TRUE(fails_with(try_parse(text, {}, {.limits = {.fields = 1}}), Code::invalid_schema,
                         "max-fields"));
  EXPECT_TRUE(fails_with(try_parse(text, {}, {.limits = {.json_depth = 2}}), Code::invalid_schema,
                         "max-json-depth"));
}

TEST(JsonSchemaParse, RefusesWhatMultipliesItsInput) {
  std::string ranges;
  std::string groups;
  std::string links;
  for (int i = 0; i < 2000; ++i) {
    ranges += R"([\\u0100-\\uffff])";
    groups += fmt::format("{{'pattern':'(a|b){{2000}}{}'}},", i);
    links += "{'$ref':'b'},";
  }
  EXPECT_TRUE(try_parse("{'pattern':'" + ranges + "'}"));
  EXPECT_TRUE(fails_with(try_parse("{'pattern':'(?i)" + ranges + "'}"), Code::invalid_schema,
                         "max-check-steps), at the pattern '(?i)"));
  EXPECT_TRUE(
      fails_with(try_parse("{'anyOf':[" + groups + "{}]}"), Code::invalid_schema, "at #/anyOf/"));
  const std::string based =
      "{'$id':'x:/" + std::string(1000, 'a') + "/b','items':[" + links + "{}]}";
  EXPECT_TRUE(try_parse(based));
  EXPECT_TRUE(fails_with(try_parse(based, {}, {.limits = {.schema_bytes = 100'000}}),
                         Code::invalid_schema, "full addresses"));
}

TEST(JsonSchemaTags, ListingStopsIfManyMembersReadOneLargeDefinition) {
  std::string members;
  for (int i = 0; i < 200; ++i) members += "{'$ref':'#/definitions/a'},";
  const Schema schema = schema_of("{'anyOf':[" + members + "{}],'definitions':{'a':{'title':'" +
                                  std::string(1 << 20, 'a') + "'}}}");
  EXPECT_TRUE(fails_with(inline_tags(schema), Code::invalid_schema, "max-check-steps"));
}

TEST(JsonSchemaTags, AreListedAndEditedByPath) {
  const Schema schema = schema_of(
      "{'confluent:tags':['R'],'properties':{'a.b':{'confluent:tags':['F'],'type':'object'},"
      "'c':{'oneOf':[{'properties':{'d':{'confluent:tags':['D']}}},{'type':'null'}]}},"
      "'definitions':{'x':{'items':{'properties':{'e':{}}}}}}");
  const EntityTags record{"object", EntityType::record, {"R"}};
  const EntityTags dotted{"object.a.b", EntityType::field, {"F"}};
  const EntityTags nested{"object.c.oneof.1.object.d", EntityType::field, {"D"}};
  EXPECT_EQ(must(inline_tags(schema)), (std::vector{record, nested, dotted}));

  EXPECT_TRUE(
      must(inline_tags(schema_of("{'$defs':{'x':{'type':'object','confluent:tags':['R']}}}")))
          .empty());

  const Schema mixed = schema_of("{'anyOf':[true,{'type':'object','confluent:tags':['R']},{},{}]}");
  EXPECT_EQ(must(inline_tags(mixed)).at(0).path, "anyof.2.object");

  const EntityTags defined{"object.definitions.x.array.object.e", EntityType::field, {"E", "G"}};
  const std::string edited =
      must(edit_tags(schema, {.add = {defined, record}, .remove = {nested, dotted}}));
  EXPECT_EQ(must(inline_tags(schema_of(edited))), (std::vector{record, defined}));
  EXPECT_NE(edited.find(as_json("'d':{}")), std::string::npos);
  EXPECT_TRUE(fails_with(edit_tags(schema, {.add = {{"object.z"}}}), Code::invalid_schema,
                         "no field at the path 'object.z'"));
}

}  // namespace
}  // namespace tenet::jsonschema
