#include "store/writer.h"

#include <future>
#include <semaphore>

#include "unit/store/test_store.h"

namespace tenet::store {
namespace {

using registry::Effort;
using test::fails_with;
using test::must;

// The real log, except that each append waits to be told how it ends.
class GatedLog final : public Log {
 public:
  explicit GatedLog(Log& real) : real_(real) {}

  Result<registry::State> load() override { return real_.load(); }
  Outcome append(const Batch& batch) override {
    entered_.release();
    allowed_.acquire();
    return next_ == Outcome::Kind::durable ? real_.append(batch) : Outcome{next_, "injected"};
  }
  Result<std::vector<api::AuditEntry>> read_audit(const AuditQuery& query) override {
    return real_.read_audit(query);
  }
  Result<Ref<registry::Body>> read_body(const registry::Schema& schema) override {
    return real_.read_body(schema);
  }
  [[nodiscard]] const std::string& id() const override { return real_.id(); }

  void await_append() { entered_.acquire(); }
  void end_append(Outcome::Kind kind = Outcome::Kind::durable) {
    next_ = kind;
    allowed_.release();
  }

 private:
  Log& real_;
  std::counting_semaphore<> entered_{0};
  std::counting_semaphore<> allowed_{0};
  std::atomic<Outcome::Kind> next_{};
};

class Registration final : public Write, public std::enable_shared_from_this<Registration> {
 public:
  Registration(test::TestStore& store, Writer& writer, std::string subject, std::string text)
      : store_(store),
        writer_(writer),
        subject_(std::move(subject)),
        command_(test::registering(subject_, {.content = {.text = std::move(text)}})) {}

  void rehearse_again() override {
    std::ignore = store_.run(command_, *writer_.published().current(), facts_, Effort::compute);
    writer_.submit(shared_from_this());
  }
  Result<std::vector<registry::Record>> decide(const registry::State& state) override {
    return store_.run(command_, state, facts_, Effort::recall);
  }
  void finish(Status status) override { finished.set_value(std::move(status)); }
  [[nodiscard]] std::string_view lane() const override { return subject_; }

  std::promise<Status> finished;

 private:
  test::TestStore& store_;
  Writer& writer_;
  std::string subject_;
  test::Command command_;
  registry::Facts facts_{store_.sources};
};

class WriterTest : public testing::Test {
 protected:
  std::future<Status> submit(const char* subject, const char* text) {
    const auto write = std::make_shared<Registration>(store_, writer_, subject, text);
    std::future<Status> done = write->finished.get_future();
    write->rehearse_again();
    return done;
  }

  // Whatever is submitted before the next `end_append` forms one batch.
  std::future<Status> occupy_writer() {
    std::future<Status> done = submit("first", R"("null")");
    log_.await_append();
    return done;
  }

  int32_t id_of(std::string_view subject) {
    const Snapshot state = writer_.published().current();
    const registry::Version* latest = state->latest(state->subjects.find(subject));
    return latest != nullptr ? latest->schema->id() : 0;
  }

  static bool is_ready(const std::future<Status>& done) {
    return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  test::TestStore store_;
  GatedLog log_{*store_.log};
  Writer writer_{log_, must(log_.load())};
};

TEST_F(WriterTest, NothingIsVisibleOrAnsweredBeforeTheCommit) {
  auto first = occupy_writer();
  EXPECT_FALSE(is_ready(first));
  EXPECT_EQ(id_of("first"), 0);
  log_.end_append();
  must(first.get());
  EXPECT_EQ(id_of("first"), 1);
}

TEST_F(WriterTest, WritesThatGatherShareOneCommit) {
  occupy_writer();
  std::array others = {submit("a", R"("int")"), submit("b", R"("long")"), submit("c", R"("int")")};
  log_.end_append();
  log_.await_append();
  log_.end_append();
  for (auto& done : others) must(done.get());
  EXPECT_EQ(writer_.counts().commits, 2);
  EXPECT_EQ((std::array{id_of("a"), id_of("b"), id_of("c")}), (std::array{2, 3, 2}));
}

TEST_F(WriterTest, ARepeatFailsWithTheWriteThatItRestsOn) {
  occupy_writer();
  auto original = submit("a", R"("int")");
  auto repeat = submit("a", R"("int")");
  log_.end_append();
  log_.await_append();
  log_.end_append(Outcome::Kind::not_written);
  EXPECT_TRUE(fails_with(original.get(), Code::store_failed, "changed nothing"));
  EXPECT_TRUE(fails_with(repeat.get(), Code::store_failed, "changed nothing"));
  EXPECT_EQ(id_of("a"), 0);

  log_.end_append();
  must(submit("b", R"("long")").get());
  EXPECT_EQ(id_of("b"), 2);
}

TEST_F(WriterTest, AnUnknownOutcomeStopsAllWrites) {
  auto first = occupy_writer();
  log_.end_append(Outcome::Kind::unknown);
  EXPECT_TRUE(fails_with(first.get(), Code::store_failed, "may or may not"));
  EXPECT_TRUE(fails_with(submit("a", R"("int")").get(), Code::store_failed, "read-only"));
  EXPECT_FALSE(writer_.writable());
  EXPECT_EQ(id_of("first"), 0);
}

// Each was rehearsed on an empty subject, where any schema is welcome.
TEST_F(WriterTest, AWriteIsCheckedAgainstWhatOvertookIt) {
  occupy_writer();
  auto winner = submit("a", R"("int")");
  auto incompatible = submit("a", R"("string")");
  auto compatible = submit("a", R"("long")");
  for (int commits = 0; commits < 3; ++commits) log_.end_append();
  must(winner.get());
  EXPECT_TRUE(fails_with(incompatible.get(), Code::incompatible_schema));
  must(compatible.get());
  EXPECT_EQ(id_of("a"), 3);
}

}  // namespace
}  // namespace tenet::store
