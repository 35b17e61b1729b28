#include "serde/protobuf/utf8_watch.h"

#include "protobuf/library.h"

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/log_sink.h>
#include <absl/log/log_sink_registry.h>
#endif

namespace tenet::serde::detail {
namespace {

void notice(std::string_view message) {
  utf8_complaint |= message.find("invalid UTF-8 data when serializing") != std::string_view::npos;
}

}  // namespace

#if GOOGLE_PROTOBUF_VERSION < 4022000
void watch_utf8_complaints() {
  namespace gp = google::protobuf;
  static gp::LogHandler* const earlier = gp::SetLogHandler(
      [](gp::LogLevel level, const char* file, int line, const std::string& message) {
        notice(message);
        if (earlier != nullptr) earlier(level, file, line, message);
      });
}
#else
void watch_utf8_complaints() {
  struct Sink final : absl::LogSink {
    Sink() { absl::AddLogSink(this); }
    void Send(const absl::LogEntry& entry) override { notice(entry.text_message()); }
  };
  [[maybe_unused]] static const Sink* const sink = new Sink();
}
#endif

}  // namespace tenet::serde::detail
