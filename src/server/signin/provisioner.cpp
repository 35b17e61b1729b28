#include "server/signin/provisioner.h"

#include <future>

#include <spdlog/spdlog.h>

#include "auth/password.h"
#include "base/clock.h"
#include "base/private_file.h"
#include "server/signin/certificate_keeper.h"
#include "server/signin/session.h"

namespace tenet::server {
namespace {

using registry::State;

std::string verifier_of_admin(const State& state) {
  const auto* admin = state.users.find(std::string(first_user));
  return admin != nullptr ? (*admin)->verifier : "";
}

void put_secret(registry::Transaction& txn, std::string_view name, const std::string& json) {
  txn.add(registry::PutExtra{{std::string(registry::secret_kind), std::string(name), json}});
}

void put_admin(registry::Transaction& txn, const std::string& verifier) {
  const auto* known = txn.state().users.find(std::string(first_user));
  api::User admin = known != nullptr ? **known : api::User{.name = std::string(first_user)};
  admin.auth_type = api::AuthType::scram_sha_512;
  admin.verifier = verifier;
  admin.certificate.clear();
  admin.superuser = true;
  (known != nullptr ? admin.rotated_ms : admin.created_ms) = wall_time_ms();
  txn.audit({.action = "user",
             .target = admin.name,
             .new_value = known != nullptr ? "reset" : "created"});
  txn.add(registry::PutUser{std::string(first_user), std::move(admin)});
}

}  // namespace

// Made beforehand, since the writer must not wait for a hash.
struct Provisioner::Supplies {
  std::string verifier;
  std::string authority;
};

class Provisioner::Delivery final : public store::Write {
 public:
  Delivery(const Provisioner& owner, Supplies supplies)
      : owner_(owner), supplies_(std::move(supplies)) {}

  Result<std::vector<registry::Record>> decide(const State& state) override {
    const registry::Caller server{.name = "server:start", .superuser = true};
    registry::Facts facts(owner_.node_.facts);
    registry::Transaction txn(state, server, facts, owner_.node_.settings.rules, wall_time());
    if (owner_.wants_key(state)) {
      put_secret(txn, signing_key_name, api::to_json(auth::random_text(32)));
    }
    if (owner_.wants_authority(state) && !supplies_.authority.empty()) {
      put_secret(txn, authority_name, supplies_.authority);
    }
    if (owner_.wants_admin(state) && !supplies_.verifier.empty()) {
      put_admin(txn, supplies_.verifier);
    }
    return txn.take_records();
  }
  void rehearse_again() override { TENET_ASSERT(false); }
  void finish(Status status) override { outcome.set_value(std::move(status)); }
  [[nodiscard]] std::string_view lane() const override { return {}; }

  std::promise<Status> outcome;

 private:
  const Provisioner& owner_;
  Supplies supplies_;
};

Provisioner::Provisioner(Node& node, const AccessSettings& settings)
    : node_(node),
      settings_(settings),
      password_file_(std::filesystem::path(node.settings.data_folder) / "admin-password") {
  if (settings.reset_admin) lost_verifier_ = verifier_of_admin(*node.writer.published().current());
}

Status Provisioner::run() {
  store::Snapshot state = node_.writer.published().current();
  if (!resets_admin(*state)) lost_verifier_.reset();
  if (node_.writer.writable() && (!is_complete(*state) || resets_admin(*state))) {
    Supplies supplies;
    if (wants_admin(*state)) {
      TENET_ASSIGN(supplies.verifier, admin_verifier());
    }
    if (wants_authority(*state)) {
      TENET_ASSIGN(supplies.authority, auth::generate_authority().map(authority_to_json));
    }
    const auto delivery = std::make_shared<Delivery>(*this, std::move(supplies));
    std::future<Status> outcome = delivery->outcome.get_future();
    node_.writer.submit(delivery);
    TENET_TRY(outcome.get());
    state = node_.writer.published().current();
  }
  if (new_verifier_.empty() || wants_admin(*state)) return {};
  if (std::exchange(new_verifier_, "") == verifier_of_admin(*state)) {
    announce_admin();
  } else if (settings_.admin_password.empty()) {
    std::remove(password_file_.c_str());  // Another node was first.
  }
  return {};
}

bool Provisioner::is_complete(const State& state) const {
  return !wants_key(state) && !wants_authority(state) &&
         !(node_.settings.auth && state.users.empty());
}

bool Provisioner::resets_admin(const State& state) const {
  return lost_verifier_ == verifier_of_admin(state);
}

bool Provisioner::wants_admin(const State& state) const {
  return node_.settings.auth && (state.users.empty() || resets_admin(state));
}

bool Provisioner::wants_key(const State& state) const {
  return node_.settings.auth && state.extra(registry::secret_kind, signing_key_name) == nullptr;
}

bool Provisioner::wants_authority(const State& state) const {
  return settings_.tls.generates_authority() &&
         state.extra(registry::secret_kind, authority_name) == nullptr;
}

// The file comes before the commit, so that no crash leaves a password that nobody has.
Result<std::string> Provisioner::admin_verifier() {
  if (!new_verifier_.empty()) return new_verifier_;
  std::string password = settings_.admin_password;
  if (password.empty()) {
    password = auth::generate_password();
    TENET_TRY(write_private_file(password_file_, password + '\n'));
  }
  TENET_ASSIGN(new_verifier_, auth::make_verifier(password));
  return new_verifier_;
}

void Provisioner::announce_admin() const {
  spdlog::info("The password of the user {} is {}{}", first_user,
               settings_.admin_password.empty() ? "in " + password_file_ : "the one given",
               settings_.reset_admin ? ". Leave out --reset-admin at the next start" : "");
}

}  // namespace tenet::server
