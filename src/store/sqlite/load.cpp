#include "store/sqlite/load.h"

#include <algorithm>
#include <thread>

#include "json/parse.h"
#include "registry/state_builder.h"

namespace tenet::store {
namespace {

using registry::StateBuilder;

Status add_schema(StateBuilder& builder, const Statement& row) {
  const auto id = static_cast<int32_t>(row.integer(1));
  const std::string_view guid = row.bytes(2);
  const auto format = static_cast<uint64_t>(row.integer(3));
  registry::Outline outline{.meaning = static_cast<uint64_t>(row.integer(7)),
                            .shape = static_cast<uint32_t>(row.integer(4)),
                            .format = static_cast<Format>(format)};
  if (guid.size() != sizeof(outline.guid) || format >= names_of(Format()).size()) {
    return fail(Code::store_failed, "the row of schema {} is damaged", id);
  }
  std::ranges::copy(guid, outline.guid.bytes.begin());
  std::vector<Reference> references;
  if (const std::string_view text = row.bytes(5); !text.empty()) {
    TENET_ASSIGN(const json::Value list, json::parse(text));
    TENET_TRY(api::read(list, references));
  }
  builder.add_schema({row.bytes(0), id, outline, std::move(references), row.integer(6) == 0});
  return {};
}

Status add_version(StateBuilder& builder, const Statement& row) {
  return builder.add_version(
      row.bytes(0), static_cast<int32_t>(row.integer(2)),
      {.registered = registry::Timestamp(std::chrono::milliseconds(row.integer(3))),
       .number = static_cast<int32_t>(row.integer(1)),
       .deleted = row.integer(4) != 0});
}

Status add_entry(registry::State& state, const Statement& row) {
  TENET_ASSIGN(const registry::Record record,
               registry::record_of({std::string(row.bytes(0)), std::string(row.bytes(1)),
                                    std::string(row.bytes(2))}));
  std::vector<registry::Change> unused;
  apply(state, record, unused);
  return {};
}

template <class Target>
Status scan(Database& database, const char* sql, Status (*add)(Target&, const Statement&),
            Target& target) {
  TENET_ASSIGN(Statement rows, database.prepare(sql));
  return rows.each_row([&](const Statement& row) { return add(target, row); });
}

}  // namespace

Result<registry::State> load_state(Database& database) {
  StateBuilder builder;
  TENET_TRY(scan(database,
                 "SELECT context, id, guid, format, shape, refs, body, meaning FROM schemas"
                 " ORDER BY context, id",
                 add_schema, builder));
  {
    const std::jthread indexing([&] { builder.index_schemas(); });
    TENET_TRY(scan(database,
                   "SELECT subject, version, id, registered, deleted FROM versions"
                   " ORDER BY subject, version",
                   add_version, builder));
  }
  // Memory peaks in the next step, and the pages just scanned are not needed again.
  TENET_TRY(database.execute("PRAGMA shrink_memory"));
  registry::State state = std::move(builder).finish();
  TENET_TRY(scan(database, "SELECT kind, name, json FROM entries", add_entry, state));
  return state;
}

}  // namespace tenet::store
