// Writing for a person or a log.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace bhv::cli {

// Only on a terminal, and not under NO_COLOR.
bool wants_color(std::FILE* stream);

enum class Tint { Red, Green };
std::string tinted(std::string_view text, Tint tint, std::FILE* stream);

void print(std::string_view text);

// Keeps its place among what has gone to stdout.
void print_error(std::string_view text);

// "subject: error: message", with the subject a file or "bhv".
void complain(std::string_view subject, std::string_view message);

}  // namespace bhv::cli
