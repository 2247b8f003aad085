#include "compiler/api/source_reader.h"

#include <algorithm>

struct bhv_source {
  std::string bytes;
  std::string cause = "the read function failed";
  bool is_too_large = false;
  bool is_out_of_memory = false;
};

int bhv_source_append(bhv_source* source, const void* bytes, size_t size) {
  if (source == nullptr || (bytes == nullptr && size != 0)) return 0;
  source->is_too_large |= size > bhv::kMaxSourceBytes - source->bytes.size();
  if (source->is_too_large || source->is_out_of_memory) return 0;
  try {
    if (size != 0) source->bytes.append(static_cast<const char*>(bytes), size);
    return 1;
  } catch (const std::bad_alloc&) {
    source->is_out_of_memory = true;
    return 0;
  }
}

void bhv_source_explain(bhv_source* source, const char* cause) {
  try {
    if (source != nullptr && cause != nullptr) source->cause = cause;
  } catch (const std::bad_alloc&) {
    source->is_out_of_memory = true;
  }
}

namespace bhv::api {

ReadResult SourceReader::read(const std::string& path) {
  if (std::ranges::find(paths_, path) == paths_.end()) paths_.push_back(path);
  if (function_ == nullptr) return read_file(path);

  bhv_source source;
  bhv_read_answer answer = BHV_READ_FAILED;
  try {
    answer = function_(user_, path.c_str(), &source);
  } catch (...) {
    return {.error = "the read function threw an exception"};
  }
  if (source.is_out_of_memory) throw std::bad_alloc();
  if (source.is_too_large) return too_large_to_read();
  switch (answer) {
    case BHV_READ_DONE: return {.bytes = std::move(source.bytes)};
    case BHV_READ_MISSING: return {.error = "no such file", .is_missing = true};
    case BHV_READ_FROM_DISK: return read_file(path);
    default: return {.error = std::move(source.cause)};
  }
}

}  // namespace bhv::api
