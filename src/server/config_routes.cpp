// /config, /mode and /contexts
#include "registry/configure.h"
#include "registry/listing.h"
#include "registry/remove.h"
#include "server/list_reply.h"

namespace tenet::server {
namespace {

using registry::Transaction;

Status reply_mode(Call& call, std::optional<api::Mode> mode) {
  json::Writer out = call.out();
  api::write_member(out.begin_object(), "mode", mode);
  out.end_object();
  return {};
}

Status get_config(Call& call, Transaction& txn) {
  if (call.flag("defaultToGlobal")) return call.reply(effective_config(txn, call.scope()));
  TENET_ASSIGN(const api::Config config, own_config(txn, call.scope()));
  return call.reply(config);
}

Status put_config(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* update, call.body<api::ConfigUpdate>());
  TENET_ASSIGN(api::Config stored, update_config(txn, call.scope(), *update));
  json::Writer out = call.out();
  api::ConfigUpdate::write_reply(out, std::move(stored));
  return {};
}

Status delete_config(Call& call, Transaction& txn) {
  TENET_ASSIGN(const api::Config previous, registry::delete_config(txn, call.scope()));
  return call.reply(previous);
}

Status get_mode(Call& call, Transaction& txn) {
  const registry::State& state = txn.state();
  if (call.flag("defaultToGlobal")) return reply_mode(call, effective_mode(state, call.scope()));
  TENET_ASSIGN(const api::Mode mode, own_mode(state, call.scope()));
  return reply_mode(call, mode);
}

Status put_mode(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* update, call.body<api::ModeUpdate>());
  TENET_TRY(set_mode(txn, call.scope(), {update->mode, call.flag("force")}));
  call.out().begin_object().key("mode").value(update->spelling).end_object();
  return {};
}

Status delete_mode(Call& call, Transaction& txn) {
  using enum registry::Reach;
  TENET_ASSIGN(const auto previous,
               registry::delete_mode(txn, call.scope(),
                                     call.flag("recursive") ? with_subjects : scope_only));
  return reply_mode(call, previous);
}

Status list_contexts(Call& call, Transaction& txn) {
  std::vector<std::string_view> labels = context_labels(txn);
  const std::string_view prefix = call.query("contextPrefix").value_or("");
  std::erase_if(labels, [&](std::string_view label) { return !label.starts_with(prefix); });
  return reply_list(call, labels, api::write<std::string_view>);
}

Status delete_context(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto context, registry::SubjectName::for_context(call.parameter("context")));
  TENET_TRY(registry::delete_context(txn, context));
  call.response().status = 204;
  return {};
}

}  // namespace

Routes config_routes() {
  using enum Effect;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/config", get_config, Permission::read_settings, reads, at_once},
      {"PUT", "/config", put_config, Permission::configure, writes, at_once},
      {"DELETE", "/config", delete_config, Permission::configure, writes, at_once},
      {"GET", "/config/{subject}", get_config, Permission::read_settings, reads, at_once},
      {"PUT", "/config/{subject}", put_config, Permission::configure, writes, at_once},
      {"DELETE", "/config/{subject}", delete_config, Permission::configure, writes, at_once},
      {"GET", "/mode", get_mode, Permission::read_settings, reads, at_once},
      {"PUT", "/mode", put_mode, Permission::configure, writes, on_worker},
      {"DELETE", "/mode", delete_mode, Permission::configure, writes, on_worker},
      {"GET", "/mode/{subject}", get_mode, Permission::read_settings, reads, at_once},
      {"PUT", "/mode/{subject}", put_mode, Permission::configure, writes, on_worker},
      {"DELETE", "/mode/{subject}", delete_mode, Permission::configure, writes, on_worker},
      {"GET", "/contexts", list_contexts, Permission::signed_in, reads, on_worker},
      {"DELETE", "/contexts/{context}", delete_context, Permission::configure, writes, at_once},
  };
  return routes;
}

}  // namespace tenet::server
