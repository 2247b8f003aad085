#include "examples/shared/run.h"
#include "examples/village/product.h"

int main(int argc, char** argv) { return games::run(village::product, argc, argv); }
