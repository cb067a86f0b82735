#include "gtest/gtest.h"

#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <sstream>
#include <string>

extern "C" void notAUtility() {}

TEST(Exports, StaticRunnerUtilitiesAreFoundByName) {
  const char *lists = std::getenv("FUNCTIONS");
  ASSERT_NE(lists, nullptr);
  std::istringstream paths(lists);
  for (std::string path; paths >> path;) {
    std::ifstream names(path);
    int count = 0;
    for (std::string name; names >> name; ++count)
      EXPECT_NE(dlsym(RTLD_DEFAULT, name.c_str()), nullptr)
          << name << " is missing from tools/run/exports.lds";
    EXPECT_GT(count, 0) << path;
  }
}

TEST(Exports, APFloatWrappersAreFoundByName) {
  EXPECT_NE(dlsym(RTLD_DEFAULT, "_mlir_apfloat_multiply"), nullptr);
}

TEST(Exports, OtherFunctionsAreNot) {
  EXPECT_EQ(dlsym(RTLD_DEFAULT, "notAUtility"), nullptr);
}
