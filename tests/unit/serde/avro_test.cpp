#include <tenet/avro/json.h>
#include <tenet/serde/avro.h>

#include "registry.h"
#include "sensor.h"

namespace tenet::test {
namespace {

using namespace serde;
using AvroRecords = WithRegistry;

avro::Value generic_sensor(const char* schema) {
  avro::Value sensor(must(avro::Schema::parse(schema)));
  sensor["serial"] = "S9";
  return sensor;
}

TEST_F(AvroRecords, GenericAndGeneratedShareBytesAndVersion) {
  const auto serializer = must(AvroSerializer::create(setup()));
  std::string out;
  EXPECT_EQ(must(serializer.serialize("t", generic_sensor(sensor1), out)), with_id(1, "04 53 39"));
  EXPECT_EQ(must(serializer.serialize("t", plant::Sensor{"S9"}, out)), with_id(1, "04 53 39"));
  EXPECT_EQ(must(client().versions("t-value")).size(), 1);

  const avro::Value unset(must(avro::Schema::parse(sensor1)));
  EXPECT_TRUE(fails_with(serializer.serialize("t", unset, out), Code::invalid_data, "serial"));
  EXPECT_EQ(out.size(), 16);
}

TEST_F(AvroRecords, AnOldReaderDropsTheNewField) {
  const auto serializer = must(AvroSerializer::create(setup()));
  const auto reading = [&](const char* schema) {
    return must(AvroDeserializer::create(setup(), must(avro::Schema::parse(schema))));
  };
  avro::Value value = generic_sensor(sensor2);
  value["floor"] = 12;
  std::string fresh;
  EXPECT_EQ(must(serializer.serialize("t", value, fresh)), with_id(1, "04 53 39 18"));
  must(reading(sensor1).deserialize({"t", fresh}, value));
  EXPECT_EQ(must(avro::to_json(value)), R"({"serial":"S9"})");
  std::string old;
  EXPECT_EQ(must(serializer.serialize("t", value, old)), with_id(2, "04 53 39"));
  must(reading(sensor2).deserialize({"t", old}, value));
  EXPECT_EQ(must(value["floor"].get<int>()), -1);

  const auto deserializer = must(AvroDeserializer::create(setup()));
  for (const std::string& bytes : {fresh, old}) {
    plant::Sensor sensor;
    must(deserializer.deserialize({"t", bytes}, sensor));
    EXPECT_EQ(sensor.serial, "S9");
    must(deserializer.deserialize({"t", bytes}, value));
    EXPECT_EQ(value.size(), bytes == old ? 1 : 2);
  }
}

TEST_F(AvroRecords, OnlyTopLevelBytesHaveNoLength) {
  const auto serializer = must(AvroSerializer::create(setup()));
  const auto deserializer = must(AvroDeserializer::create(setup()));
  std::string out;
  EXPECT_EQ(must(serializer.serialize("s", std::string("hi"), out)), with_id(1, "04 68 69"));
  for (const size_t size : {0, 2, 300}) {
    const avro::Bytes bytes(size, 0x80);
    const Payload payload = must(serializer.serialize("b", bytes, out));
    EXPECT_EQ(payload, with_id(2) + std::string(size, '\x80'));
    avro::Bytes copy = {1};
    must(deserializer.deserialize({"b", payload}, copy));
    EXPECT_EQ(copy, bytes);
  }
  EXPECT_EQ(must(receive(setup(), must(send(setup(), avro_schema(R"("bytes")"), R"("hi")")))),
            R"("hi")");
}

TEST_F(AvroRecords, MayBeRegisteredWithReferences) {
  add("sensor", avro_schema(sensor1));
  const auto list =
      avro_schema(R"({"type":"array","items":"plant.Sensor"})", {{"plant.Sensor", "sensor", 1}});
  avro::Value value(
      must(avro::Schema::parse(list.text, std::array{avro::schema_for<plant::Sensor>()})));
  value.ref().append()["serial"] = "S9";
  const auto serializer = must(AvroSerializer::create(setup(), list));
  std::string out;
  EXPECT_EQ(must(serializer.serialize("t", value, out)), with_id(2, "02 04 53 39 00"));
  EXPECT_EQ(must(client().schema_by_id(2)).content, list);
  avro::Value copy;
  must(must(AvroDeserializer::create(setup())).deserialize({"t", out}, copy));
  EXPECT_EQ(must(copy[0]["serial"].get<std::string>()), "S9");
  EXPECT_TRUE(fails_with(serializer.serialize("t", 1.5, out), Code::incompatible_schema));
}

TEST(AvroInMemory, TheSameTextInAnotherFormatGetsAnotherId) {
  const auto provider = must(memory_provider());
  api::Content content{.text = R"({"type":"string"})"};
  EXPECT_EQ(must(provider->add("a", content, {})).id, 1);
  EXPECT_EQ(must(provider->add("b", content, {})).id, 1);
  content.attributes.format = Format::json;
  EXPECT_EQ(must(provider->add("c", content, {})).id, 2);
}

TEST(AvroInMemory, FindsASchemaHoweverItIsSpelledAndThenAllocatesNothing) {
  const auto respelled = avro_schema(R"({"fields":[{"type":{"type":"string"},"name":"serial"}],
      "name":"plant.Sensor","type":"record"})");
  const serde::Setup how{.provider = must(memory_provider({{"t-value", 1, 40, {}, respelled}}))};
  const auto serializer = must(AvroSerializer::create(how));
  const auto deserializer = must(AvroDeserializer::create(how));
  plant::Sensor sensor{"a serial that needs the heap"};
  avro::Value value;
  std::string out;
  size_t before = 0;
  for (int round = 0; round < 10; ++round) {
    if (round == 1) before = allocations();
    out.clear();
    must(deserializer.deserialize({"t", must(serializer.serialize("t", sensor, out))}, value));
    must(deserializer.deserialize({"t", must(serializer.serialize("t", value, out))}, sensor));
  }
  EXPECT_EQ(allocations(), before);
  EXPECT_TRUE(out.starts_with(with_id(40)));
}

}  // namespace
}  // namespace tenet::test
