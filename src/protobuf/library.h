// What differs between the versions of libprotobuf.
#pragma once

#include <string>
#include <string_view>

#include <google/protobuf/descriptor.pb.h>

#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

#define TENET_PROTOBUF_HAS_EDITIONS (GOOGLE_PROTOBUF_VERSION >= 5027000)

namespace tenet::protobuf {

namespace gp = google::protobuf;

#if GOOGLE_PROTOBUF_VERSION < 4022000
#define TENET_PROTOBUF_ON_ERROR AddError
using LibraryText = const std::string&;
// Old versions log each string that is not UTF-8, unless one of these exists.
using Silence = gp::LogSilencer;
#else
#define TENET_PROTOBUF_ON_ERROR RecordError
using LibraryText = absl::string_view;
struct Silence {};
#endif

}  // namespace tenet::protobuf
