#include "examples/hostage_rescue/product.h"
#include "examples/shared/run.h"

int main(int argc, char** argv) { return games::run(hostage_rescue::product, argc, argv); }
