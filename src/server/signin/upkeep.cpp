// Starting sign-in and TLS, and the thread that keeps them in order.
#include <condition_variable>

#include <spdlog/spdlog.h>

#include "server/signin/parts.h"

namespace tenet::server {
namespace {

using namespace std::chrono_literals;
using Parts = SignIn::Parts;

// For an election. After that the port opens anyway, so that the node can be stopped and probed.
constexpr auto longest_start = 20s;

Status tend_certificates(Parts& parts) {
  if (!parts.certificates) return {};
  return parts.certificates->refresh(*parts.node.writer.published().current());
}

// A lasting problem is logged once.
void complain(std::string& last, std::string_view about, const Status& status) {
  const std::string message = status ? "" : status.error().message;
  if (std::exchange(last, message) != message && !status) spdlog::error("{}. {}", about, message);
}

void keep_up(Parts& parts, const std::stop_token& stop) {
  set_thread_role("tenet-upkeep", Urgency::patient);
  std::string about_store;
  std::string about_certificate;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (!never.wait_for(lock, stop, 1s, [&] { return stop.stop_requested(); })) {
    const Status safe = check_open_node(parts.node, *parts.node.writer.published().current());
    if (!safe) return parts.settings.give_up(safe.error());
    complain(about_store, "Sign-in and TLS are not set up yet", parts.provisioner.run());
    complain(about_certificate, "The TLS certificate stays as it was", tend_certificates(parts));
    if (parts.recogniser) parts.recogniser->tick();
    parts.failures.tick();
  }
}

// The store is about to hold secrets, and a folder that Tenet did not create may be open to all.
// SQLite gives each journal that it creates the database's own permissions.
Status make_store_private(const std::filesystem::path& folder) {
  using std::filesystem::perms;
  for (const char* name : {"tenet.db", "tenet.db-wal", "tenet.db-shm"}) {
    std::error_code error;
    permissions(folder / name, perms::group_all | perms::others_all,
                std::filesystem::perm_options::remove, error);
    if (error && error != std::errc::no_such_file_or_directory) {
      return fail(Code::io_failed, "Cannot make {} private: {}", (folder / name).string(),
                  error.message());
    }
  }
  return {};
}

Status provision(Parts& parts) {
  const store::Writer& writer = parts.node.writer;
  const auto deadline = std::chrono::steady_clock::now() + longest_start;
  while (true) {
    // In a cluster, a failure may be no more than a change of primary.
    if (Status made = parts.provisioner.run(); !made && parts.node.cluster == nullptr) return made;
    if (parts.provisioner.is_complete(*writer.published().current())) break;
    if (std::chrono::steady_clock::now() > deadline) {
      spdlog::warn("Nobody can connect or sign in until a node with these settings is the primary");
      break;
    }
    std::this_thread::sleep_for(50ms);
  }
  if (parts.provisioner.resets_admin(*writer.published().current())) {
    spdlog::warn("The password of {} will be reset when this node is the primary", first_user);
  }
  return {};
}

}  // namespace

SignIn::SignIn(Node& node) : parts_(std::make_unique<Parts>(node)) {}

SignIn::~SignIn() = default;

Status SignIn::start() {
  Parts& parts = *parts_;
  const Node& node = parts.node;
  TENET_TRY(check_open_node(node, *node.writer.published().current()));
  // Bad files are found before anything is stored.
  TENET_TRY(tend_certificates(parts));
  if (parts.recogniser) TENET_TRY(parts.recogniser->start());
  if (node.settings.auth || parts.settings.tls.generates_authority()) {
    TENET_TRY(make_store_private(node.settings.data_folder));
  }
  TENET_TRY(provision(parts));
  TENET_TRY(tend_certificates(parts));
  if (parts.recogniser && !parts.certificates && parts.settings.tls_proxies.empty() &&
      !node.http.is_loopback()) {
    spdlog::warn("Without --tls or --tls-proxies, only clients on this machine can sign in");
  }
  parts.upkeep = std::jthread([&parts](const std::stop_token& stop) { keep_up(parts, stop); });
  return {};
}

void SignIn::stop() {
  parts_->upkeep = {};
  if (parts_->recogniser) parts_->recogniser->stop();
}

}  // namespace tenet::server
