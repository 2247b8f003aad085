// Streams that never wait. Only socket.cpp sees the system's headers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace bhv::link {

class Stream {
 public:
  virtual ~Stream() = default;

  // Both give how many bytes they have moved, or -1 if the other side has gone.
  virtual int64_t send(std::string_view bytes) = 0;
  virtual int64_t receive(char* bytes, size_t size) = 0;
};

class Socket final : public Stream {
 public:
  // These two give null, and the cause in `error`, if they fail. Only `connect` looks a name up, and waits.
  static std::unique_ptr<Socket> listen(const char* address, uint32_t port, std::string& error);
  static std::unique_ptr<Socket> connect(const std::string& host, uint32_t port, std::string& error);

  explicit Socket(intptr_t handle);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() override;

  // Null if nobody is waiting.
  std::unique_ptr<Socket> accept() const;
  uint32_t port() const;

  int64_t send(std::string_view bytes) override;
  int64_t receive(char* bytes, size_t size) override;
  // Returns whether the socket is ready to send, or else to receive.
  bool wait(bool to_send, int milliseconds) const;

 private:
  intptr_t handle_;
};

}  // namespace bhv::link
