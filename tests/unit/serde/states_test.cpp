#include <thread>

#include <tenet/warnings.h>

#include "client/transport.h"
#include "registry.h"

namespace tenet::test {
namespace {

class States : public WithRegistry {
 protected:
  ~States() override { set_warning_handler({}); }

  // Warnings are given once in a process, so each test has a schema of its own.
  static api::Content own_schema() {
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    return avro_schema(R"({"type":"record","name":")" + name + R"(","fields":[]})");
  }

  void annotate(std::string body) const {
    client::Transport transport(must(client::Settings::from(settings())));
    client::Request request("PUT", "/tenet/v1/subjects/t-value/versions/1");
    must(transport.send(request.with_body(std::move(body))));
  }

  template <class Condition>
  static bool eventually(Condition condition) {
    for (int tries = 0; tries < 3000; ++tries) {
      if (condition()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
  }
};

TEST_F(States, EveryWayToASchemaSharesOneWarning) {
  const RegisteredSchema stored = must(client().register_schema("t-value", own_schema()));
  annotate(R"({"state":"deprecated","message":"use 2, 100% sûr"})");
  std::vector<std::string> warnings;
  set_warning_handler([&](std::string_view message) { warnings.emplace_back(message); });

  must(client().schema_text("t-value", 1));
  const std::vector<std::string> expected = {
      "Version 1 of subject 't-value' is deprecated: use 2, 100% sûr"};
  EXPECT_EQ(warnings, expected);
  must(client().schema_by_id(*stored.id));
  must(client().schema_by_guid(*stored.guid));
  must(client().look_up("t-value", own_schema()));
  must(receive(setup(), must(send(setup(), own_schema(), "{}"))));
  EXPECT_EQ(warnings, expected);
}

TEST_F(States, WarningsGoToStandardErrorByDefault) {
  const int32_t id = add("t-value", own_schema());
  annotate(R"({"state":"deprecated"})");
  testing::internal::CaptureStderr();
  must(client().schema_by_id(id));
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "tenet: warning: Version 1 of subject 't-value' is deprecated\n");
}

TEST_F(States, ADisabledSchemaStaysRefusedDuringAnOutage) {
  const auto serializer = must(serde::TextSerializer::create(
      setup({{"state.cache.ttl.sec", "1"}, {"schema.id.serializer", "header"}}), {own_schema()}));
  const auto is_written = [&] {
    std::string bytes;
    serde::SchemaHeader header;
    return serializer.serialize("t", "{}", bytes, &header).has_value();
  };
  ASSERT_TRUE(is_written());
  annotate(R"({"state":"disabled"})");
  ASSERT_TRUE(eventually([&] { return !is_written(); }));
  stop();
  EXPECT_FALSE(is_written());
}

}  // namespace
}  // namespace tenet::test
