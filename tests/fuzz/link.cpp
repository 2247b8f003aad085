// What a client sends to a game's debug link, before and after it has given the token.
#include "bhv/link.h"

#include <algorithm>

#include "link/wire.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/samples.h"

namespace bhv::fuzz {
namespace {

using link::Type;

constexpr const char* kToken = "open sesame";
constexpr int kFrames = 6;

// The first byte says whether the client knows the token, and in what pieces the rest arrives.
void run(Input input) {
  if (input.empty()) return;
  struct Client {
    std::string bytes;
    size_t piece;
  } client{"", 1 + size_t{input[0]} / 2};
  const bool has_token = input[0] % 2 == 0;
  if (has_token) link::append({Type::Hello, {std::string(link::kProtocol), kToken}}, client.bytes);
  client.bytes.append(input.begin() + 1, input.end());

  Host host(scenes()[0].get());
  host.populate();
  const uint64_t hash = host.hash();
  bhv_link_options options{.size = sizeof options,
                           .token = has_token ? kToken : "never to be guessed, not even by a fuzzer",
                           .user = &client};
  options.send = [](void*, const void*, size_t size) { return int64_t(size); };
  options.receive = [](void* user, void* bytes, size_t size) {
    auto& sender = *static_cast<Client*>(user);
    const size_t count = sender.bytes.copy(static_cast<char*>(bytes), std::min(size, sender.piece));
    sender.bytes.erase(0, count);
    return int64_t(count);
  };
  bhv_link* opened = nullptr;
  check(bhv_link_open(host.world, &options, &opened, nullptr) == BHV_OK, "a link opens");
  for (int frame = 0; frame < kFrames; ++frame) {
    const bool may_tick = bhv_link_serve(opened) != 0;
    check(has_token || (may_tick && host.hash() == hash), "without the token, a client changes nothing");
    if (may_tick && has_token) host.play(1);
  }
  bhv_link_close(opened);
}

std::vector<Bytes> seeds() {
  const link::Message requests[] = {
      {Type::ListAgents, {"a"}},
      {Type::Watch, {"1", "2"}},
      {Type::SetBreakpoints,
       {"element", "9", "0", "here == none or 1 < 2", "fault", "", "1", "", "variable", "count", "0", ""}},
      {Type::Change, {"variable", "1", "count", "", "(1, [2, \"three\"], #1)"}},
      {Type::Change, {"restart", "2"}},
      {Type::Survey, {"1"}},
      {Type::Reload, {"BHVC"}},
      {Type::Step},
      {Type::Resume}};
  std::vector<Bytes> all;
  std::string bytes;
  for (const link::Message& request : requests) {
    link::append(request, bytes);
    for (const char first : {'\x7E', '\x7F'}) {
      const std::string seed = first + bytes;
      all.emplace_back(seed.begin(), seed.end());
    }
  }
  return all;
}

}  // namespace

const Target kLink{"link", run, seeds};

}  // namespace bhv::fuzz
