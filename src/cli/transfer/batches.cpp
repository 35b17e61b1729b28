#include "cli/transfer/batches.h"

#include "cli/transfer/session.h"

namespace tenet::cli {
namespace {

using registry::ImportOutcome;

// One commit: long enough that its sync costs little, and short enough not to hold up the writer.
constexpr size_t batch_bytes = 1 << 20;
constexpr size_t batch_items = 4096;
// So that the target parses one batch while it commits another.
constexpr size_t most_under_way = 3;

// Within a schema's text every quote is escaped, so only the member itself is found.
bool is_version_without_references(std::string_view line) {
  return registry::kind_of_line(line) == registry::version_kind &&
         line.find(R"("references":)") == std::string_view::npos;
}

}  // namespace

Batches::Batches(const Registry& target, registry::ImportOptions options, size_t request_bytes)
    : target_(target),
      options_(std::move(options)),
      most_bytes_(std::min(batch_bytes, request_bytes)) {}

Status Batches::add(std::string_view line) {
  if (count_ == batch_items || items_.size() + line.size() + frame_bytes > most_bytes_)
    TENET_TRY(send());
  items_.append(count_++ == 0 ? "" : ",").append(line);
  is_in_any_order_ = is_in_any_order_ && (options_.dry_run || is_version_without_references(line));
  return {};
}

Result<ImportOutcome> Batches::finish() {
  TENET_TRY(send());
  TENET_TRY(await_all_but(0));
  return std::move(total_);
}

Status Batches::send() {
  if (std::exchange(count_, 0) == 0) return {};
  std::string body;
  json::Writer out(body);
  api::write_members(out.begin_object(), options_);
  out.key("items").begin_array().raw(items_).end_array().end_object();
  items_.clear();
  client::Request request = own_request("POST", "/transfer/items");
  request.with_body(std::move(body));

  TENET_TRY(await_all_but(is_in_any_order_ && was_in_any_order_ ? most_under_way - 1 : 0));
  was_in_any_order_ = std::exchange(is_in_any_order_, true);
  TENET_TRY(require_uninterrupted());
  has_sent_ = true;
  under_way_.push_back(std::async(std::launch::async, [this, request = std::move(request)] {
    return target_.ask<ImportOutcome>(request);
  }));
  return {};
}

Status Batches::await_all_but(size_t count) {
  for (; under_way_.size() > count; under_way_.pop_front()) {
    TENET_ASSIGN(ImportOutcome part, under_way_.front().get());
    total_.versions += part.versions;
    total_.changes += part.changes;
    std::ranges::move(part.conflicts, std::back_inserter(total_.conflicts));
    std::ranges::move(part.kept, std::back_inserter(total_.kept));
    total_.next_ids.merge(part.next_ids);
  }
  return {};
}

}  // namespace tenet::cli
