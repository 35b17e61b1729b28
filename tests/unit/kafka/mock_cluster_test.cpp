// The wrappers against librdkafka's in-process brokers, which can be made to fail on demand.
#include <array>

#include <librdkafka/rdkafka.h>
// The mock's header needs the main one first.
#include <librdkafka/rdkafka_mock.h>
#include <tenet/avro/value.h>
#include <tenet/serde/avro.h>
#include <tenet/serde/provider.h>

#include "kafka/admin.h"
#include "kafka/consumer.h"
#include "kafka/producer.h"
#include "support/results.h"

namespace tenet::kafka {
namespace {

using test::fails_with;
using test::must;

constexpr int16_t produce_request = 0;

class MockCluster : public testing::Test {
 protected:
  MockCluster() { rd_kafka_mock_topic_create(cluster_.get(), "t", 1, 1); }

  Settings settings(Properties properties = {}) {
    properties["bootstrap.servers"] = rd_kafka_mock_cluster_bootstraps(cluster_.get());
    return {std::move(properties), milliseconds(30'000)};
  }

  Producer producer(Properties properties = {}) {
    Producer opened =
        must(Producer::open(settings(std::move(properties)), "t",
                            [this](const Delivery& delivery) { deliveries_.push_back(delivery); }));
    must(await_topic(opened.connection(), "t"));
    return opened;
  }

  Consumer consumer(Properties properties = {}) {
    properties.insert({{"group.id", "g"}, {"fetch.wait.max.ms", "10"}});
    Consumer opened = must(Consumer::open(settings(std::move(properties))));
    must(opened.assign({"t", 0, RD_KAFKA_OFFSET_BEGINNING}));
    return opened;
  }

  static Record next(Consumer& consumer) {
    for (int tries = 0; tries < 3000; ++tries) {
      if (std::optional<Record> record = must(consumer.poll(milliseconds(10))))
        return std::move(*record);
    }
    throw std::runtime_error("no record came");
  }

  static rd_kafka_t* quiet_host() {
    rd_kafka_conf_t* config = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(config, nullptr);
    return rd_kafka_new(RD_KAFKA_PRODUCER, config, nullptr, 0);
  }

  Owned<rd_kafka_t, rd_kafka_destroy> host_{quiet_host()};
  Owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> cluster_{
      rd_kafka_mock_cluster_new(host_.get(), 1)};
  std::vector<Delivery> deliveries_;
};

TEST_F(MockCluster, AvroRecordMakesTheRoundTripWithNoServer) {
  const serde::Setup setup{.provider = must(serde::memory_provider())};
  avro::Value stop(must(avro::Schema::parse(
      R"({"type":"record","name":"Stop","fields":[{"name":"zip","type":"string"}]})")));
  stop["zip"] = "A1";
  std::string bytes;
  Producer sender = producer();
  must(sender.send(
      {"key", must(must(serde::AvroSerializer::create(setup)).serialize("t", stop, bytes))}));
  sender.flush();

  Consumer reader = consumer();
  const Record record = next(reader);
  EXPECT_EQ(record.value()->substr(5), "\4A1");
  avro::Value read;
  must(must(serde::AvroDeserializer::create(setup))
           .deserialize({record.topic(), record.value()}, read));
  EXPECT_EQ(must(read["zip"].get<std::string>()), "A1");
}

TEST_F(MockCluster, NullStaysDistinctFromEmpty) {
  const std::array<serde::Header, 2> headers = {
      {{"none", std::nullopt}, {"empty", std::string_view()}}};
  Producer sender = producer();
  must(sender.send({std::nullopt, std::string_view(), headers}));
  must(sender.send({std::string_view(), std::nullopt}));
  sender.flush();

  Consumer reader = consumer();
  std::vector<serde::Header> read;
  const Record first = next(reader);
  first.read_headers(read);
  EXPECT_EQ(first.key(), std::nullopt);
  EXPECT_EQ(first.value(), "");
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].value, std::nullopt);
  EXPECT_EQ(read[1].value, "");
  const Record second = next(reader);
  second.read_headers(read);
  EXPECT_EQ(second.key(), "");
  EXPECT_EQ(second.value(), std::nullopt);
  EXPECT_TRUE(read.empty());
}

TEST_F(MockCluster, RefusedRecordComesBackWithItsTag) {
  Producer sender = producer();
  rd_kafka_mock_push_request_errors(cluster_.get(), produce_request, 1,
                                    RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED);
  must(sender.send({.value = "a", .tag = 7}));
  sender.flush();
  ASSERT_EQ(deliveries_.size(), 1);
  EXPECT_EQ(deliveries_[0].tag, 7);
  EXPECT_TRUE(fails_with(deliveries_[0].offset, Code::forbidden, "authorization"));
}

TEST_F(MockCluster, RecordLargerThanTheQueueIsAnError) {
  const std::string large(5000, 'x');
  EXPECT_TRUE(fails_with(producer({{"queue.buffering.max.kbytes", "1"}}).send({.value = large}),
                         Code::io_failed, "Queue full"));
}

TEST_F(MockCluster, FullQueuesLoseAndRepeatNothing) {
  constexpr int count = 300;
  Producer sender = producer({{"queue.buffering.max.messages", "10"}, {"linger.ms", "0"}});
  for (int i = 0; i < count; ++i) must(sender.send({.value = std::to_string(i)}));
  sender.flush();
  ASSERT_EQ(deliveries_.size(), count);
  EXPECT_EQ(deliveries_.back().offset, count - 1);

  Consumer reader = consumer({{"queued.min.messages", "3"}});
  for (int i = 0; i < count; ++i) ASSERT_EQ(next(reader).value(), std::to_string(i));
}

TEST_F(MockCluster, BadSettingIsNamed) {
  EXPECT_TRUE(has_setting("acks"));
  EXPECT_TRUE(has_setting("security.protocol"));
  EXPECT_FALSE(has_setting("security.protocl"));
  EXPECT_TRUE(fails_with(Connection::open(RD_KAFKA_PRODUCER, settings({{"acks", "some"}})),
                         Code::invalid_setting, "acks"));
}

}  // namespace
}  // namespace tenet::kafka
