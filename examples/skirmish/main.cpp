#include "examples/shared/run.h"
#include "examples/skirmish/product.h"

int main(int argc, char** argv) { return games::run(skirmish::product, argc, argv); }
