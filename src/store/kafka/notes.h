// What a reader must remember of the topic besides the registry's state. As cheap to copy.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/map.h"

namespace tenet::store {

// A note's name is a record's key in the usual spelling, unless it says otherwise here.
enum class NoteKind : char {
  // The key, a line break, and another spelling of it that has a value. Each compacts on its own.
  spelling = 's',
  // Compaction could change what the key means, so the next primary writes it afresh. The value, if
  // any, is that of a rejected record, which is set aside first.
  owed = 'o',
  // The key's newest record is unreadable. The value is its offset.
  damaged = 'd',
  // Likewise, and it may have issued an ID that nobody knows.
  unknown_id = 'i',
  // The key of a schema's outline. It came before something that it refers to.
  unlinked = 'u',
  // Nameless: the key, a line break and the value of a sealed record, to try the cluster key on.
  sealed = 'k',
};

// As the checkpoint stores it, with the kind in front of the name. No value removes it.
struct NoteRow {
  std::string name;
  std::optional<std::string> value;
};

class Notes {
 public:
  struct Note {
    std::string name;
    std::string value;
  };

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  // Null if there is none.
  [[nodiscard]] const std::string* find(NoteKind kind, std::string_view name) const {
    return empty() ? nullptr : rows_.find(row_name(kind, name));
  }
  // Those whose name starts with `prefix`, and without it.
  [[nodiscard]] std::vector<Note> list(NoteKind kind, std::string_view prefix = {}) const {
    std::vector<Note> notes;
    const std::string start = row_name(kind, prefix);
    const auto order = [&](std::string_view name) {
      return name.substr(0, start.size()) <=> start;
    };
    for (const auto& [name, value] : rows_.matching(order)) {
      notes.push_back({name.substr(start.size()), value});
    }
    return notes;
  }

  void apply(const NoteRow& row) {
    row.value ? rows_.set(row.name, *row.value) : rows_.erase(row.name);
  }
  static std::string row_name(NoteKind kind, std::string_view name) {
    return std::string(1, static_cast<char>(kind)).append(name);
  }

 private:
  Map<std::string, std::string> rows_;
};

}  // namespace tenet::store
