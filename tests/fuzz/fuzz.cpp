#include "parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  bayescheck::feed_parsers({data, size});
  return 0;
}
