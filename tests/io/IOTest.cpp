#include "braid/runtime/io/IO.h"

#include "gtest/gtest.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <sys/resource.h>
#include <thread>

namespace {

struct Type {
  BraidIoKind kind;
  int width;
};
constexpr Type i1{BraidIoUnsigned, 1}, i8{BraidIoSigned, 8},
    ui8{BraidIoUnsigned, 8}, i64{BraidIoSigned, 64}, ui64{BraidIoUnsigned, 64},
    f16{BraidIoFloat, 16}, bf16{BraidIoBFloat, 16}, f32{BraidIoFloat, 32},
    f64{BraidIoFloat, 64};

using Words = std::vector<uint64_t>;

struct Reading {
  Words values;
  int32_t status;
  std::string message;
};

class IOTest : public testing::Test {
protected:
  IOTest() { std::filesystem::create_directory(folder); }

  int32_t write(Type type, const Words &values, int32_t flags = 0) {
    void *statement =
        braidIoBeginWrite(path.c_str(), BraidIoHasStatus | flags, "", 0);
    for (uint64_t value : values)
      braidIoWriteScalar(statement, type.kind, type.width, value);
    return braidIoEnd(statement);
  }

  Reading read(Type type, size_t count, int32_t flags = 0) {
    Reading reading;
    testing::internal::CaptureStderr();
    void *statement = braidIoBeginRead(
        path.c_str(), BraidIoHasStatus | BraidIoReport | flags, "a.mlir", 7);
    for (uint64_t bits = 0; count > 0; --count)
      if (!braidIoReadScalar(statement, type.kind, type.width, &bits))
        reading.values.push_back(bits);
    reading.status = braidIoEnd(statement);
    reading.message = testing::internal::GetCapturedStderr();
    return reading;
  }

  Reading parse(const std::string &text, Type type, size_t count = 1) {
    std::ofstream(path) << text;
    return read(type, count, BraidIoRewind);
  }

  void expectError(const std::string &text, Type type,
                   const std::string &problem) {
    Reading reading = parse(text, type, 9);
    EXPECT_EQ(reading.status, BraidIoError) << text;
    EXPECT_EQ(reading.message,
              "a.mlir:7: error: braid.read: " + path + ", " + problem + "\n");
  }

