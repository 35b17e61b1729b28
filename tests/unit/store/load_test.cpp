#include <random>

#include "registry/configure.h"
#include "registry/remove.h"
#include "unit/store/test_store.h"

namespace tenet::registry {
namespace {

using test::Command;
using test::must;

// Every map of a state, indexes too, with subjects by name since their keys differ between runs.
std::set<std::string> dump(const State& state) {
  std::set<std::string> lines;
  const auto add = [&](const auto&... parts) { lines.insert((fmt::format("{} ", parts) + ...)); };
  std::map<uint32_t, std::string_view> names;
  for (const auto& [name, it] : state.subjects.all()) {
    names[it.key] = name.text();
    add("subject", name.text(), it.versions, it.live_versions, it.latest);
  }
  for (const auto& [key, it] : state.versions.all()) {
    add("version", names.at(key.subject), key.number, it.number, it.schema->id(), it.deleted,
        it.registered.time_since_epoch().count());
  }
  for (const auto& [key, it] : state.schemas.all()) {
    add("schema", key.context.text(), key.id, it->outline().guid.text(), it->outline().shape,
        it->outline().meaning, it->targets().size());
  }
  for (const auto& [key, registered] : state.holders.all()) {
    add("holder", key.context.text(), key.id, key.deleted, key.version.subject.text(),
        key.version.number, registered.time_since_epoch().count());
  }
  for (const auto& [key, none] : state.guids.all()) {
    add("guid", key.guid.text(), key.schema.context.text(), key.schema.id);
  }
  for (const auto& [key, none] : state.shapes.all()) {
    add("shape", names.at(key.subject), key.shape, key.number);
  }
  for (const auto& [key, none] : state.referrers.all()) {
    add("referrer", key.target.subject.text(), key.target.number, key.schema.context.text(),
        key.schema.id);
  }
  for (const auto& [key, none] : state.namesakes.all()) add("namesake", key.subject.text());
  for (const auto& [key, none] : state.contexts.all()) add("context", key.text());
  for (const auto& [key, it] : state.configs.all()) add("config", key.text(), api::to_json(*it));
  for (const auto& [key, it] : state.modes.all()) add("mode", key.text(), api::name_of(it));
  return lines;
}

Command random_command(std::mt19937& random) {
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  const std::string context = std::array{"", "", ":.a:", ":.a.b:"}[pick(4)];
  const SubjectName subject(fmt::format("{}s{}", context, pick(3)));
  const Removal removal = pick(2) == 0 ? Removal::soft : Removal::permanent;
  const int number = 1 + pick(4);
  const auto ignoring_reply = [](const auto& command) -> Command {
    return [=](Transaction& txn) { return command(txn).map([](auto&&...) {}); };
  };
  switch (pick(10)) {
    case 0:
    case 1:
    case 2:
      return ignoring_reply(
          [=](auto& txn) { return delete_version(txn, {subject, number}, removal); });
    case 3: return ignoring_reply([=](auto& txn) { return delete_subject(txn, subject, removal); });
    case 4:
      return [=](Transaction& txn) {
        txn.add(PutConfig{subject, api::Config{.normalize = number > 2}});
        return set_mode(txn, subject, {number == 1 ? api::Mode::import : api::Mode::read_write});
      };
    default: break;
  }
  api::SchemaRequest request;
  request.content.text = fmt::format(R"({{"type":"fixed","name":"F{}","size":1}})", pick(8));
  if (pick(3) == 0)
    request.content.attributes.references = {{"r", fmt::format("s{}", pick(3)), number}};
  if (pick(8) == 0) request.content.attributes.metadata = {.properties = {{"schema", "x"}}};
  if (pick(5) == 0) request.id = pick(60);
  return test::registering(subject.text(), request);
}

// Start-up builds the indexes by sorting rather than through `apply`, and must come to the same.
TEST(SqliteLog, LoadsTheStateThatApplyBuilt) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random(seed);
    test::TestStore store;
    store.rules.default_level = api::Level::none;
    State state = must(store.log->load());
    size_t most_referrers = 0;
    for (int round = 0; round < 20; ++round) {
      store::Batch batch;
      for (int step = 0; step < 40; ++step) {
        Facts facts(store.sources);
        const auto records = store.run(random_command(random), state, facts, Effort::compute);
        ASSERT_TRUE(records || http_status(records.error().code) / 100 == 4)
            << records.error().message;
        for (const Record& record : records.value_or(std::vector<Record>())) {
          apply(state, record, batch.changes);
        }
      }
      ASSERT_EQ(store.log->append(batch).kind, store::Outcome::Kind::durable);
      store.reopen();
      State loaded = must(store.log->load());
      ASSERT_EQ(dump(loaded), dump(state));
      for (const auto& [key, version] : state.versions.all()) {
        const Ref<Body> body = must(store.log->read_body(*version.schema));
        ASSERT_EQ(api::guid_of(body->attributes(), body->text()), version.schema->outline().guid);
      }
      most_referrers = std::max(most_referrers, state.referrers.size());
      if (round % 2 == 0) state = std::move(loaded);
    }
    EXPECT_GT(most_referrers, 0);
    EXPECT_GT(state.schemas.size(), state.guids.size()) << "no ID was purged";
  }
}

// The shape is stored, so changing it would hide old versions from lookups.
TEST(Shape, IsFixedAndIgnoresOrder) {
  const std::string_view text = R"({"type":"int","a":1,"b":"é"})";
  EXPECT_EQ(shape_of({}, text), 0x2BF7BBB5U);
  EXPECT_EQ(shape_of({}, R"({"type":"int","b":"é","a":1})"), shape_of({}, text));
  EXPECT_EQ(shape_of({.metadata = api::with_version_property({}, 3)}, text), shape_of({}, text));
  EXPECT_NE(shape_of({}, R"({"type":"int","a":2,"b":"é"})"), shape_of({}, text));
}

}  // namespace
}  // namespace tenet::registry
