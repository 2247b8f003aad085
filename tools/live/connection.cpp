#include "tools/live/connection.h"

#include <fmt/core.h>

#include <charconv>
#include <chrono>

#include "bhv/link.h"

namespace bhv::live {

using link::Type;
using namespace std::chrono_literals;

Address Address::parse(const std::string& text) {
  const size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  Address address{text.substr(0, colon), BHV_LINK_PORT};
  if (address.host.starts_with('[') && address.host.ends_with(']'))
    address.host = address.host.substr(1, address.host.size() - 2);
  const char* const end = text.data() + text.size();
  const bool has_bad_port =
      colon != std::string::npos &&
      (colon + 1 == text.size() ||
       std::from_chars(text.data() + colon + 1, end, address.port) != std::from_chars_result{end, {}});
  if (address.host.empty() || has_bad_port || address.port == 0 || address.port > UINT16_MAX)
    throw Refusal(fmt::format("`{}` is no address; write it like 127.0.0.1:{}", text, BHV_LINK_PORT));
  return address;
}

Connection::Connection(const Address& address, const std::string& token, Feed& feed) : feed_(feed) {
  std::string cause;
  socket_ = link::Socket::connect(address.host, address.port, cause);
  if (socket_ == nullptr)
    throw Refusal(fmt::format("no game answers at {}:{}: {}", address.host, address.port, cause));
  try {
    call(Type::Hello, {std::string(link::kProtocol), token.substr(0, 200)});
  } catch (const Refusal& refusal) {
    if (awaited_replies_ == 0) throw Rejection(refusal.what());
    throw;
  }
}

std::vector<std::string> Connection::call(Type type, std::vector<std::string> fields) {
  // A reply that comes later than this is passed over when it comes.
  const auto deadline = std::chrono::steady_clock::now() + (type == Type::Reload ? 30s : 3s);
  link::append({type, std::move(fields)}, output_);
  for (++awaited_replies_; awaited_replies_ > 0; pump(10)) {
    if (!is_open()) throw Refusal("the game has closed the connection");
    if (std::chrono::steady_clock::now() > deadline)
      throw Refusal("the game does not answer; it may be busy, or stopped in a debugger");
  }
  if (reply_.fields.empty() || !reply_.fields[0].empty()) throw Refusal(std::string(reply_.text(0)));
  return {reply_.fields.begin() + 1, reply_.fields.end()};
}

void Connection::pump(int milliseconds) {
  constexpr int kMostReads = 256;
  char bytes[65536];
  int64_t count = is_open() && !output_.empty() ? socket_->send(output_) : 0;
  if (count > 0) output_.erase(0, size_t(count));
  if (is_open() && count >= 0) socket_->wait(!output_.empty(), milliseconds);
  for (int reads = 0; reads < kMostReads && is_open(); ++reads) {
    count = socket_->receive(bytes, sizeof bytes);
    if (count == 0) return;
    if (count > 0) input_.add({bytes, size_t(count)});
    while (std::optional<link::Message> message = input_.take()) take(std::move(*message));
    if (count < 0 || input_.is_broken()) socket_.reset();
  }
  is_stopped_ = is_stopped_ && is_open();
}

void Connection::take(link::Message message) {
  switch (message.type) {
    case Type::Reply:
      awaited_replies_ -= awaited_replies_ > 0 ? 1 : 0;
      reply_ = std::move(message);
      break;
    case Type::Recording:
      // Until now, the last game's ticks could still be looked at.
      if (!std::exchange(has_recording_, true)) feed_.restart();
      if (message.fields.size() != 1 || !feed_.add(std::move(message.fields[0]))) socket_.reset();
      break;
    case Type::Stopped:
      is_stopped_ = true;
      stop_ = {message.number(0), message.number(1)};
      break;
    case Type::Running: is_stopped_ = false; break;
    case Type::Selected: selected_ = message.number(0); break;
    default: socket_.reset();
  }
}

}  // namespace bhv::live
