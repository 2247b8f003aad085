// Forged recordings, read and made into a page.
#include "tools/view/recording.h"

#include <sstream>

#include "bhv/recorder.h"
#include "runtime/debug/format.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/samples.h"
#include "tools/view/page.h"
#include "vm/bytecode/format.h"
#include "vm/support/memory.h"

namespace bhv::fuzz {
namespace {

// Gives the last chunk the size that is left for it, and each chunk its checksum.
void seal_chunks(Bytes& bytes) {
  for (size_t at = sizeof recorder::kFileHeader; at + recorder::kChunkHeaderSize <= bytes.size();) {
    const Input rest = Input(bytes).subspan(at + recorder::kChunkHeaderSize);
    const size_t size =
        std::min<size_t>(vm::read<uint32_t>(&bytes[at + recorder::kChunkSizeOffset]), rest.size());
    vm::write(&bytes[at + recorder::kChunkSizeOffset], uint32_t(size));
    vm::write(&bytes[at + recorder::kChunkChecksumOffset], vm::checksum(rest.first(size)));
    at += recorder::kChunkHeaderSize + size;
  }
}

void run(Input input) {
  Bytes bytes(input.begin(), input.end());
  if (bytes.size() % 8 != 0) seal_chunks(bytes);
  std::istringstream stream(std::string(bytes.begin(), bytes.end()));
  std::string error;
  const auto recording = view::read_recording(stream, error);
  check(recording.has_value() == error.empty(), "a read gives a recording or a message");
  if (!recording) return;
  view::PageContents contents{.recording = &*recording};
  contents.programs.resize(recording->programs.size());
  view::page_data(contents);
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> all{read_bytes(BHV_SOURCE_DIR "/tests/compatibility/version1/watch.bhvr")};
  for (const Program& scene : scenes()) {
    Host host(scene.get());
    const bhv_recorder_options options{.size = sizeof options, .write = append, .user = &all.emplace_back()};
    bhv_recorder* recorder = nullptr;
    check(bhv_recorder_create(host.world, &options, &recorder, nullptr) == BHV_OK, "a world can be recorded");
    host.populate();
    host.play(3);
    if (&scene == scenes().data()) host.reload(scenes()[2].get());
    host.play(1);
    bhv_recorder_destroy(recorder, nullptr);
  }
  return all;
}

}  // namespace

const Target kRecording{"recording", run, seeds};

}  // namespace bhv::fuzz
