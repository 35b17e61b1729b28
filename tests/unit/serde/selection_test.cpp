// What all formats share: framing, subjects, the choice of schemas, and caching.
#include <latch>
#include <random>
#include <thread>

#include "registry.h"

namespace tenet::test {
namespace {

using namespace serde;
using Serdes = WithRegistry;

constexpr const char* s9 = R"({"serial":"S9"})";
constexpr const char* s9_on_12 = R"({"serial":"S9","floor":12})";
constexpr const char* s9_on_default = R"({"serial":"S9","floor":-1})";

TEST(Construction, NeedsAnAddressOrAProvider) {
  EXPECT_TRUE(fails_with(TextSerializer::create({}, {avro_schema(sensor1)}), Code::invalid_setting,
                         "schema.registry.url"));
  EXPECT_TRUE(
      fails_with(TextDeserializer::create({}), Code::invalid_setting, "schema.registry.url"));
}

TEST_F(Serdes, BadSettingsAreRefusedAtOnce) {
  for (const auto& [name, value] :
       Properties{{"value.subject.name.strategy", "com.x.MyNameStrategy"},
                  {"value.schema.id.serializer", "suffix"},
                  {"use.schema.guid", "7"},
                  {"use.latest.with.metadata", "a"},
                  {"use.latest.version", "true"},
                  {"normalize.schemas", "yes"},
                  {"cache.capacity", "0"}}) {
    EXPECT_TRUE(fails_with(
        send(setup({{name, value}, {"auto.register.schemas", "true"}}), avro_schema(sensor1), s9),
        Code::invalid_setting, name));
  }
  EXPECT_EQ(requests(), 0);
}

TEST_F(Serdes, NullNeedsNoRequest) {
  const auto serializer = must(TextSerializer::create(setup(), {avro_schema(sensor1)}));
  std::string out;
  SchemaHeader header{"stale", "stale"};
  EXPECT_EQ(must(serializer.serialize("t", std::nullopt, out, &header)), std::nullopt);
  EXPECT_TRUE(must(must(TextDeserializer::create(setup())).deserialize({"t"}, out)).is_null());
  EXPECT_TRUE(out.empty() && header.name.empty());
  EXPECT_EQ(requests(), 0);
}

TEST_F(Serdes, AHeaderCarriesTheGuidAndBeatsThePrefix) {
  serde::Setup keys = setup({{"key.schema.id.serializer", "io.x.HeaderSchemaIdSerializer"}});
  keys.role = Role::key;
  const auto serializer = must(TextSerializer::create(keys, {avro_schema(sensor1)}));
  std::string out = "kept";
  SchemaHeader header;
  EXPECT_TRUE(
      fails_with(serializer.serialize("t", s9, out), Code::invalid_setting, "SchemaHeader"));
  const Payload payload = must(serializer.serialize("t", s9, out, &header));
  EXPECT_EQ(out, "kept\x04S9");
  const Guid guid = *must(client().schema_by_version("t-key", 1)).guid;
  EXPECT_EQ(header.name, "__key_schema_id");
  EXPECT_EQ(header.value, "\x01" + std::string(guid.bytes.begin(), guid.bytes.end()));

  const auto deserializer = must(TextDeserializer::create(keys));
  std::vector<Header> headers = {{header.name, "junk"}, {header.name, header.value}, {"x", "y"}};
  std::string json;
  EXPECT_EQ(must(deserializer.deserialize({"t", payload, headers}, json)).writer, SchemaId(guid));
  headers.push_back({header.name, std::nullopt});
  EXPECT_EQ(must(deserializer.deserialize({"t", with_id(1, "04 53 39"), headers}, json)).writer,
            SchemaId(1));
  EXPECT_EQ(json, std::string(s9) + s9);
  EXPECT_EQ(must(receive(keys, header.value + "\x04S9")), s9);
  keys.properties["schema.id.deserializer"] = "prefix";
  headers.pop_back();
  EXPECT_FALSE(must(TextDeserializer::create(keys)).deserialize({"t", payload, headers}, json));
}

TEST_F(Serdes, BadRecordsAreErrors) {
  const int32_t id = add("t-value", avro_schema(sensor1));
  EXPECT_TRUE(fails_with(receive(setup(), ""), Code::invalid_data, "empty"));
  EXPECT_TRUE(fails_with(receive(setup(), s9), Code::invalid_data, "Unknown magic byte!"));
  EXPECT_TRUE(fails_with(receive(setup(), from_hex("00 00 00")), Code::invalid_data, "ends after"));
  EXPECT_TRUE(fails_with(receive(setup(), from_hex("01 00 00 00 01 00")), Code::invalid_data));
  EXPECT_TRUE(fails_with(receive(setup(), with_id(99)), Code::schema_not_found, "ID 99"));
  EXPECT_TRUE(fails_with(receive(setup(), with_id(-1)), Code::schema_not_found));
  EXPECT_TRUE(fails_with(receive(setup(), with_id(id, "04 53")), Code::invalid_data, "serial"));
  EXPECT_TRUE(fails_with(receive(setup(), with_id(id, "fe ff ff ff ff 0f")), Code::invalid_data));
  EXPECT_EQ(must(receive(setup(), with_id(id, "04 53 39 00"))), s9);
  EXPECT_TRUE(fails_with(
      receive(setup({{"avro.fail.on.trailing.data", "true"}}), with_id(id, "04 53 39 00")),
      Code::invalid_data));
}

TEST_F(Serdes, DamagedRecordsOfEveryFormatGiveJsonOrAnError) {
  const auto deserializer = must(TextDeserializer::create(setup()));
  const auto any_json = must(Validator::create({json_schema("{}")}));
  const std::array records = {must(send(setup(), avro_schema(sensor2), s9_on_12, "a")),
                              must(send(setup(), json_schema(load), R"({"load_id":"L\n1"})", "b")),
                              must(send(setup(), proto_schema(tick), R"({"id":"a","n":7})", "c"))};
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = records.at(seed % 3);
    bytes.resize(6 + random() % (bytes.size() - 3), static_cast<char>(random()));
    bytes[5 + random() % (bytes.size() - 5)] = static_cast<char>(random());
    std::string json;
    const auto decoded = deserializer.deserialize({"t", bytes}, json);
    ASSERT_TRUE(decoded ? any_json.validate(json).has_value()
                        : decoded.error().code == Code::invalid_data && json.empty())
        << "seed " << seed << ": " << json;
  }
}

TEST_F(Serdes, StrategiesNameTheSubject) {
  const auto by = [&](const char* strategy) {
    return setup({{"value.subject.name.strategy", strategy}});
  };
  must(send(by("TopicNameStrategy"), avro_schema(sensor1), s9));
  must(send(by("io.x.RecordNameStrategy"), json_schema(load), R"({"load_id":""})"));
  must(send(by("topic_record"), proto_schema(tick), "{}"));
  const std::string bytes = must(
      send(setup({{"subject.name.strategy.fallback.type", "RECORD"}}), avro_schema(sensor1), s9));
  EXPECT_EQ(must(client().subjects()),
            (std::vector<std::string>{"Load", "plant.Sensor", "t-Tick", "t-value"}));
  EXPECT_TRUE(fails_with(send(by("record"), avro_schema(R"("int")"), "1"), Code::invalid_subject));
  EXPECT_TRUE(fails_with(
      send(setup({{"subject.name.strategy.fallback.type", "NONE"}}), avro_schema(sensor1), s9),
      Code::association_not_found));

  add("plant.Sensor", avro_schema(sensor2));
  serde::Setup latest = by("record");
  latest.properties["use.latest.version"] = "true";
  EXPECT_EQ(must(receive(latest, bytes)), s9_on_default);
}

TEST_F(Serdes, AnAssociationGivesTheSubjectAndItsContext) {
  add("other", avro_schema(R"("int")"));
  add(":.c:part", avro_schema(sensor1));
  const auto list =
      avro_schema(R"({"type":"array","items":"plant.Sensor"})", {{"plant.Sensor", "part", 1}});
  const int32_t id = add(":.c:lists", list);
  post("/associations", R"({"resourceName":"t","resourceNamespace":"k","resourceId":"r",
      "resourceType":"topic","associations":[{"subject":":.c:lists","associationType":"value"}]})");
  const auto whole = avro_schema(R"({"type":"array","items":)" + std::string(sensor1) + "}");
  const std::string bytes =
      must(send(setup({{"use.latest.version", "true"}}), whole, R"([{"serial":"S9"}])"));
  EXPECT_EQ(bytes, with_id(id, "02 04 53 39 00"));
  EXPECT_EQ(must(receive(setup(), bytes)), R"([{"serial":"S9"}])");
}

