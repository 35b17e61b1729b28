#include "server/metrics.h"

#include <algorithm>
#include <fstream>

#include <unistd.h>

#include "server/cluster/cluster.h"
#include "server/node.h"
#include "server/routes.h"
#include "server/sign_in.h"
#include "server/version.h"

namespace tenet::server {
namespace {

void add_heading(std::string& out, std::string_view name, std::string_view type,
                 std::string_view help) {
  out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

template <class Number>
void add_metric(std::string& out, std::string_view name, Number value, std::string_view help) {
  add_heading(out, name, name.ends_with("_total") ? "counter" : "gauge", help);
  out += fmt::format("{} {}\n", name, value);
}

std::string labels_of(size_t row) {
  if (row == route_table().size()) return R"(method="",route="")";
  const Route& route = route_table()[row];
  return fmt::format(R"(method="{}",route="{}")", route.method, route.path);
}

size_t resident_bytes() {
  size_t mapped_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

Metrics::Shard::Shard() : rows_(route_table().size() + 1) {}

void Metrics::Shard::record(const Route* route, int status, std::chrono::nanoseconds took) {
  Row& row = route == nullptr ? rows_.back() : rows_[route - route_table().data()];
  const double seconds = std::chrono::duration<double>(took).count();
  const auto bucket = std::ranges::lower_bound(bucket_seconds, seconds) - bucket_seconds.begin();
  row.by_status_class.at(status / 100).fetch_add(1, std::memory_order_relaxed);
  row.by_bucket.at(bucket).fetch_add(1, std::memory_order_relaxed);
  row.nanoseconds.fetch_add(took.count(), std::memory_order_relaxed);
}

Metrics::Shard& Metrics::add_shard() {
  const std::lock_guard lock(mutex_);
  return shards_.emplace_back();
}

void Metrics::write_requests(std::string& out) const {
  constexpr std::string_view counts = "tenet_http_requests_total";
  constexpr std::string_view times = "tenet_http_request_duration_seconds";
  std::string histograms;
  add_heading(out, counts, "counter", "Requests answered.");
  add_heading(histograms, times, "histogram", "Time from a whole request to its reply.");
  const std::lock_guard lock(mutex_);
  for (size_t row = 0; row <= route_table().size(); ++row) {
    const auto total = [&](auto counter_of) {
      uint64_t sum = 0;
      for (const Shard& shard : shards_) sum += counter_of(shard.rows_[row]);
      return sum;
    };
    const uint64_t nanoseconds = total([](const Shard::Row& it) { return it.nanoseconds.load(); });
    if (nanoseconds == 0) continue;
    const std::string labels = labels_of(row);
    for (size_t status = 2; status <= 5; ++status) {
      out += fmt::format(
          "{}{{{},status=\"{}xx\"}} {}\n", counts, labels, status,
          total([&](const Shard::Row& it) { return it.by_status_class[status].load(); }));
    }
    uint64_t so_far = 0;
    for (size_t bucket = 0; bucket <= bucket_seconds.size(); ++bucket) {
      so_far += total([&](const Shard::Row& it) { return it.by_bucket[bucket].load(); });
      const std::string bound =
          bucket < bucket_seconds.size() ? fmt::format("{}", bucket_seconds[bucket]) : "+Inf";
      histograms += fmt::format("{}_bucket{{{},le=\"{}\"}} {}\n", times, labels, bound, so_far);
    }
    histograms += fmt::format("{0}_sum{{{1}}} {2}\n{0}_count{{{1}}} {3}\n", times, labels,
                              static_cast<double>(nanoseconds) / 1e9, so_far);
  }
  out += histograms;
}

std::string prometheus_text(const Node& node) {
  std::string out;
  add_heading(out, "tenet_build_info", "gauge", "The release that is running.");
  out += fmt::format("tenet_build_info{{version=\"{}\"}} 1\n", version());

  const store::Snapshot state = node.writer.published().current();
  add_metric(out, "tenet_subjects", state->subjects.size(), "Subjects, soft-deleted ones too.");
  add_metric(out, "tenet_versions", state->versions.size(), "Versions, soft-deleted ones too.");
  add_metric(out, "tenet_schemas", state->guids.size(), "Schemas that can be read by ID.");

  const store::Writer::Counts& counts = node.writer.counts();
  add_metric(out, "tenet_store_writable", require_writable(node) ? 1 : 0,
             "0 after a failed sync, or while no primary can write.");
  add_metric(out, "tenet_store_commits_total", counts.commits.load(), "Batches made durable.");
  add_metric(out, "tenet_store_failed_commits_total", counts.failed_commits.load(),
             "Batches that the store did not take.");
  add_metric(out, "tenet_store_records_total", counts.records.load(), "Changes made durable.");
  add_metric(out, "tenet_store_commit_seconds_total",
             static_cast<double>(counts.commit_microseconds) / 1e6, "Time spent committing.");

  if (node.cluster != nullptr) {
    for (const auto& [name, value, help] : node.cluster->measures())
      add_metric(out, name, value, help);
  }

  const SignInCounts sign_in = sign_in_counts(node);
  add_metric(out, "tenet_sign_in_failures_total", sign_in.failures, "Credentials refused.");
  add_metric(out, "tenet_password_hashes_total", sign_in.password_hashes, "Passwords hashed.");
  if (sign_in.certificate_expires_seconds > 0) {
    add_metric(out, "tenet_tls_certificate_expiry_seconds", sign_in.certificate_expires_seconds,
               "When the server's certificate ends, since 1970.");
  }

  add_metric(out, "process_resident_memory_bytes", resident_bytes(), "Resident memory.");
  add_metric(out, "tenet_http_connections", node.http.open_connections(), "Open connections.");
  node.metrics.write_requests(out);
  return out;
}

}  // namespace tenet::server
