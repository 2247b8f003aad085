#include "link/wire.h"

#include <charconv>

namespace bhv::link {
namespace {

constexpr size_t kSizeBytes = 4;
// An empty field takes far more memory as a string than on the wire.
constexpr size_t kMostFields = 1 << 16;

void append_size(size_t size, std::string& bytes) {
  for (size_t index = 0; index < kSizeBytes; ++index) bytes += char(size >> (8 * index));
}

size_t size_at(std::string_view bytes) {
  size_t size = 0;
  for (size_t index = 0; index < kSizeBytes; ++index) size |= size_t{uint8_t(bytes[index])} << (8 * index);
  return size;
}

std::optional<Message> decode(std::string_view content) {
  if (content.empty() || uint8_t(content[0]) > uint8_t(kLastType)) return std::nullopt;
  Message message{Type(content[0])};
  for (content.remove_prefix(1); !content.empty(); content.remove_prefix(kSizeBytes + size_at(content))) {
    if (content.size() < kSizeBytes || size_at(content) > content.size() - kSizeBytes ||
        message.fields.size() == kMostFields)
      return std::nullopt;
    message.fields.emplace_back(content.substr(kSizeBytes, size_at(content)));
  }
  return message;
}

}  // namespace

uint32_t Message::number(size_t index) const {
  uint32_t value = 0;
  const std::string_view digits = text(index);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

void append(const Message& message, std::string& bytes) {
  size_t size = 1;
  for (const std::string& field : message.fields) size += kSizeBytes + field.size();
  append_size(size, bytes);
  bytes += char(message.type);
  for (const std::string& field : message.fields) {
    append_size(field.size(), bytes);
    bytes += field;
  }
}

std::optional<Message> MessageReader::take(size_t largest) {
  const std::string_view rest = std::string_view(bytes_).substr(taken_);
  is_broken_ = is_broken_ || (rest.size() >= kSizeBytes && size_at(rest) > largest);
  if (is_broken_ || rest.size() < kSizeBytes || rest.size() - kSizeBytes < size_at(rest)) {
    bytes_.erase(0, taken_);
    taken_ = 0;
    return std::nullopt;
  }
  taken_ += kSizeBytes + size_at(rest);
  std::optional<Message> message = decode(rest.substr(kSizeBytes, size_at(rest)));
  is_broken_ = !message;
  return message;
}

}  // namespace bhv::link