TEST_F(Serdes, EachAlternativeToRegistrationSelectsItsSchema) {
  api::Content tagged = avro_schema(sensor1);
  tagged.attributes.metadata = {.properties = {{"major", "1"}}};
  const RegisteredSchema first = must(client().register_schema("t-value", tagged));
  api::Content next = avro_schema(sensor2);
  next.attributes.metadata.emplace();
  const int32_t second = add("t-value", next);
  const auto sent = [&](Properties how) {
    return must(send(setup(std::move(how)), avro_schema(sensor1), s9));
  };

  EXPECT_EQ(sent({{"use.latest.version", "true"}}), with_id(second, "04 53 39 01"));
  EXPECT_EQ(sent({{"use.schema.id", std::to_string(second)}}), with_id(second, "04 53 39 01"));
  EXPECT_EQ(sent({{"use.latest.with.metadata", "major=1"}, {"use.latest.version", "true"}}),
            with_id(*first.id, "04 53 39"));
  EXPECT_EQ(must(receive(setup(), sent({{"use.schema.guid", first.guid->text()}}))), s9);
  EXPECT_EQ(must(send(setup({{"auto.register.schemas", "false"}}), tagged, s9)),
            with_id(*first.id, "04 53 39"));
  EXPECT_TRUE(
      fails_with(send(setup({{"auto.register.schemas", "false"}}), avro_schema(R"("int")"), "1"),
                 Code::schema_not_found, "auto.register.schemas"));
  EXPECT_EQ(must(client().versions("t-value")).size(), 2);
  EXPECT_EQ(must(receive(setup({{"use.latest.with.metadata", R"({"major":"1"})"}}),
                         with_id(second, "04 53 39 18"))),
            s9);
}

