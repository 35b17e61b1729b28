#include "client/transport.h"
#include "registry.h"

namespace tenet::test {
namespace {

using Strings = std::vector<std::string>;
using Numbers = std::vector<int32_t>;
using ClientCalls = WithRegistry;

TEST_F(ClientCalls, RegisterAndReadBack) {
  const Client registry = client();
  const std::string subject = "a/b c?%#é";
  api::Content content = avro_schema(sensor1);
  content.attributes.metadata = {.properties = {{"stage", "a&b"}}};
  const RegisteredSchema first = must(registry.register_schema(subject, content));
  content = avro_schema(sensor2);
  content.attributes.metadata = {.properties = {{"stage", "c"}}};
  const RegisteredSchema second = must(registry.register_schema(subject, content));

  EXPECT_EQ(second.version, 2);
  EXPECT_EQ(must(registry.schema_by_id(*first.id)), first);
  EXPECT_EQ(must(registry.schema_by_guid(*first.guid)).content, first.content);
  EXPECT_EQ(must(registry.schema_by_version(subject, latest_version)), second);
  EXPECT_EQ(must(registry.schema_text(subject, 1)), first.content.text);
  EXPECT_EQ(must(registry.look_up(subject, content)), second);
  EXPECT_EQ(must(registry.latest_with_metadata(subject, {{"stage", "a&b"}})), first);
  EXPECT_EQ(must(registry.subjects()), Strings{subject});
  EXPECT_EQ(must(registry.subjects({.subject_prefix = "b"})), Strings{});
  EXPECT_EQ(must(registry.versions(subject)), (Numbers{1, 2}));
  EXPECT_EQ(must(registry.schemas({.page = {.offset = 1, .limit = 1}})), std::vector{second});
  EXPECT_EQ(must(registry.schemas({.latest_only = true})), std::vector{second});
  EXPECT_EQ(must(registry.subjects_of(*first.id)), Strings{subject});
  EXPECT_EQ(must(registry.versions_of(*second.id)), (std::vector{SubjectVersion{subject, 2}}));
  EXPECT_EQ(must(registry.contexts()), Strings{"."});
  EXPECT_EQ(must(registry.formats()).size(), 3);
}

TEST_F(ClientCalls, CheckReferAndDelete) {
  const Client registry = client();
  add("s", avro_schema(sensor1));
  EXPECT_TRUE(must(registry.check_compatibility("s", avro_schema(sensor2))).compatible);
  const Verdict no =
      must(registry.check_compatibility("s", avro_schema(R"("int")"), {.version = 1}));
  EXPECT_FALSE(no.compatible || no.messages.empty());
  EXPECT_TRUE(fails_with(registry.register_schema("s", avro_schema(R"("int")")),
                         Code::incompatible_schema, "incompatible with an earlier schema"));
  must(registry.register_schema("s", avro_schema(R"("int")"), {.force = true}));

  const int32_t list = add("list", avro_schema(R"({"type":"array","items":"plant.Sensor"})",
                                               {{"plant.Sensor", "s", 1}}));
  EXPECT_EQ(must(registry.referenced_by("s", 1)), Numbers{list});
  EXPECT_NE(
      must(registry.schema_by_id(list, {}, {.format = "resolved"})).content.text.find("serial"),
      std::string::npos);
  EXPECT_EQ(must(registry.delete_version("s", latest_version)), 2);
  EXPECT_TRUE(must(registry.schema_by_version("s", 2, {.deleted = Deleted::included})).deleted);
  EXPECT_EQ(must(registry.delete_subject("list")), Numbers{1});
  EXPECT_EQ(must(registry.versions("list", Deleted::included)), Numbers{1});
  must(registry.delete_subject("list", Deletion::permanent));
  EXPECT_TRUE(fails_with(registry.versions("list", Deleted::included), Code::subject_not_found,
                         "Subject 'list' not found."));
  EXPECT_TRUE(fails_with(registry.versions(""), Code::invalid_subject));
}

TEST_F(ClientCalls, ConfigModeAndImport) {
  const Client registry = client();
  EXPECT_EQ(must(registry.config("s")).level, api::Level::backward);
  EXPECT_TRUE(fails_with(registry.config("s", Inherited::no), Code::config_not_found));
  must(registry.update_config("s", {.level = api::Level::full}));
  must(registry.update_config("s", {.normalize = true}));
  EXPECT_EQ(must(registry.delete_config("s")),
            (api::Config{.normalize = true, .level = api::Level::full}));

  must(registry.set_mode("s", api::Mode::import));
  EXPECT_EQ(must(registry.mode("s")), api::Mode::import);
  EXPECT_EQ(must(registry.mode()), api::Mode::read_write);
  must(registry.register_schema("s", avro_schema(sensor1), {.id = 70, .version = 7}));
  EXPECT_EQ(must(registry.schema_by_version("s", 7)).id, 70);
  EXPECT_EQ(must(registry.delete_mode("s")), api::Mode::import);
}

TEST_F(ClientCalls, AnAddressMayNameAContext) {
  const Client inside = must(Client::create({{"schema.registry.url", url_ + "/contexts/a/"}}));
  must(inside.register_schema("s", avro_schema(sensor1)));
  EXPECT_EQ(must(client().subjects()), Strings{":.a:s"});
}

TEST_F(ClientCalls, AReplyHasALimit) {
  add("s", avro_schema(sensor1));
  const Client registry = must(Client::create(settings({{"http.max.reply.bytes", "50"}})));
  EXPECT_TRUE(fails_with(registry.schema_by_id(1), Code::bad_reply, "http.max.reply.bytes"));
}

TEST(ClientSettings, ABadValueNamesItsSettingAndNoSecret) {
  const std::vector<Properties> cases = {
      {{"schema.registry.url", " "}},
      {{"schema.registry.url", "localhost:8081"}},
      {{"schema.registry.url", "file:///secret"}},
      {{"schema.registry.url", "http://ann:12/secret@localhost"}},
      {{"max.retries", "-1"}},
      {{"schema.registry.http.read.timeout.ms", "soon"}},
      {{"basic.auth.credentials.source", "SASL_INHERIT"}},
      {{"basic.auth.credentials.source", "other"}},
      {{"basic.auth.user.info", "secret"}},
      {{"bearer.auth.token", "secret\r\nX: y"}},
      {{"bearer.auth.credentials.source", "OAUTHBEARER"}},
      {{"ssl.ca.location", "/no/such/file"}},
  };
  for (Properties properties : cases) {
    const std::string name = properties.begin()->first;
    properties.emplace("schema.registry.url", "https://localhost");
    const auto made = Client::create(properties);
    ASSERT_TRUE(fails_with(made, Code::invalid_setting, name)) << name;
    EXPECT_EQ(made.error().message.find("secret"), std::string::npos);
  }
}

TEST(ClientSettings, WaitsDoubleUpToTheirLimit) {
  const auto settings = must(client::Settings::from({{"schema.registry.url", "http://localhost"}}));
  for (const auto& [round, wait] : {std::pair(0, 1000), {3, 8000}, {5, 20000}, {1000, 20000}}) {
    EXPECT_EQ(longest_wait(settings, round).count(), wait);
  }
}

}  // namespace
}  // namespace tenet::test
