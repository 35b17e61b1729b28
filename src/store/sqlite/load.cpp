#include "store/sqlite/load.h"

#include <algorithm>

#include "json/parse.h"
#include "registry/state_builder.h"

namespace tenet::store {
namespace {

using registry::StateBuilder;

Status add_schema(StateBuilder& builder, const Statement& row) {
  const auto id = static_cast<int32_t>(row.integer(1));
  const std::string_view guid = row.bytes(2);
  const auto format = static_cast<uint64_t>(row.integer(3));
  registry::Outline outline{.shape = static_cast<uint32_t>(row.integer(4)),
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
  builder.add_schema(row.bytes(0), id, outline, references);
  return {};
}

Status add_version(StateBuilder& builder, const Statement& row) {
  return builder.add_version(
      row.bytes(0), static_cast<int32_t>(row.integer(2)),
      {.registered = registry::Timestamp(std::chrono::milliseconds(row.integer(3))),
       .number = static_cast<int32_t>(row.integer(1)),
       .deleted = row.integer(4) != 0});
}

Status add_entry(StateBuilder& builder, const Statement& row) {
  TENET_ASSIGN(const registry::Record record,
               registry::record_of({std::string(row.bytes(0)), std::string(row.bytes(1)),
                                    std::string(row.bytes(2))}));
  builder.add(record);
  return {};
}

}  // namespace

Result<registry::State> load_state(Database& database) {
  StateBuilder builder;
  const auto scan = [&](const char* sql, auto add) -> Status {
    TENET_ASSIGN(Statement rows, database.prepare(sql));
    return rows.each_row([&](const Statement& row) { return add(builder, row); });
  };
  TENET_TRY(scan("SELECT context, id, guid, format, shape, refs FROM schemas ORDER BY context, id",
                 add_schema));
  TENET_TRY(scan(
      "SELECT subject, version, id, registered, deleted FROM versions ORDER BY subject, version",
      add_version));
  TENET_TRY(scan("SELECT kind, name, json FROM entries", add_entry));
  return std::move(builder).finish();
}

}  // namespace tenet::store
