#include "link/socket.h"

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace bhv::link {
namespace {

constexpr size_t kMostAtOnce = 1 << 20;
constexpr int kConnectMilliseconds = 2000;

#ifdef _WIN32
using Handle = SOCKET;
constexpr int kSendFlags = 0;
int last_error() { return WSAGetLastError(); }
bool must_wait(int error) { return error == WSAEWOULDBLOCK; }
#else
using Handle = int;
constexpr int kSendFlags = MSG_NOSIGNAL;
int last_error() { return errno; }
bool must_wait(int error) { return error == EAGAIN || error == EINTR || error == EINPROGRESS; }
#endif

void turn_on(Handle handle, int level, int option) {
  const int on = 1;
  setsockopt(handle, level, option, reinterpret_cast<const char*>(&on), sizeof on);
}

// Tries `start` on a socket for each of the host's addresses. That gives 0 or the number of an error.
template <class Start>
std::unique_ptr<Socket> open(const char* host, uint32_t port, int flags, std::string& error, Start start) {
#ifdef _WIN32
  WSADATA ignored;
  WSAStartup(MAKEWORD(2, 2), &ignored);
#endif
  addrinfo hints{};
  hints.ai_flags = flags;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int problem = getaddrinfo(host, std::to_string(port).c_str(), &hints, &found)) {
    error = gai_strerror(problem);
    return nullptr;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    const Handle handle = socket(each->ai_family, SOCK_STREAM, 0);
    auto opened = handle != Handle(-1) ? std::make_unique<Socket>(intptr_t(handle)) : nullptr;
    const int problem = opened ? start(*opened, handle, *each) : last_error();
    if (problem == 0) return opened;
    error = std::system_category().message(problem);
  }
  return nullptr;
}

}  // namespace

Socket::Socket(intptr_t handle) : handle_(handle) {
#ifdef _WIN32
  u_long on = 1;
  ioctlsocket(Handle(handle), FIONBIO, &on);
#else
  fcntl(Handle(handle), F_SETFL, O_NONBLOCK);
  fcntl(Handle(handle), F_SETFD, FD_CLOEXEC);
#endif
  turn_on(Handle(handle), IPPROTO_TCP, TCP_NODELAY);
}

Socket::~Socket() {
#ifdef _WIN32
  closesocket(Handle(handle_));
#else
  close(Handle(handle_));
#endif
}

std::unique_ptr<Socket> Socket::listen(const char* address, uint32_t port, std::string& error) {
  return open(
      address, port, AI_NUMERICHOST | AI_PASSIVE, error, [](Socket&, Handle handle, const addrinfo& at) {
#ifndef _WIN32
        // So that a game that restarts gets its port again at once. On Windows it would let others take the
        // port.
        turn_on(handle, SOL_SOCKET, SO_REUSEADDR);
#endif
        return bind(handle, at.ai_addr, socklen_t(at.ai_addrlen)) == 0 && ::listen(handle, SOMAXCONN) == 0
                   ? 0
                   : last_error();
      });
}

std::unique_ptr<Socket> Socket::connect(const std::string& host, uint32_t port, std::string& error) {
  return open(host.c_str(), port, 0, error, [](Socket& opened, Handle handle, const addrinfo& at) {
    if (::connect(handle, at.ai_addr, socklen_t(at.ai_addrlen)) != 0 && !must_wait(last_error()))
      return last_error();
    int problem = ETIMEDOUT;
    socklen_t size = sizeof problem;
    if (opened.wait(true, kConnectMilliseconds))
      getsockopt(handle, SOL_SOCKET, SO_ERROR, reinterpret_cast<char*>(&problem), &size);
    return problem;
  });
}

std::unique_ptr<Socket> Socket::accept() const {
  // A failing `accept` costs many times as much as this look.
  const Handle handle = wait(false, 0) ? ::accept(Handle(handle_), nullptr, nullptr) : Handle(-1);
  return handle != Handle(-1) ? std::make_unique<Socket>(intptr_t(handle)) : nullptr;
}

uint32_t Socket::port() const {
  // An IPv4 address has its port at the same place.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  getsockname(Handle(handle_), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

int64_t Socket::send(std::string_view bytes) {
  const int64_t count =
      ::send(Handle(handle_), bytes.data(), int(std::min(bytes.size(), kMostAtOnce)), kSendFlags);
  return count < 0 && must_wait(last_error()) ? 0 : count;
}

int64_t Socket::receive(char* bytes, size_t size) {
  const int64_t count = recv(Handle(handle_), bytes, int(std::min(size, kMostAtOnce)), 0);
  if (count > 0) return count;
  return count < 0 && must_wait(last_error()) ? 0 : -1;
}

bool Socket::wait(bool to_send, int milliseconds) const {
  pollfd request{Handle(handle_), short(to_send ? POLLOUT : POLLIN), 0};
#ifdef _WIN32
  return WSAPoll(&request, 1, milliseconds) > 0;
#else
  return poll(&request, 1, milliseconds) > 0;
#endif
}

}  // namespace bhv::link
