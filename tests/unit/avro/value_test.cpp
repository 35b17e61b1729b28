#include <tenet/avro/json.h>

#include "schemas.h"
#include "support/hex.h"

namespace tenet::avro {
namespace {

using namespace std::chrono_literals;
using test::from_hex;

Schema trip_schema() {
  const std::array earlier = {
      must(Schema::parse(as_json(record("fleet.Stop", field("zip", "'string'")))))};
  return must(Schema::parse(
      as_json(record("fleet.Trip",
                     field("at", "{'type':'long','logicalType':'timestamp-millis'}") + "," +
                         field("mode", enumeration("Mode", "'VAN','BIKE'")) + "," +
                         field("stops", array_of("'Stop'")) + "," +
                         field("note", "['null','string']", ",'default':null,'doc':'Free text'"))),
      earlier));
}

Value sample_trip() {
  Value trip(trip_schema());
  trip["at"] = 1000;
  trip["mode"] = "BIKE";
  trip["stops"].append()["zip"] = "A1";
  trip["note"] = "hi";
  return trip;
}

TEST(AvroSchema, DescribesItself) {
  const Schema schema = trip_schema();
  EXPECT_EQ(schema.name(), "fleet.Trip");
  const std::vector<FieldView> fields = schema.type().fields();
  ASSERT_EQ(fields.size(), 4);
  EXPECT_EQ(fields[0].type.logical_type().kind, Logical::timestamp_millis);
  EXPECT_EQ(fields[0].type.property("logicalType"), "\"timestamp-millis\"");
  EXPECT_EQ(fields[1].type.symbols()[1], "BIKE");
  EXPECT_EQ(fields[2].type.element()->name(), "fleet.Stop");
  EXPECT_EQ(fields[3].type.branches()[1].type(), Type::string);
  EXPECT_EQ(fields[3].doc, "Free text");
  EXPECT_EQ(schema.type().field("note")->default_json, "null");
  EXPECT_FALSE(schema.type().field("nope"));
  EXPECT_TRUE(must(Schema::parse(schema.text())) == schema);
  EXPECT_TRUE(
      fails_with(Schema::parse(schema.text_with_references()), Code::invalid_schema, "fleet.Stop"));
  EXPECT_EQ(
      must(schema.named("fleet.Stop")).canonical_form(),
      as_json("{'name':'fleet.Stop','type':'record','fields':[{'name':'zip','type':'string'}]}"));
  EXPECT_TRUE(fails_with(Schema::load("/"), Code::io_failed, "directory"));
}

TEST(AvroValue, IsSetByNameAndReadByNameOrPosition) {
  const std::string bytes = must(encode(sample_trip()));
  EXPECT_EQ(bytes, from_hex("d0 0f 02 02 04 41 31 00 02 04 68 69"));
  Value trip;
  EXPECT_EQ(must(Decoder(trip_schema()).decode(bytes + "more", trip)), bytes.size());
  EXPECT_TRUE(trip == sample_trip());
  EXPECT_EQ(must(trip["at"].get<TimestampMillis>()), TimestampMillis(1s));
  EXPECT_EQ(must(trip[0].get<int16_t>()), 1000);
  EXPECT_EQ(must(trip[1].get<std::string>()), "BIKE");
  EXPECT_EQ(must(trip["stops"][0]["zip"].get<std::string_view>()), "A1");
  EXPECT_EQ(must(trip["note"].get<std::optional<std::string>>()), "hi");
  EXPECT_EQ(must(trip.view().key(3)), "note");
  EXPECT_EQ(trip["stops"].size(), 1);
}

TEST(AvroValue, MistakesNameTheField) {
  Value trip = sample_trip();
  const auto refuses = [](const auto& result, std::string_view words) {
    return fails_with(result, Code::invalid_data, words);
  };
  EXPECT_TRUE(refuses(trip["when"].set(1), "has no field 'when'"));
  EXPECT_TRUE(
      refuses(trip["at"].set("noon"), "'at': expected long (timestamp-millis), got the string"));
  EXPECT_TRUE(refuses(trip["at"].set(TimestampMicros()), "got timestamp-micros"));
  EXPECT_TRUE(refuses(trip["mode"].set("TRAM"), "'mode'"));
  EXPECT_TRUE(refuses(trip["note"].set("\xFF"), "not UTF-8"));
  EXPECT_TRUE(
      refuses(trip["stops"][0]["zip"].set(nullptr), "'stops[0].zip': expected string, got null"));
  EXPECT_TRUE(
      refuses(trip["stops"][1]["zip"].get<std::string>(), "'stops': there is no position 1"));
  EXPECT_TRUE(refuses(trip["at"].get<int8_t>(), "'at': 1000 does not fit"));
  EXPECT_TRUE(refuses(trip["note"].get<double>(), "'note': the value is string, not a number"));
  EXPECT_TRUE(trip == sample_trip());

  (void)trip["stops"].append();
  EXPECT_TRUE(refuses(encode(trip), "'stops[1]': no value was set"));
  trip["stopz"].append()["zip"] = "B2";
  trip["at"] = false;
  EXPECT_TRUE(refuses(encode(trip), "has no field 'stopz'"));
  trip.reset();
  EXPECT_TRUE(refuses(encode(trip), "'at': no value was set"));
}

TEST(AvroValue, ADecodedValueCanBeEditedAndCopiedFromItself) {
  Value trip(trip_schema());
  must(decode(must(encode(sample_trip())), trip));
  const Value before = trip;
  for (int i = 0; i < 100; ++i) trip["stops"].append() = before["stops"][0];
  trip["note"] = std::string(5000, 'n');
  trip["stops"][100]["zip"] = must(trip["note"].get<std::string_view>());
  trip["stops"] = trip["stops"];
  trip["note"] = nullptr;
  must(decode(must(encode(trip)), trip));
  EXPECT_EQ(must(trip["stops"][100]["zip"].get<std::string>()), std::string(5000, 'n'));
  EXPECT_EQ(must(trip["stops"][99]["zip"].get<std::string>()), "A1");
  EXPECT_TRUE(before == sample_trip());
  must(trip.set(sample_trip()));
  EXPECT_TRUE(trip == before);
  EXPECT_TRUE(fails_with(trip["stops"].set(before), Code::invalid_data, "another type"));
}

TEST(AvroValue, UnionsTakeTheBranchThatSuits) {
  Value value(schema_of("['null','int','long','float','double','string'," + fixed("F", 2) +
                        ",'bytes'," + map_of("'int'") + "," +
                        record("R", field("n", "'int'", ",'default':4")) + "]"));
  const auto branch_for = [&](const auto& content) {
    must(value.set(content));
    return must(value.view().type()).name();
  };
  EXPECT_TRUE(value.view().is_null());
  EXPECT_EQ(branch_for(1), "int");
  EXPECT_EQ(branch_for(int64_t{1}), "long");
  EXPECT_EQ(branch_for(UINT32_MAX), "long");
  EXPECT_EQ(branch_for(1.0F), "float");
  EXPECT_EQ(branch_for(1.0), "double");
  EXPECT_EQ(branch_for("a"), "string");
  EXPECT_EQ(branch_for(Bytes{1, 2}), "F");
  EXPECT_EQ(branch_for(Bytes{1}), "bytes");
  for (const int number : {1, 2}) value.ref().insert("k") = number;
  value.ref().insert("l") = 3;
  EXPECT_EQ(must(to_json(value)), as_json("{'map':{'k':2,'l':3}}"));
  value.ref().emplace("R");
  EXPECT_EQ(must(to_json(value)), as_json("{'R':{'n':4}}"));
}

TEST(AvroDecimal, ConvertsExactlyOrNotAtAll) {
  for (const auto& [text, hex] : std::initializer_list<std::pair<std::string, std::string>>{
           {"0.00", "00"},
           {"1.27", "7f"},
           {"1.28", "00 80"},
           {"-1.28", "80"},
           {"-1.29", "ff 7f"},
           {"-0.01", "ff"},
           {"-2.56", "ff 00"},
           {"184467440737095516.16", "01 00 00 00 00 00 00 00 00"}}) {
    const Bytes bytes = must(decimal_bytes(text, 20, 2));
    EXPECT_EQ(std::string(bytes.begin(), bytes.end()), from_hex(hex)) << text;
    EXPECT_EQ(must(decimal_text(bytes, 2)), text);
  }
  Value price(schema_of(fixed("P", 3, ",'logicalType':'decimal','precision':5,'scale':2")));
  must(price.ref().set_decimal("-.500"));
  EXPECT_EQ(must(encode(price)), from_hex("ff ff ce"));
  EXPECT_EQ(must(price.view().get_decimal()), "-0.50");
  for (const char* bad : {"1.234", "1000", "", "-", "1e2", "1.2.3"})
    EXPECT_FALSE(price.ref().set_decimal(bad)) << bad;
  EXPECT_FALSE(price.set("1.5"));
}

}  // namespace
}  // namespace tenet::avro