TEST_F(Serdes, TheStrictChecksCanBeTurnedOff) {
  const int32_t id = add("t-value", avro_schema(R"("int")"));
  const auto wider = avro_schema(R"(["null","int"])");
  for (auto [name, value, strict] :
       {std::array{"use.latest.version", "true", "latest.compatibility.strict"},
        {"use.schema.id", "1", "id.compatibility.strict"}}) {
    EXPECT_TRUE(fails_with(send(setup({{name, value}}), wider, R"({"int":1})"),
                           Code::incompatible_schema, "Incompatible schema"));
    const serde::Setup lax = setup({{name, value}, {strict, "false"}});
    EXPECT_EQ(must(send(lax, wider, R"({"int":1})")), with_id(id, "02"));
    EXPECT_FALSE(send(lax, wider, "null"));
    EXPECT_TRUE(fails_with(send(lax, json_schema("{}"), "1"), Code::incompatible_schema, "format"));
  }
}

TEST_F(Serdes, NormalizingMakesOneVersionOfTwoSpellings) {
  const serde::Setup how = setup({{"normalize.schemas", "true"}});
  EXPECT_EQ(must(send(how, json_schema(R"({"type":"integer","title":"A"})"), "1")),
            must(send(how, json_schema(R"({"title":"A","type":"integer"})"), "1")));
}

TEST_F(Serdes, ASchemaWithAnEnabledRuleIsRefused) {
  const api::RuleSet rules{.domain_rules = {{.name = "hide", .type = "ENCRYPT"}}};
  must(client().update_config("t-value", {.default_rule_set = rules}));
  EXPECT_TRUE(fails_with(send(setup(), avro_schema(sensor1), s9), Code::rules_not_run, "'hide'"));
  const serde::Setup anyway = setup({{"ignore.schema.rules", "true"}});
  const std::string bytes = must(send(anyway, avro_schema(sensor1), s9));
  EXPECT_TRUE(fails_with(receive(setup(), bytes), Code::rules_not_run, "ignore.schema.rules"));
  EXPECT_EQ(must(receive(anyway, bytes)), s9);

  api::Content disabled = avro_schema(sensor1);
  disabled.attributes.rule_set = rules;
  disabled.attributes.rule_set->domain_rules[0].disabled = true;
  EXPECT_TRUE(send(setup(), disabled, s9, "u"));
}

