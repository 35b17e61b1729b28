#include <random>

#include "avro/plan.h"
#include "schemas.h"

namespace tenet::avro {
namespace {

using namespace std::string_literals;

Result<Incompatibilities> try_check(const Schema& reader, const Schema& writer,
                                    const CheckOptions& options = {}) {
  Budget budget(Limits().check_steps);
  return check(reader, writer, options, budget);
}

// One "KIND path detail" for each incompatibility.
Texts reasons(const std::string& reader, const std::string& writer) {
  Texts lines;
  for (const Incompatibility& found : must(try_check(schema_of(reader), schema_of(writer)))) {
    lines.push_back(found.kind + " " + found.path + " " + found.detail);
  }
  return lines;
}

Plan plan_of(const std::string& writer, const std::string& reader) {
  Budget budget(Limits().check_steps);
  return must(resolve(schema_of(writer), schema_of(reader), budget));
}

struct Case {
  std::string reader;
  std::string writer;
  Texts expected;
};

void expect_reasons(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    EXPECT_EQ(reasons(one.reader, one.writer), one.expected)
        << one.reader << " from " << one.writer;
  }
}

std::string logical(const std::string& type, const std::string& name) {
  return "{'type':'" + type + "','logicalType':'" + name + "'}";
}

std::string decimal(int precision, int scale) {
  return fmt::format("{{'type':'bytes','logicalType':'decimal','precision':{},'scale':{}}}",
                     precision, scale);
}

TEST(AvroCheck, AllowsExactlyTheSpecifiedPromotions) {
  const Texts types = {"null", "boolean", "int", "long", "float", "double", "bytes", "string"};
  Texts allowed;
  for (const std::string& from : types) {
    for (const std::string& to : types) {
      if (from != to && reasons("'" + to + "'", "'" + from + "'").empty())
        allowed.push_back(fmt::format("{}>{}", from, to));
    }
  }
  EXPECT_EQ(allowed, (Texts{"int>long", "int>float", "int>double", "long>float", "long>double",
                            "float>double", "bytes>string", "string>bytes"}));
}

TEST(AvroCheck, GivesConfluentsKindsPathsAndDetails) {
  const std::string a = field("a", "'int'");
  const std::string narrowed = " reader type: INT not compatible with writer type: LONG";
  expect_reasons({
      {"'int'", "'long'", {"TYPE_MISMATCH /" + narrowed}},
      {array_of(map_of("'int'")),
       array_of(map_of("'long'")),
       {"TYPE_MISMATCH /items/values" + narrowed}},
      {record("S", field("b", "'int'") + "," + a),
       record("n.R", field("a", "'long'")),
       {"NAME_MISMATCH /name expected: n.R", "READER_FIELD_MISSING_DEFAULT_VALUE /fields/0 b",
        "TYPE_MISMATCH /fields/1/type" + narrowed}},
      {record("m.R"), record("n.R", a), {}},
      {record("S", "", ",'aliases':['n.R']"), record("n.R"), {}},
      {record("S"), record("R", "", ",'aliases':['S']"), {"NAME_MISMATCH /name expected: R"}},
      {record("n.S", "", ",'aliases':['.R']"), record("R"), {"NAME_MISMATCH /name expected: R"}},
      {record("R", field("b", "'long'", ",'aliases':['a','b']")), record("R", a), {}},
      {record("R", field("a", "'int'", ",'aliases':['a']")), record("R", a), {}},
      {record("R", field("e", enumeration("E", "'A'", ",'default':'A'"))),
       record("R"),
       {"TYPE_MISMATCH /fields/0/type reader type: ENUM not compatible with writer type: RECORD"}},
      {enumeration("E", "'B'"),
       enumeration("E", "'C','B','A'"),
       {"MISSING_ENUM_SYMBOLS /symbols [A, C]"}},
      {enumeration("E", "'B'", ",'default':'B'"), enumeration("E", "'A'"), {}},
      {fixed("F", 2), fixed("F", 3), {"FIXED_SIZE_MISMATCH /size expected: 3, found: 2"}},
      {"['null','long']", "'int'", {}},
      {"['null']", "'int'", {"MISSING_UNION_BRANCH / reader union lacking writer type: INT"}},
      {"'int'", "['int','long']", {"TYPE_MISMATCH /1" + narrowed}},
      {"'int'", "[]", {}},
      {"[" + record("R", a) + ",'null']",
       "['null'," + record("R") + "]",
       {"MISSING_UNION_BRANCH /1 reader union lacking writer type: RECORD"}},
      {"[" + record("m.R", a) + "," + record("n.R") + "]", record("m.R"), {}},
      {"[" + fixed("R", 1) + "," + record("S", "", ",'aliases':['R']") + "]", record("R"), {}},
  });
}

TEST(AvroCheck, BlamesARecursiveTypeOnlyWhereItChanged) {
  const std::string next = field("next", "['null','List']");
  expect_reasons({{record("List", next + "," + field("a", "'int'")),
                   record("List", next),
                   {"READER_FIELD_MISSING_DEFAULT_VALUE /fields/1 a"}}});
}

TEST(AvroCheck, GivesTheTruePathOfATypeFirstMetInAUnion) {
  const auto make = [](int size) {
    return record("R", field("a", "[" + fixed("F", size) + "]") + "," + field("b", "'F'") + "," +
                           field("c", "'F'"));
  };
  expect_reasons({{make(1),
                   make(2),
                   {"MISSING_UNION_BRANCH /fields/0/type/0 reader union lacking writer type: FIXED",
                    "FIXED_SIZE_MISMATCH /fields/1/type/size expected: 2, found: 1"}}});
}

TEST(AvroCheck, RefusesWhatWouldChangeAValue) {
  const std::string millis = logical("long", "timestamp-millis");
  const std::string micros = logical("long", "timestamp-micros");
  const std::string unit = "/logicalType expected: timestamp-millis, found: timestamp-micros";
  const std::string two = field("a", "'int'") + "," + field("b", "'int'");
  expect_reasons({
      {decimal(9, 4),
       decimal(9, 2),
       {"DECIMAL_SCALE_CHANGED /scale expected: decimal(9, 2), found: decimal(9, 4)"}},
      {decimal(8, 2),
       decimal(9, 2),
       {"DECIMAL_PRECISION_NARROWED /precision expected: decimal(9, 2), found: decimal(8, 2)"}},
      {fixed("F", 4, ",'logicalType':'decimal','precision':9"),
       fixed("F", 4, ",'logicalType':'decimal','precision':9,'scale':1"),
       {"DECIMAL_SCALE_CHANGED /scale expected: decimal(9, 1), found: decimal(9, 0)"}},
      {micros, millis, {"TIME_UNIT_CHANGED " + unit}},
      {"['null'," + array_of(map_of(micros)) + "]",
       "[" + array_of(map_of(millis)) + "]",
       {"TIME_UNIT_CHANGED /1/items/values" + unit}},
      {"['double'," + micros + "]", millis, {"TIME_UNIT_CHANGED /1" + unit}},
      {logical("long", "time-micros"),
       logical("int", "time-millis"),
       {"TIME_UNIT_CHANGED /logicalType expected: time-millis, found: time-micros"}},
      {millis,
       logical("int", "date"),
       {"LOGICAL_TYPE_CHANGED /logicalType expected: date, found: timestamp-millis"}},
      {with_default(enumeration("E", "'A'"), "'B'"),
       record("R"),
       {"READER_FIELD_INVALID_DEFAULT_VALUE /fields/0/default f"}},
      {with_default("'R'", "{}"),
       record("R"),
       {"READER_FIELD_INVALID_DEFAULT_VALUE /fields/0/default f"}},
      {record("R", field("a", "'int'", ",'aliases':['b']")),
       record("R", two),
       {"AMBIGUOUS_FIELD_ALIAS /fields/0/aliases a"}},
      {record("R", field("a", "'int'", ",'aliases':['c']") + "," +
                       field("b", "'int'", ",'aliases':['c']")),
       record("R", field("c", "'int'")),
       {"AMBIGUOUS_FIELD_ALIAS /fields/1/aliases b"}},
      {decimal(10, 2), decimal(9, 2), {}},
      {millis, "'int'", {}},
      {"'long'", millis, {}},
      {logical("long", "unknown"), millis, {}},
      {with_default("'string'", "null"), with_default("'string'", "null"), {}},
  });
}

TEST(AvroCheck, CallsTheSidesNewAndOld) {
  const Schema narrow = schema_of("'int'");
  const Schema wide = schema_of("'long'");
  EXPECT_EQ(must(try_check(narrow, wide)).at(0).message,
            "At path '/', the new schema reads int, but the old schema writes long");
  EXPECT_EQ(must(try_check(narrow, wide, {Direction::forward})).at(0).message,
            "At path '/', the old schema reads int, but the new schema writes long");
}

// Each of these would use up the budget if its cost were quadratic or exponential.
TEST(AvroCheck, TypesAtTheLimitsFitTheBudget) {
  const auto fields = [](const std::string& type, const std::string& prefix) {
    return record("R", list_of(20'000, [&](const std::string& i) {
                    return field(prefix + i, type, ",'aliases':['a" + i + "']");
                  }));
  };
  const auto branches = [](const std::string& space) {
    return "[" + list_of(10'000, [&](const std::string& i) { return record(space + i + ".R"); }) +
           "]";
  };
  const auto symbols = [](const std::string& first) {
    return enumeration(
        "E", first + list_of(99'999, [](const std::string& i) { return "'S" + i + "'"; }));
  };
  EXPECT_EQ(reasons(fields("'long'", "b"), fields("'int'", "a")), Texts());
  EXPECT_EQ(reasons(fields("'int'", "a"), fields("'long'", "a")).size(), max_incompatibilities);
  EXPECT_EQ(reasons(branches("a"), branches("a")), Texts());
  EXPECT_EQ(reasons(branches("a"), branches("b")), Texts());
  EXPECT_EQ(reasons(symbols("'NEW',"), symbols("")), Texts());
}

// T0 has the fields `leaf`; T1 holds two of T0, T2 two of T1, and so on.
std::string doubling_chain(int length, const std::string& leaf, const std::string& more = "") {
  const auto link = [&](const std::string& i) {
    const std::string inner = "'T" + i + "'";
    return record("T" + successor(i), field("a", inner, more) + "," + field("b", inner, more));
  };
  return "[" + record("T0", leaf) + "," + list_of(length, link) + "]";
}

TEST(AvroCheck, LongChainsOfSharedTypesNeedNeitherStackNorTime) {
  const auto make = [](const std::string& leaf, bool reader) {
    const std::string all = field(reader ? "unread" : "other",
                                  doubling_chain(9999, field("x", leaf)), ",'default':{'x':0}");
    return record("R", all + "," + field("last", "'T9999'"));
  };
  EXPECT_EQ(reasons(make("'long'", true), make("'int'", false)), Texts());
  EXPECT_EQ(reasons(make("'int'", true), make("'long'", false)).size(), 1U);
}

TEST(AvroCheck, RunningOutOfBudgetIsAnErrorAndNotAVerdict) {
  const Schema reader =
      schema_of(record("R", field("all", doubling_chain(60, "", ",'default':{}"), ",'default':{}") +
                                "," + field("last", "'T60'", ",'default':{}")));
  Budget budget(100'000);
  EXPECT_TRUE(fails_with(check(reader, schema_of(record("R")), {}, budget), Code::invalid_schema,
                         "max-check-steps"));
  EXPECT_TRUE(fails_with(
      try_check(schema_of(with_default(fixed("F", 2'000'000'000), "''")), schema_of(record("R"))),
      Code::invalid_schema, "max-check-steps"));
}

TEST(AvroPlan, StoresDefaultsAsAvroBinary) {
  const std::string point =
      record("P", field("x", "'int'") + "," + field("y", "'int'", ",'default':2"));
  const std::vector<std::array<std::string, 3>> cases = {
      {"'null'", "null", ""},
      {"'boolean'", "true", "\1"},
      {"'int'", "-65", "\x81\1"},
      {"'long'", "1.0", "\2"},
      {"'float'", "1", "\0\0\x80\x3F"s},
      {"'double'", "'-Infinity'", "\0\0\0\0\0\0\xF0\xFF"s},
      {"'string'", "'ÿ'", "\4\xC3\xBF"},
      {"'bytes'", "'ÿ'", "\2\xFF"},
      {fixed("F", 2), "'a'", "a\0"s},
      {enumeration("E", "'A','B'"), "'B'", "\2"},
      {array_of("'int'"), "[1,2]", "\4\2\4\0"s},
      {array_of("'int'"), "[]", "\0"s},
      {map_of("'int'"), "{'k':1}", "\2\2k\2\0"s},
      {"['null','int']", "3", "\2\6"},
      {point, "{'x':1}", "\2\4"}};
  for (const auto& [type, value, bytes] : cases) {
    const Plan plan = plan_of(record("R"), with_default(type, value));
    const Step& step = plan.steps[plan.fields(plan.steps[plan.root])[0].step];
    ASSERT_EQ(step.op, Op::default_value) << type;
    EXPECT_EQ(plan.default_bytes(step), bytes) << type;
  }
}

TEST(AvroPlan, MapsFieldsSymbolsAndBranches) {
  const std::string a = field("a", "'int'");
  const std::string b = field("b", "'int'");
  const Plan swapped =
      plan_of(record("R", a + "," + b), record("R", field("b", "'double'") + "," + a));
  const auto fields = swapped.fields(swapped.steps[swapped.root]);
  EXPECT_FALSE(swapped.steps[swapped.root].in_order);
  EXPECT_EQ(fields[0].writer_field, 1U);
  EXPECT_EQ(swapped.steps[fields[0].step].op, Op::promote);
  EXPECT_EQ(swapped.steps[fields[1].step].op, Op::copy);
  const Plan skipping = plan_of(record("R", a + "," + b), record("R", b));
  EXPECT_TRUE(skipping.steps[skipping.root].in_order);

  const Plan enums = plan_of(enumeration("E", "'A','B','C'"), enumeration("E", "'C','A'"));
  EXPECT_TRUE(
      std::ranges::equal(enums.symbols(enums.steps[enums.root]), std::array{1U, absent, 0U}));

  const Plan unions = plan_of("['int','long','null']", "['double','long']");
  const auto branches = unions.branches(unions.steps[unions.root]);
  EXPECT_EQ(unions.steps[branches[0]].index, 0U);
  EXPECT_EQ(unions.steps[branches[1]].index, 1U);
  EXPECT_EQ(unions.steps[branches[2]].fault, Fault::missing_union_branch);
}

TEST(AvroPlan, ABranchThatReadsOnlySomeValuesIsStillTaken) {
  const Plan plan = plan_of(enumeration("n.E", "'A','B'"), "[" + enumeration("m.E", "'B'") + "," +
                                                               enumeration("n.E", "'A'") + "]");
  const Step& root = plan.steps[plan.root];
  EXPECT_TRUE(root.unreadable);
  EXPECT_EQ(root.index, 1U);
  EXPECT_EQ(plan.steps[root.next].op, Op::enumeration);
}

// Schemas from a small vocabulary, so that two of them often match in part.
class RandomSchema {
 public:
  explicit RandomSchema(unsigned seed) : random_(seed) {}

  std::string type(int depth = 0) {
    const Texts primitives = {"'int'", "'long'", "'string'", decimal(9, 2)};
    switch (depth == 0 ? 5 : pick(depth < 4 ? 6 : 2)) {
      case 0: return primitives[pick(4)];
      case 1: return "'" + names_[pick(names_.size())] + "'";
      case 2: return array_of(type(depth + 1));
      case 3: return "['null'," + map_of(type(depth + 1)) + "]";
      case 4: return enumeration(new_name("E"), pick(2) == 0 ? "'A'" : "'B','A'");
      default: break;
    }
    const std::string name = new_name("R");
    return record(name, list_of(static_cast<int>(pick(4)), [&](const std::string& i) {
                    return field("f" + i, type(depth + 1), ",'z':1.50,'a':0");
                  }));
  }

 private:
  size_t pick(size_t count) { return random_() % count; }
  std::string new_name(const std::string& kind) {
    return names_.emplace_back(fmt::format("n{}.{}", names_.size(), kind));
  }

  std::mt19937 random_;
  Texts names_;
};

TEST(AvroProperties, HoldForRandomSchemas) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Schema schema = schema_of(RandomSchema(seed).type());
    const Schema again = schema_of(canonical_text(schema));
    const Schema normal = schema_of(must(normalized_text(schema)));
    ASSERT_EQ(canonical_text(again), canonical_text(schema));
    ASSERT_EQ(must(normalized_text(normal)), canonical_text(normal));
    ASSERT_TRUE(equivalent(schema, normal));
    ASSERT_TRUE(must(try_check(schema, again)).empty());

    const Schema other = schema_of(RandomSchema(seed + 1).type());
    Budget budget(Limits().check_steps);
    const Plan plan = must(resolve(other, schema, budget));
    ASSERT_EQ(must(try_check(schema, other)).empty(), !plan.steps[plan.root].unreadable);
  }
}

}  // namespace
}  // namespace tenet::avro
