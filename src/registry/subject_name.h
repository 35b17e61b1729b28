#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <string_view>
#include <utility>

#include "base/failure.h"

namespace tenet::registry {

// A subject with its context, in its one spelling: `orders` in the default context, `:.eu:orders`
// in another. With nothing after the context (`:.eu:`, or empty) it names that context.
//
// A shared, immutable string behind one pointer, since indexes hold millions of them.
class SubjectName {
 public:
  SubjectName() = default;
  // Accepts every spelling: `:.:orders` is `orders`, and `:.eu` is `:.eu:`.
  explicit SubjectName(std::string_view text);
  // `text` in the context of `parent`, unless it names a context of its own.
  SubjectName(const SubjectName& parent, std::string_view text);
  // From `eu`, `.eu` or `:.eu:`.
  static Result<SubjectName> for_context(std::string_view name);
  // `:.__GLOBAL:`, whose config and mode every context inherits.
  static const SubjectName& global();

  SubjectName(const SubjectName& other) : shared_(other.shared_) {
    if (shared_ != nullptr) shared_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  SubjectName(SubjectName&& other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
  SubjectName& operator=(SubjectName other) noexcept {
    std::swap(shared_, other.shared_);
    return *this;
  }
  ~SubjectName() {
    if (shared_ != nullptr && --shared_->owners == 0) ::operator delete(shared_);
  }

  [[nodiscard]] std::string_view text() const {
    if (shared_ == nullptr) return {};
    return {reinterpret_cast<const char*>(shared_ + 1), shared_->size};
  }
  // `:.eu:`, or empty for the default context.
  [[nodiscard]] std::string_view prefix() const;
  [[nodiscard]] std::string_view unqualified() const { return text().substr(prefix().size()); }
  [[nodiscard]] SubjectName context() const { return SubjectName(prefix()); }
  // `.eu`, or `.` for the default context.
  [[nodiscard]] std::string_view context_label() const;

  [[nodiscard]] bool is_qualified() const { return is_qualified(text()); }
  [[nodiscard]] bool is_context() const { return unqualified().empty(); }
  static bool is_qualified(std::string_view text) { return text.starts_with(":."); }

  // Whether a config or a mode may have this name; and whether a schema may.
  [[nodiscard]] Status validate_as_scope() const;
  [[nodiscard]] Status validate_as_subject() const;

  bool operator==(const SubjectName& other) const { return (*this <=> other) == 0; }
  std::strong_ordering operator<=>(const SubjectName& other) const {
    return shared_ == other.shared_ ? std::strong_ordering::equal : text() <=> other.text();
  }
  bool operator==(std::string_view other) const { return text() == other; }
  std::strong_ordering operator<=>(std::string_view other) const { return text() <=> other; }

 private:
  // The characters follow in the same allocation.
  struct Header {
    std::atomic<uint32_t> owners;
    uint32_t size;
  };

  void assign(std::string_view head, std::string_view tail);

  Header* shared_ = nullptr;
};

// In a subject prefix: every context.
constexpr std::string_view any_context = ":*:";

}  // namespace tenet::registry
