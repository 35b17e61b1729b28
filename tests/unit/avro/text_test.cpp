#include <bit>
#include <cmath>
#include <random>

#include "avro/java_number.h"
#include "base/digest.h"
#include "base/hex.h"
#include "schemas.h"

namespace tenet::avro {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

std::string canonical(const std::string& text, const Texts& references = {}) {
  return canonical_text(schema_of(text, references));
}

std::string normalized(const std::string& text) { return must(normalized_text(schema_of(text))); }

TEST(AvroText, FollowsJavasLayout) {
  const std::string entry = record("E", field("key", "'int'") + "," + field("value", "'int'"));
  const std::string variant = field("value", "'bytes'") + "," + field("metadata", "'bytes'");
  const Cases cases = {
      {"{'type':'int','doc':'gone','size':1}", "'int'"},
      {"{'z':1,'type':'int','default':2}", "{'type':'int','z':1,'default':2}"},
      {"{'aliases':['n.A','m.B','A'],'p':1,'fields':[],'doc':'','name':'n.R','type':'error'}",
       "{'type':'error','name':'R','namespace':'n','doc':'','fields':[],'p':1,'aliases':['A','m.B']"
       "}"},
      {record("R",
              "{'p':1,'aliases':['b','b'],'order':'IGNORE','default':1,'doc':'d','type':'int','"
              "name':'a'}"),
       record("R", field("a", "'int'",
                         ",'doc':'d','default':1,'order':'ignore','aliases':['b'],'p':1"))},
      {enumeration("E", "'A'", ",'p':1,'default':'A','doc':5"),
       enumeration("E", "'A'", ",'default':'A','p':1")},
      {record("n.R", field("a", fixed(".F", 1)) + "," + field("b", "['F','n.R']")),
       "{'type':'record','name':'R','namespace':'n','fields':[{'name':'a','type':{'type':'fixed',"
       "'name':'F','namespace':'','size':1}},{'name':'b','type':['F','R']}]}"},
      {record("n.map", field("a", "{'type':'n.map','gone':1}")),
       "{'type':'record','name':'map','namespace':'n','fields':[{'name':'a','type':'n.map'}]}"},
      {"[" + array_of("'F'") + "," + fixed("F", 1) + "]", "[" + array_of(fixed("F", 1)) + ",'F']"},
      {"[" + fixed("F", 1) + "," + array_of(fixed("F", 1, ",'doc':'again'")) + "]",
       "[" + fixed("F", 1) + "," + array_of("'F'") + "]"},
      {"{'type':'array','items':" + entry + ",'a':1,'logicalType':'map'}",
       "{'type':'array','items':" + entry + ",'logicalType':'map','a':1}"},
      {record("V", variant, ",'a':1,'logicalType':'variant'"),
       record("V", variant, ",'logicalType':'variant','a':1")},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(canonical(text), as_json(expected));
}

TEST(AvroText, PrintsNumbersAsJavaDoes) {
  const Cases cases = {{"-0", "0"},
                       {"-0.0", "-0.0"},
                       {"1.50", "1.5"},
                       {"1e2", "100.0"},
                       {"9999999.0", "9999999.0"},
                       {"1e7", "1.0E7"},
                       {"0.001", "0.001"},
                       {"0.00099", "9.9E-4"},
                       {"5e-324", "4.9E-324"},
                       {"2e23", "2.0E23"},
                       {"1e-999", "0.0"},
                       {"1e999", "'Infinity'"},
                       {"NaN", "'NaN'"},
                       {"'NaN'", "'NaN'"},
                       {"'-Infinity'", "'-Infinity'"},
                       {"'7'", "7.0"},
                       {"' +.5f'", "0.5"},
                       {"'0x1p3'", "8.0"},
                       {"123456789012345678901", "123456789012345678901"}};
  for (const auto& [value, expected] : cases) {
    EXPECT_EQ(canonical(with_default("'double'", value)),
              as_json(with_default("'double'", expected)));
  }
}

TEST(AvroText, EveryPrintedDoubleReadsBackExactly) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const double number = i % 2 == 0
                              ? std::bit_cast<double>(random())
                              : static_cast<double>(random() % 100'000) * std::pow(10, i % 17 - 9);
    if (std::isnan(number)) continue;
    ASSERT_EQ(floating_value(java_double(number)), number) << "seed 1, draw " << i;
  }
}

TEST(AvroText, OnlyTheTopLevelTypeOfAReferenceStaysAName) {
  const std::string inner = fixed("Zip", 5);
  const std::string address = record("Address", field("zip", inner));
  const std::string user =
      record("User", field("home", "'Address'") + "," + field("work", "'Zip'"));
  const std::string printed =
      record("User", field("home", "'Address'") + "," + field("work", inner));
  const std::string inlined = record("User", field("home", address) + "," + field("work", "'Zip'"));
  const Schema schema = schema_of(user, {address});
  EXPECT_EQ(canonical_text(schema), as_json(printed));
  EXPECT_EQ(canonical(printed, {address}), as_json(printed));
  EXPECT_EQ(must(formatted_text(schema, "RESOLVED")), as_json(inlined));
  EXPECT_EQ(must(formatted_text(schema, "other")), as_json(printed));
  EXPECT_TRUE(equivalent(schema, schema_of(inlined)));

  const std::string own = array_of(fixed("Zip", 5, ",'aliases':['Code']"));
  EXPECT_EQ(canonical(own, {address}), as_json(own));
}

TEST(AvroText, ARecursiveTypeInsideAReferenceParsesAgain) {
  const Texts references = {
      record("Outer", field("a", record("List", field("next", "['null','List']"))))};
  const std::string text = canonical(array_of("'List'"), references);
  EXPECT_EQ(canonical(text, references), text);
}

TEST(AvroNormalize, SortsAndTidies) {
  const std::string decimal = "{'type':'bytes','logicalType':'decimal','precision':4";
  const Cases cases = {
      {"{'type':'int','b':[{'y':1,'x':2}],'a':0}", "{'type':'int','a':0,'b':[{'x':2,'y':1}]}"},
      {"{'type':'int','ﬀ':1,'😀':2}", "{'type':'int','😀':2,'ﬀ':1}"},
      {"{'type':'int','a':1,'logicalType':'date'}", "{'type':'int','logicalType':'date','a':1}"},
      {"{'type':'long','logicalType':'date','a':1}", "{'type':'long','a':1,'logicalType':'date'}"},
      {"{'type':'string','logicalType':'uuid','avro.java.string':'String'}",
       "{'type':'string','avro.java.string':'String','logicalType':'uuid'}"},
      {decimal + ",'a':1,'scale':2}", decimal + ",'scale':2,'a':1}"},
      {decimal + ",'scale':0,'a':1}", decimal + ",'a':1,'scale':0}"},
      {"{'type':'error','name':'R','doc':'','fields':[],'aliases':['B','A']}",
       record("R", "", ",'aliases':['A','B']")},
      {record("R", field("a", "'int'", ",'doc':'','aliases':['z','y']")),
       record("R", field("a", "'int'", ",'doc':'','aliases':['y','z']"))},
      {with_default("'double'", "1"), with_default("'double'", "1.0")},
      {with_default("'float'", "16777217"), with_default("'float'", "1.6777216E7")},
      {with_default("'float'", "0.1"), with_default("'float'", "0.1")},
      {with_default("'bytes'", "'ÿĀ😀'"), with_default("'bytes'", "'ÿ?\?'")},
      {with_default(map_of("'float'"), "{'b':1,'a':2}"),
       with_default(map_of("'float'"), "{'a':2.0,'b':1.0}")},
      // Confluent fails on this one.
      {with_default(array_of("['null','int']"), "[1]"),
       with_default(array_of("['null','int']"), "[1]")},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(normalized(text), as_json(expected));
}

TEST(AvroNormalize, KeepsConfluentsQuirks) {
  EXPECT_EQ(normalized(with_default("['null','int']", "5")),
            as_json(record("R", field("f", "['null','int']"))));
  EXPECT_EQ(normalized(record("n.R", field("a", fixed(".F", 1)))),
            canonical(record("n.R", field("a", fixed("n.F", 1)))));
}

TEST(AvroNormalize, AliasesMoveWithTheirType) {
  EXPECT_EQ(normalized(record("n.R", field("a", fixed(".F", 1, ",'aliases':['n.Old','Old']")))),
            canonical(record("n.R", field("a", fixed("F", 1, ",'aliases':['Old']")))));
}

TEST(AvroEquivalence, IgnoresOnlyTheOrderOfPropertiesAndAliases) {
  const auto make = [](const std::string& on_field, const std::string& on_record = "") {
    return schema_of(record("R", field("a", "['null','R']", on_field), on_record));
  };
  EXPECT_TRUE(equivalent(make(",'x':{'a':1.0,'b':2},'y':2", ",'aliases':['A','B']"),
                         make(",'y':2,'x':{'b':2,'a':1.00}", ",'aliases':['B','A']")));
  for (const std::string more : {",'doc':''", ",'aliases':['A']", ",'x':1"}) {
    EXPECT_FALSE(equivalent(make(""), make(more))) << more;
    EXPECT_FALSE(equivalent(make(""), make("", more))) << more;
  }
  EXPECT_FALSE(equivalent(make(""), make(",'default':null")));
  EXPECT_FALSE(equivalent(make(""), make(",'order':'ignore'")));
  EXPECT_FALSE(equivalent(make(",'x':1"), make(",'x':1.0")));
  EXPECT_FALSE(equivalent(schema_of("['int','long']"), schema_of("['long','int']")));
  EXPECT_FALSE(equivalent(schema_of(enumeration("E", "'A'")),
                          schema_of(enumeration("E", "'A'", ",'default':'A'"))));
}

TEST(AvroFingerprint, KeepsOnlyWhatShapesTheBytes) {
  const Schema schema = schema_of(record(
      "plant.Sensor", field("serial", "{'type':'string','logicalType':'uuid'}", ",'default':''"),
      ",'doc':'d'"));
  EXPECT_EQ(
      schema.canonical_form(),
      as_json(
          "{'name':'plant.Sensor','type':'record','fields':[{'name':'serial','type':'string'}]}"));
  EXPECT_EQ(schema.crc64(), 0xd0c6635559dac9c5);
  EXPECT_EQ(hex_of(bytes_of(schema.md5())), "1e8174a1aa08bde04d43ee96347c5037");
  EXPECT_EQ(hex_of(bytes_of(schema.sha256())),
            "7c487235e35e3381ad626e87f7c6d99a368b58be353639512291f672e3fdb9db");
}

TEST(AvroTags, AreListedAndEdited) {
  const auto make = [](const std::string& on_inner, const std::string& on_field,
                       const std::string& on_outer) {
    return record("n.Outer",
                  field("a", array_of(record("Inner", field("b", "'Outer'", on_field), on_inner))),
                  on_outer);
  };
  const Schema schema =
      schema_of(make(",'confluent:tags':['OLD']", ",'confluent:tags':['A','A'],'z':1", ""));
  EXPECT_EQ(must(inline_tags(schema)),
            (std::vector<EntityTags>{{"n.Inner", EntityType::record, {"OLD"}},
                                     {"n.Inner.b", EntityType::field, {"A"}}}));
  const TagEdits edits = {
      {{"Inner.b", EntityType::field, {"B", "A", "C"}}, {"n.Outer", EntityType::record, {"TOP"}}},
      {{"n.Inner", EntityType::record, {"OLD"}}, {"n.Inner.b", EntityType::field, {"C"}}}};
  EXPECT_EQ(must(edit_tags(schema, edits)),
            canonical(make("", ",'confluent:tags':['A','B'],'z':1", ",'confluent:tags':['TOP']")));
  for (const std::string path : {"", "b", "m.Inner.b", "n.Inner.c", "n.Inner"}) {
    EXPECT_TRUE(fails_with(edit_tags(schema, {{{path, EntityType::field, {"A"}}}}),
                           Code::invalid_schema, "no field at the path"));
  }
}

TEST(AvroTags, OfAReferenceAreListedButNotEdited) {
  const Schema schema = schema_of(array_of("'R'"), {record("R", "", ",'confluent:tags':['A']")});
  EXPECT_EQ(must(inline_tags(schema)).size(), 1U);
  EXPECT_TRUE(
      fails_with(edit_tags(schema, {{{"R", EntityType::record, {"B"}}}}), Code::invalid_schema));
}

}  // namespace
}  // namespace tenet::avro
