// Pictures of a checked program, which must have no errors.
#pragma once

#include "compiler/front/model/program.h"
#include "tools/graph/picture.h"

namespace bhv::graph {

struct Subject {
  const sema::Program& program;
  const SourceSet& sources;
};

// All that has a picture, in the order of the files and their text.
std::vector<const sema::Declaration*> drawable(const sema::Program& program);

// "behavior", "descriptor" and so on, for one of those.
std::string_view sort_of(const sema::Declaration& declaration);

// Its own picture, which for an agent or a named list is its calls.
Picture draw(Subject subject, const sema::Declaration& declaration);

// The call hierarchy below `root`. With null it starts from every agent, and from all in the program's first
// file.
Picture draw_calls(Subject subject, const sema::Declaration* root);
bool can_call(const sema::Declaration& declaration);

Picture draw_behavior(Subject subject, const sema::Behavior& behavior);
Picture draw_variant(Subject subject, const sema::Variant& variant);
Picture draw_descriptor(Subject subject, const sema::Descriptor& descriptor);
Picture draw_personality(Subject subject, const sema::Personality& personality);

// The default, and then the others in the order of the text.
std::vector<const sema::Variant*> variants_as_written(const sema::Behavior& behavior);

// `script` may be null.
Picture draw_network(Subject subject, const sema::Network& network, const sema::Script* script);

}  // namespace bhv::graph
