// The web UI: one page for every address under /ui/, and the assets that it names.
#include <algorithm>

#include "base/text.h"
#include "server/call.h"
#include "server/ui_files.h"

namespace tenet::server {
namespace {

// Only the UI's own files may run or style, and no string can become markup.
constexpr std::string_view content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

Status send_file(Call& call, std::string_view name) {
  const std::span<const UiFile> files = ui_files();
  const auto file = std::ranges::find(files, name, &UiFile::name);
  if (file == files.end()) {
    return fail(Code::no_such_route, "The web UI has no file '{}'", excerpt(name));
  }
  // All others have a hash of their content in their names.
  const bool can_change = name.ends_with(".html") || name.ends_with(".txt");
  http::Response& response = call.response();
  response.add_header("Cache-Control", can_change ? "no-store" : "max-age=31536000, immutable");
  response.add_header("Content-Security-Policy", content_security_policy);
  response.add_header("X-Content-Type-Options", "nosniff");
  response.add_header("Referrer-Policy", "same-origin");
  response.content_type = file->media_type;
  response.body = file->content;
  return {};
}

// The script reads the address, and draws the view that it names.
Status page(Call& call, registry::Transaction&) {
  const bool is_asset = call.parameter("page") == "assets";
  return send_file(call, is_asset ? call.parameter("name") : "index.html");
}

}  // namespace

Routes ui_routes() {
  using enum Route::Kind;
  using enum Route::Start;
  using enum Effect;
  static constexpr Route routes[] = {
      {"GET", "/ui", page, Permission::open, reads, at_once, document},
      {"GET", "/ui/{page}", page, Permission::open, reads, at_once, document},
      {"GET", "/ui/{page}/{name}", page, Permission::open, reads, at_once, document},
      {"GET", "/ui/{page}/{name}/{part}", page, Permission::open, reads, at_once, document},
  };
  return routes;
}

}  // namespace tenet::server
