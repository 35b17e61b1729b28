// Owning wrappers for SQLite's connection and statements. One thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/failure.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tenet::store {

struct Blob {
  std::string_view bytes;
};

class Statement {
 public:
  Statement() = default;

  // Runs it to the end. Arguments are integers, text, Blob, or optionals of those.
  template <class... Args>
  Status run(const Args&... args) {
    return each_row([](const Statement&) { return Status(); }, args...);
  }

  // `visit(const Statement&)` returns a Status, and reads the row through the methods below.
  template <class Visit, class... Args>
  Status each_row(Visit visit, const Args&... args) {
    [[maybe_unused]] int index = 0;
    (bind(++index, args), ...);
    Status status;
    while (status && step(status)) status = visit(*this);
    reset();
    return status;
  }

  [[nodiscard]] int64_t integer(int column) const;
  // Text or a blob; empty for NULL. Valid until the next row.
  [[nodiscard]] std::string_view bytes(int column) const;

 private:
  friend class Database;
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  void bind(int index, int64_t value);
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);
  void bind(int index, std::nullopt_t);
  template <class T>
  void bind(int index, const std::optional<T>& value) {
    value ? bind(index, *value) : bind(index, std::nullopt);
  }
  // False at the end, and after putting an error in `status`.
  bool step(Status& status);
  void reset();

  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

class Database {
 public:
  enum class Access { read, write };

  Database() = default;
  static Result<Database> open(const std::string& path, Access access);

  Status execute(const char* sql);
  Result<Statement> prepare(const char* sql);
  // The first column of the first row.
  Result<int64_t> integer(const char* sql);
  Result<std::string> text(const char* sql);

  [[nodiscard]] int64_t last_row() const;
  // SQLite's extended code for the last call.
  [[nodiscard]] int last_code() const;
  [[nodiscard]] bool in_transaction() const;
  // Off at first, so that closing a store that was refused leaves it as it was found.
  void checkpoint_on_close(bool wanted);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  std::unique_ptr<sqlite3, Close> handle_;
};

}  // namespace tenet::store
