// Stores what sign-in and TLS need before anyone can connect: the first administrator, the key
// that signs sessions, and a generated CA. Whichever node may write does it, and only once.
#pragma once

#include "server/node.h"
#include "server/signin/settings.h"

namespace tenet::server {

constexpr std::string_view first_user = "admin";

// For one thread at a time.
class Provisioner {
 public:
  Provisioner(Node& node, const AccessSettings& settings);

  // Does nothing unless something is wanted and this node may write. Waits for the commit.
  Status run();
  [[nodiscard]] bool is_complete(const registry::State& state) const;
  [[nodiscard]] bool resets_admin(const registry::State& state) const;

 private:
  struct Supplies;
  class Delivery;

  [[nodiscard]] bool wants_admin(const registry::State& state) const;
  [[nodiscard]] bool wants_key(const registry::State& state) const;
  [[nodiscard]] bool wants_authority(const registry::State& state) const;
  Result<std::string> admin_verifier();
  void announce_admin() const;

  Node& node_;
  const AccessSettings& settings_;
  const std::string password_file_;
  // The verifier that a reset is to replace. Once anything has replaced it, the reset is over.
  std::optional<std::string> lost_verifier_;
  // Kept between tries, since a commit that seemed to fail may have happened.
  std::string new_verifier_;
};

}  // namespace tenet::server