  std::string getText() const {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::string folder =
      testing::TempDir() + "/" +
      testing::UnitTest::GetInstance()->current_test_info()->name();
  std::string path = folder + "/data";
};

TEST_F(IOTest, EverySmallNumberReadsBackExactly) {
  for (Type type : {i1, i8, ui8, f16, bf16}) {
    Words values(size_t{1} << type.width);
    std::iota(values.begin(), values.end(), 0);
    ASSERT_EQ(write(type, values), BraidIoSuccess);
    EXPECT_TRUE(read(type, values.size()).values == values) << type.width;
  }
}

TEST_F(IOTest, RandomBitsReadBackExactly) {
  std::mt19937_64 random(1);
  for (Type type : {i64, ui64, f32, f64}) {
    uint64_t sign = uint64_t{1} << (type.width - 1);
    Words values = {0, 1, sign, sign - 1, sign | (sign - 1)};
    for (int i = 0; i < 100000; ++i)
      values.push_back(random() >> (64 - type.width) >> (i % 2 * (i % 32)));
    ASSERT_EQ(write(type, values), BraidIoSuccess);
    EXPECT_TRUE(read(type, values.size()).values == values) << type.width;
  }
}

TEST_F(IOTest, FloatsHaveTheirUsualSpellings) {
  EXPECT_EQ(parse("1.5 +1.5 15e-1 .15E+1 0.15D1 150d-2", f32, 6).values,
            Words(6, 0x3FC00000));
  EXPECT_EQ(parse("1. -0 Infinity -inf NaN 65504 6e-8", f16, 7).values,
            (Words{0x3C00, 0x8000, 0x7C00, 0xFC00, 0x7E00, 0x7BFF, 1}));
  write(f32, {0x3DCCCCCD, 0xFF800000, 0x7FC00000, 0x7F800001});
  EXPECT_EQ(getText(), "0.1 -inf nan nan(0x1)\n");
}

TEST_F(IOTest, AcceptsEachSeparator) {
  for (const char *text :
       {"1 2 3", "1\t2\t3\n", "1 \t 2\t3", "1,2,3", " 1 , 2 \n3 ",
        "1,\t2\t,\t\t3\t\n", "1 2\t\t3\t\n", "1\r\n\r\n2\r\n  \r\n3\r\n",
        "\n\n1\r2\r3", "\xEF\xBB\xBF+1 002 3", "\xEF\xBB\xBF\n 1 2 3"}) {
    Reading reading = parse(text, i8, 4);
    EXPECT_EQ(reading.values, (Words{1, 2, 3})) << text;
    EXPECT_EQ(reading.status, BraidIoEndOfFile) << text;
  }
}

TEST_F(IOTest, RejectsAnEmptyCell) {
  const char *beforeComma = "before a comma", *afterComma = "after a comma",
             *besideTab = "before or after a tab";
  std::tuple<std::string, Words, std::string> rows[] = {
      {",2,3", {0}, beforeComma},       {"1,,3", {0, 1}, beforeComma},
      {"1,2,", {0, 1, 2}, afterComma},  {"1,2, \t", {0, 1, 2}, afterComma},
      {",,", {0}, beforeComma},         {"\t2\t3", {0}, besideTab},
      {"1\t\t3", {0, 1}, besideTab},    {"1\t \t3", {0, 1}, besideTab},
      {"1\t2\t", {0, 1, 2}, besideTab}, {"1\t", {0, 1}, besideTab},
      {"\t\t", {0}, besideTab}};
  for (const auto &[row, values, where] : rows) {
    for (const char *rest : {"", "\n4", "\r\n4", "\r4"}) {
      std::string text = "0\n" + row + rest;
      expectError(text, i8, "line 2: a value is missing " + where);
      EXPECT_EQ(parse(text, i8, 9).values, values) << text;
    }
  }
  expectError("\xEF\xBB\xBF,2", i8,
              "line 1: a value is missing before a comma");
  expectError("\xEF\xBB\xBF\t2", i8,
              "line 1: a value is missing before or after a tab");
}

TEST_F(IOTest, AnEmptyCellFailsOnlyTheReadThatReachesIt) {
  for (const char *text : {"1,,3", "1,\r\n3", "1\t\t3", "1\t\n3"}) {
    EXPECT_EQ(parse(text, i8).status, BraidIoSuccess) << text;
    EXPECT_EQ(read(i8, 1).status, BraidIoError) << text;
    EXPECT_EQ(read(i8, 1).values, Words{3}) << text;
  }
}

TEST_F(IOTest, ReadsAnExponentWithoutALetter) {
  EXPECT_EQ(
      parse("0.1000+102 -0.1000-102 1.+100", f64, 3).values,
      (Words{0x54E6DC186EF9F45C, 0xAA8CAB3210F3BB95, 0x54B249AD2594C37D}));
  expectError("0.1+102", f32, "line 1: '0.1+102' is out of range for f32");
  for (std::string token : {"1-2", "1-200", "1.5-2", "1.5+002", "1.5-2.5",
                            "1.5+1e2", ".+102", "1.0e1+102", "2024-01-02"})
    expectError(token, f64, "line 1: '" + token + "' is not a number");
}

TEST_F(IOTest, NamesUtf16) {
  for (const char *mark : {"\xFF\xFE", "\xFE\xFF"})
    expectError(mark + std::string("1\0", 2), i8,
                "line 1: the text starts with the byte order mark of UTF-16; "
                "save it as UTF-8");
}

TEST_F(IOTest, RejectsWhatIsNoNumber) {
  for (std::string token : {"1.5", "1e3", "12x", "0x10", "+-1", "-", "1;2"})
    expectError(token, i64, "line 1: '" + token + "' is not an integer");
  for (std::string token :
       {"1.2.3", "1e", "e5", ".", "--1", "0x1p3", "nano", "nan(0x)", "1_0"})
    expectError(token, f64, "line 1: '" + token + "' is not a number");
  expectError(std::string("1\0\x1B", 3), i8,
              R"(line 1: '1\x00\x1B' is not an integer)");
  expectError(std::string(5000, '0'), i8,
              "line 1: '" + std::string(40, '0') +
                  "...' is too long to be a number");
}

TEST_F(IOTest, RejectsWhatIsOutOfRange) {
  std::tuple<std::string, Type, const char *> cases[] = {
      {"128", i8, "i8"},
      {"-129", i8, "i8"},
      {"-1", ui8, "ui8"},
      {"256", ui8, "ui8"},
      {"2", i1, "i1"},
      {"9223372036854775808", i64, "i64"},
      {"18446744073709551616", ui64, "ui64"},
      {"65520", f16, "f16"},
      {"1e-9", f16, "f16"},
      {"1e39", bf16, "bf16"},
      {"-1e39", f32, "f32"},
      {"1e-50", f32, "f32"},
      {"1e309", f64, "f64"}};
  for (const auto &[token, type, name] : cases)
    expectError(token, type,
                "line 1: '" + token + "' is out of range for " + name);
}

TEST_F(IOTest, NamesTheLine) {
  for (const char *text : {"1\n\nx\n4", "1\r\n\r\nx\r\n4", "1\r\rx\r4"})
    expectError(text, i8, "line 3: 'x' is not an integer");
  for (const char *text : {"1\n2,,3", "1\n,3", "1\n2, ,3"})
    expectError(text, i8, "line 2: a value is missing before a comma");
  EXPECT_EQ(parse("1\n2\n", i8, 3).message,
            "a.mlir:7: error: braid.read: " + path +
                " ends at line 2, before value 3 of this read\n");
}

TEST_F(IOTest, FilesKeepTheirPosition) {
  EXPECT_EQ(read(i8, 1).status, BraidIoError);
  write(i8, {1, 2});
  write(i8, {});
  write(i8, {3});
  EXPECT_EQ(getText(), "1 2\n\n3\n");
  EXPECT_EQ(read(i8, 1).values, Words{1});
  EXPECT_EQ(read(i8, 2).values, (Words{2, 3}));
  EXPECT_EQ(read(i8, 1, BraidIoRewind).values, Words{1});
  write(i8, {4});
  EXPECT_EQ(getText(), "4\n");
  write(i8, {5}, BraidIoRewind);
  EXPECT_EQ(getText(), "5\n");
}

TEST_F(IOTest, WritesThroughALink) {
  std::filesystem::create_symlink("target", path);
  EXPECT_EQ(write(i8, {1}), BraidIoSuccess);
  EXPECT_TRUE(std::filesystem::is_symlink(path));
  EXPECT_EQ(getText(), "1\n");
}

TEST_F(IOTest, AFailedWriteLeavesTheFileAsItWas) {
  std::ofstream(path) << "old";
  rlimit usual, small;
  getrlimit(RLIMIT_FSIZE, &usual);
  small = {100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  int32_t replacing = write(i8, Words(200));
  std::string afterReplacing = getText();
  write(i8, {1});
  int32_t adding = write(i8, Words(100000));
  write(i8, {2});
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_EQ(replacing, BraidIoError);
  EXPECT_EQ(afterReplacing, "old");
  EXPECT_EQ(adding, BraidIoError);
  EXPECT_EQ(getText(), "1\n2\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST_F(IOTest, StatementsDoNotInterleave) {
  constexpr size_t size = 50000;
  std::vector<std::thread> threads;
  for (uint64_t id : {1, 2, 3, 4})
    threads.emplace_back([this, id] { write(i8, Words(size, id)); });
  for (std::thread &thread : threads)
    thread.join();
  uint64_t sum = 0;
  for (int line = 0; line < 4; ++line) {
    Words values = read(i8, size).values;
    EXPECT_TRUE(values == Words(size, values.at(0)));
    sum += values[0];
  }
  EXPECT_EQ(sum, 10U);
}

} // namespace
