// A real store in a temporary folder, and commands to run on it.
#pragma once

#include <cstdlib>
#include <filesystem>

#include "registry/register.h"
#include "store/sqlite/sqlite_log.h"
#include "support/results.h"

namespace tenet::test {

using Command = std::function<Status(registry::Transaction&)>;

class TestStore {
 public:
  TestStore() {
    std::string path = std::filesystem::temp_directory_path() / "tenet-XXXXXX";
    folder = mkdtemp(path.data());
    reopen();
  }
  ~TestStore() {
    std::error_code ignored;
    remove_all(folder, ignored);
  }

  void reopen() {
    log.reset();
    log = must(store::open_sqlite_log(folder));
  }

  Result<std::vector<registry::Record>> run(const Command& command, const registry::State& state,
                                            registry::Facts& facts, registry::Effort effort) {
    registry::Transaction txn(state, caller, facts, rules,
                              registry::Timestamp(std::chrono::seconds(++now)));
    facts.begin_run(effort);
    TENET_TRY(command(txn));
    return txn.take_records();
  }

  std::filesystem::path folder;
  std::unique_ptr<store::Log> log;
  registry::Caller caller = registry::Caller::anonymous();
  registry::Rules rules;
  std::atomic<int> now = 0;
  registry::FactSources sources{[this](const registry::Schema& it) { return log->read_body(it); },
                                Limits(), 1 << 20};
};

inline Command registering(std::string_view subject, api::SchemaRequest request) {
  return [name = registry::SubjectName(subject),
          request = std::move(request)](registry::Transaction& txn) -> Status {
    TENET_TRY(register_schema(txn, name, request, {}));
    return {};
  };
}

}  // namespace tenet::test