TEST_F(Serdes, APinGivesEveryVersionOneShape) {
  const std::string old = must(send(setup(), avro_schema(sensor1), s9, "sensors"));
  const std::string fresh = must(send(setup(), avro_schema(sensor2), s9_on_12, "sensors"));
  const auto pinned = [&](const char* version) {
    return setup({{"schemaversion.sensors-value", version}});
  };
  EXPECT_EQ(must(receive(pinned("2"), old, "sensors")), s9_on_default);
  EXPECT_EQ(must(receive(pinned("2"), fresh, "sensors")), s9_on_12);
  EXPECT_EQ(must(receive(pinned("1"), fresh, "sensors")), s9);
  EXPECT_TRUE(fails_with(TextDeserializer::create(pinned("9")), Code::version_not_found,
                         "schemaversion.sensors-value"));
  const Guid guid = *must(client().schema_by_version("sensors-value", 2)).guid;
  EXPECT_EQ(must(receive(pinned("1"), "\x01" + std::string(guid.bytes.begin(), guid.bytes.end()) +
                                          fresh.substr(5))),
            s9);

  add("copy-value", avro_schema(sensor2));
  EXPECT_EQ(must(receive(pinned("1"), fresh, "elsewhere")), s9);
  EXPECT_EQ(must(receive(pinned("1"), fresh, "copy")), s9_on_12);
  serde::Setup both = pinned("1");
  both.properties["schemaversion.copy-value"] = "1";
  EXPECT_EQ(must(receive(both, fresh, "sensors")), s9);
  EXPECT_TRUE(fails_with(receive(both, fresh, "elsewhere"), Code::invalid_setting, "copy-value"));
}

TEST_F(Serdes, EveryProviderFindsOneEntryThreeWays) {
  const Folder folder;
  folder.write("sensors_v1_4.avsc", sensor1);
  folder.write("sensors_v2_9.avsc", "\xEF\xBB\xBF" + std::string(sensor2) + "\r\n");
  folder.write("notes.txt", "ignored");
  const auto directory = must(directory_provider(folder.path));
  for (const auto& provider : {registry_provider(client()), must(memory_provider()), directory}) {
    must(provider->add("sensors", avro_schema(sensor1), {}));
    const RegisteredSchema entry = must(provider->add("sensors", avro_schema(sensor2), {}));
    EXPECT_EQ(must(provider->by_id(*entry.id, {})), entry);
    EXPECT_EQ(must(provider->by_version("sensors", 2)), entry);
    std::string dense = sensor2;
    std::erase_if(dense, isspace);
    EXPECT_EQ(must(provider->by_content("sensors", avro_schema(dense), {})), entry);
    EXPECT_TRUE(fails_with(provider->by_version("none", 1), Code::subject_not_found));
  }

  const serde::Setup bare{{{"schema.id.serializer", "bare"},
                           {"schema.id.deserializer", "bare"},
                           {"schemaversion.sensors", "1"},
                           {"subject.name.strategy", "topic"},
                           {"use.schema.id", "9"}},
                          Role::value,
                          directory};
  const std::string bytes = must(send(bare, avro_schema(sensor2), s9_on_12));
  EXPECT_EQ(bytes, from_hex("00 00 00 09 04 53 39 18"));
  EXPECT_EQ(must(receive(bare, bytes)), s9);
  EXPECT_TRUE(
      fails_with(send({.provider = directory}, avro_schema(sensor1), s9), Code::subject_not_found));

  folder.write("other_v1_9.avsc", sensor1);
  EXPECT_TRUE(fails_with(directory_provider(folder.path), Code::invalid_setting, "ID 9"));
  folder.write("a.avsc", sensor1);
  EXPECT_TRUE(fails_with(directory_provider(folder.path), Code::invalid_setting, "a.avsc"));
  EXPECT_TRUE(fails_with(directory_provider(folder.path / "none"), Code::io_failed));
}

TEST_F(Serdes, ReferencesThatNeverEndAreRefused) {
  std::vector<RegisteredSchema> chain;
  for (int32_t n = 1; n <= 200; ++n) {
    chain.push_back({"s", n, n, {}, json_schema("{}", {{std::to_string(n), "s", n % 200 + 1}})});
  }
  EXPECT_TRUE(fails_with(receive({.provider = must(memory_provider(chain))}, with_id(1, "31")),
                         Code::invalid_schema, "chains"));
}

