// What an explanation says, and its JSON, written and read once for the server and the commands.
// Sentences here have a capital and a full stop, and put a user's names between backquotes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tenet/config.h>

#include "format/incompatibility.h"
#include "json/writer.h"

namespace tenet::explain {

enum class NoExample {
  rule,       // The rule refuses this change although it breaks no record.
  not_found,  // The search found none. There may be one.
  skipped,    // There was no search: too many problems, or too little time.
};

struct Problem {
  std::string kind;  // These three are the check's own; see Incompatibility.
  std::string path;
  std::string message;
  std::optional<Direction> direction;  // Absent if it is not about reading: a reserved name, say.
  std::optional<int32_t> version;      // The earlier version that it is a problem with.

  std::string fix;  // "Give `lane` a default." It speaks of editing the new schema.
  // A record that is valid under the writer's schema, and confirmed to break the reader.
  std::optional<json::Value> example;
  std::string example_type;             // Protobuf: the full name of its message.
  std::string example_hex;              // Avro and Protobuf: its binary encoding, with no frame.
  std::string outcome;                  // With an example: "12.34 would be read as 0.1234."
  std::optional<NoExample> no_example;  // Set exactly when there is no example.
};

// One difference between two schemas.
struct Change {
  enum class Kind {
    added,
    removed,
    renamed,
    retyped,
    required,  // Whether a value must be present.
    default_value,
    symbols,   // Of an enum.
    property,  // A constraint, an option, an alias or an attribute such as `avro.java.string`.
    doc,
    order,
    reference,
    metadata,  // Rules too.
    format,
    spelling,  // Only what normalising removes.
    text,      // Something else in the text.
    deleted,   // For a lookup: the version is soft-deleted.
  };

  Kind kind = Kind::text;
  std::string path;  // Field names joined by dots; empty for the whole schema.
  std::string before;
  std::string after;
  std::string message;
};

struct Report {
  bool compatible = true;
  api::Level level = api::Level::backward;
  std::vector<Problem> problems;
  // The new schema's text with the fixes made, only if it then passes the whole check.
  std::string corrected;
  std::optional<int32_t> compared_with;  // The newest earlier version, which `changes` start from.
  std::vector<Change> changes;
};

// The version that a failed lookup came closest to.
struct Nearest {
  std::string subject;
  int32_t version = 0;
  int32_t id = 0;
  std::vector<Change> differences;  // From that version to the schema that was looked up.

  struct Holder {
    std::string subject;
    int32_t version = 0;
  };
  std::optional<Holder> held_by;  // Another subject that has exactly that schema.
};

// These write members, into an object that the caller opens and closes.
void write_members(json::Writer& out, const Report& report);
void write_members(json::Writer& out, const Nearest& nearest);
// This writes an array.
void write_changes(json::Writer& out, const std::vector<Change>& changes);

// Each ignores members that it does not know.
Result<Report> read_report(const json::Value& object);
Result<std::vector<Change>> read_changes(const json::Value& array);

std::string_view name_of(Change::Kind kind);
// "No breaking record was found.", and so on.
std::string_view sentence_for(NoExample reason);

// One line, short enough to log, for the end of an error's message.
std::string summary(const Report& report);
std::string summary(const Nearest& nearest);

}  // namespace tenet::explain