TEST_F(Serdes, SteadyTrafficMakesNoRequestsAndOutlastsTheRegistry) {
  const auto serializer = must(TextSerializer::create(setup(), {avro_schema(sensor1)}));
  const auto deserializer = must(TextDeserializer::create(setup()));
  const auto round_trip = [&] {
    std::string bytes;
    std::string json;
    must(deserializer.deserialize({"t", must(serializer.serialize("t", s9, bytes))}, json));
    return json;
  };
  round_trip();
  const int for_one = requests();
  EXPECT_EQ(for_one, 4);
  for (int i = 0; i < 10'000; ++i) ASSERT_EQ(round_trip(), s9);
  EXPECT_EQ(requests(), for_one);

  stop();
  std::jthread([&] { EXPECT_EQ(round_trip(), s9); }).join();
  std::string json;
  EXPECT_TRUE(
      fails_with(deserializer.deserialize({"t", with_id(2)}, json), Code::connection_failed, url_));
}

TEST_F(Serdes, ConcurrentMissesShareOneRequest) {
  const serde::Setup how = setup({{"subject.name.strategy", "topic"}});
  const auto serializer = must(TextSerializer::create(how, {avro_schema(sensor1)}));
  const auto deserializer = must(TextDeserializer::create(how));
  constexpr int thread_count = 8;
  constexpr int topic_count = 20;
  std::latch start(thread_count);
  std::vector<std::jthread> threads(thread_count);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      start.arrive_and_wait();
      for (int i = 0; i < 10 * topic_count; ++i) {
        const std::string topic = std::to_string(i % topic_count);
        std::string bytes;
        std::string json;
        must(deserializer.deserialize({topic, must(serializer.serialize(topic, s9, bytes))}, json));
        EXPECT_EQ(json, s9);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(requests(), 2 * topic_count);
}

TEST_F(Serdes, AMissIsNotKeptAndAFullCacheStillAnswers) {
  const auto deserializer = must(TextDeserializer::create(setup()));
  std::string out;
  EXPECT_FALSE(deserializer.deserialize({"t", with_id(1, "02")}, out));
  add("t-value", avro_schema(R"("int")"));
  EXPECT_TRUE(deserializer.deserialize({"t", with_id(1, "02")}, out));

  std::vector<RegisteredSchema> many;
  many.reserve(1500);
  for (int32_t n = 0; n < 1500; ++n) {
    many.push_back({std::to_string(n) + "-value", 1, n, {}, avro_schema(R"("int")")});
  }
  const auto serializer = must(TextSerializer::create(
      {{{"cache.capacity", "2"}}, Role::value, must(memory_provider(many))}, {many[0].content}));
  for (int32_t n = 0; n < 3000; ++n) {
    ASSERT_EQ(must(serializer.serialize(std::to_string(n % 1500), "1", out)),
              with_id(n % 1500, "02"));
  }
}

TEST_F(Serdes, TheLatestVersionExpiresButStandsDuringAnOutage) {
  const int32_t first = add("t-value", avro_schema(sensor1));
  const auto living = [&](const char* seconds) {
    return setup({{"use.latest.version", "true"}, {"latest.cache.ttl.sec", seconds}});
  };
  const auto brief = must(TextSerializer::create(living("0"), {avro_schema(sensor1)}));
  const auto lasting = must(TextSerializer::create(living("-1"), {avro_schema(sensor1)}));
  const auto deserializer = must(TextDeserializer::create(living("0")));
  const auto expect = [&](const std::string& bytes, const char* json) {
    std::string out;
    EXPECT_EQ(must(brief.serialize("t", s9, out)), bytes);
    EXPECT_EQ(must(lasting.serialize("t", s9, out)), with_id(first, "04 53 39"));
    out.clear();
    must(deserializer.deserialize({"t", with_id(first, "04 53 39")}, out));
    EXPECT_EQ(out, json);
  };
  expect(with_id(first, "04 53 39"), s9);
  const int32_t second = add("t-value", avro_schema(sensor2));
  expect(with_id(second, "04 53 39 01"), s9_on_default);
  stop();
  expect(with_id(second, "04 53 39 01"), s9_on_default);
}

}  // namespace
}  // namespace tenet::test
