#include "../fuzz/parsers.hpp"
#include "support.hpp"
#include <bayescheck/core/random.hpp>

namespace bayescheck {
namespace {

using table::Roles;

Roles read(const std::string& text, const table::Choice& choice = {},
           table::Rows rows = table::Rows::unordered) {
  return {table::parse(text, "t.csv", rows), choice};
}

const std::vector<std::string> savings{
    "x,y\n1.5,-2\n0.25,4000\n",
    "\xEF\xBB\xBFx,y\r\n1.5,-2\r\n0.25,4000",
    "x,y\r1.5,-2\r0.25,4000\r",
    "x;y\n1,5;-2\n0,25;4000\n",
    "sep=;\nx;y;\n1,5;-2;\n0,25;4000;\n;;\n",
    "x\ty\n1,5\t−2\n\n0,25\t+4e3\n",
    "x,\ty\n1.5,\t-2\n0.25,\t4000\n",
    "x | y\n1.5 | -2\n0.25 | 4000\n",
    "   x     y\n 1,5    -2\n 0,25  4000\n",
    "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"0,25\",\"4000\"\n",
    "Results of run 3\n\nx, y\n1.5, -2 # first\n# a pause\nSecond half\n.25, 4000.\n",
    "Results,,\nx,y,\n[m],[s],\n1.5,-2,\n,,\nx,y,\n0.25,4000,\n",
    "# x y\n1.500000000000000000e+00 -2.000000000000000000e+00\n2.5e-01 4.0e+03\n",
    "x y\n 1.5D+00 -2.0d0\n 0.25D0 4.0D+03\n",
    ",x,y\n0,1.5,-2\n1,0.25,4000\n",
    "Unnamed: 0,x,y\n0,1.5,-2\n1,0.25,4000\n",
    "\"\",\"x\",\"y\"\n\"1\",1.5,-2\n\"2\",0.25,4000\n",
    "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 0.25 4000\n",
    "# m\nlp__,x,y,energy__\n# Adaptation\n-7,1.5,-2,3\n-8,0.25,4000,4\n# Elapsed\n",
    "site,date,x,y\n\"a, \"\"b\"\"\nc\",2020-01-31,1.5,-2\nd,2020-02-01,0.25,4000\n",
    "x,Weight,LOGLIK,y\n1.5,1,-inf,-2\n0.25,2,0,4000\n",
};

TEST(Table, ReadsOneTableHoweverItIsSaved) {
  for (const std::string& text : savings) {
    SCOPED_TRACE(text);
    EXPECT_EQ(error_of([&] {
                EXPECT_EQ(read(text).coordinate_names(), (std::vector<std::string>{"x", "y"}));
                EXPECT_CLOSE(read(text).points().reshaped(), (Vector{{1.5, -2, 0.25, 4000}}), 0);
              }),
              "no error");
  }
}

TEST(Table, TellsAHeaderFromData) {
  EXPECT_EQ(read("0,1\n2,3\n").points().size(), 4);
  EXPECT_EQ(read(",0,1\n0,5.5,6\n1,7,8\n").points(), (Matrix{{5.5, 7}, {6, 8}}));
  EXPECT_EQ(read("Run 3 of 4\n1 2\n3 4\n").points().size(), 4);
  EXPECT_EQ(read("x\n1,5\n2\n2,25\n").points(), (Matrix{{1.5, 2, 2.25}}));
  EXPECT_EQ(read("1\n2\n").points(), (Matrix{{1, 2}}));
}

TEST(Table, NamesThePlaceOfWhatIsWrongOrAmbiguous) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"x,y\n1,2\n3,4O\n5,6\n", "t.csv, line 3, column 2 (y): \"4O\" is not a number"},
      {"1,abc\n3,4\n5,6\n", "line 1, column 2: \"abc\" is not a number"},
      {"x,y\n1,2\n3\n5,6\n", "line 3, column 2 (y): the row has 1 cells, but the others have 2"},
      {"x,y\n1,2\n3,\n", "line 3, column 2 (y): must be a finite number, but is missing"},
      {"x,y\n1,2\n#N/A,4\n", "line 3, column 1 (x): must be a finite number"},
      {"x,y\n1,2\n#DIV/0!,4\n", "\"#DIV/0!\" is not a number"},
      {"x,y\n1,1e999\n", "but is inf"},
      {"x,y\n1,5%\n2,6%\n", "\"5%\" is not a number"},
      {"x,y\n1.5,\"1,234\"\n",
       "line 2, column 2 (y): its comma may be a decimal mark or group thousands"},
      {"x;y\n1,5;1.234\n", "its point may be a decimal mark"},
      {"1,5\n2,05\n", "line 2: \"2,05\" may be one number with a decimal comma, or two"},
      {"0,1\n0.1234567,0.1234567\n0.2234567,0.1234567\n0.3234567,0.1234567\n",
       "the header that pandas writes"},
      {"x,y,z\n1,2\n3,4\n", "line 1: names 3 columns, but the rows have 2"},
      {"x,x\n1,2\n", "columns 1 and 2 are both x"},
      {"name,x\na,1\nb,2\nTotal,3\n", "line 4, column 1 (name): this row is a total"},
      {"x\nabout 1.5\n2\n3\n", "line 2, column 1 (x): \"about 1.5\" is not a number"},
      {"x\n1\nnot known\n3\n4\n", "line 3, column 1"},
      {"x,y\n", "no row of numbers"},
      {"\n\n", "holds no rows"},
      {std::string("\xFF\xFEx\0", 4), "save it as CSV in UTF-8"},
      {std::string(2 << 20, '1'), "line 1: is longer than the limit of 1 MiB"}};
  for (const auto& [text, message] : cases) EXPECT_ERROR(read(text).points(), message);
  EXPECT_ERROR(read("x,weight\n1,0\n").weights(), "the total weight is zero");
  EXPECT_ERROR(read("x,weight\n1,-1\n").weights(), "must be a weight of 0 or more, but is -1");
  EXPECT_ERROR(read("x,loglik\n1,-Inf\n").loglik(), "is -inf in every row");
  EXPECT_ERROR(read("x,y\n1,2\n", {.columns = {"z"}}), "has no column z; it has x, y");
}

TEST(Table, AColumnThatIsNotUsedMayHoldAnything) {
  EXPECT_EQ(read("x,y\n1,2\n3,4O\n", {.columns = {"X"}}).points(), (Matrix{{1, 3}}));
  EXPECT_EQ(read("1,2\n3,4\n", {.columns = {"2"}}).points(), (Matrix{{2, 4}}));
}

TEST(Table, MatchesColumnsByName) {
  const auto matched = [](const std::string& text) {
    Roles roles = read(text);
    roles.match(read("x,y\n0,0\n"));
    return roles.points();
  };
  EXPECT_EQ(matched("Y,x\n2,1\n"), (Vector{{1, 2}}));
  EXPECT_EQ(matched("# my draws\n1 2\n"), (Vector{{1, 2}}));
  EXPECT_ERROR(matched("x,z\n1,2\n"), "the columns have different names");
  EXPECT_ERROR(matched("1,2,3\n"), "the columns differ in number");
}

TEST(Table, ASeriesKeepsItsGaps) {
  const auto gaps = [](const std::string& text) {
    return read(text, {}, table::Rows::series).points(true).array().isNaN().count();
  };
  EXPECT_EQ(gaps("y\n1\nNA\n\"\"\nNaN\n2\n\n"), 3);
  EXPECT_EQ(gaps("a,b\n1,\n,\n\n3,4\n"), 3);
  EXPECT_EQ(gaps("a\tb\n\t2\n\t\n3\t4\n"), 3);
  EXPECT_EQ(gaps(",\n1,2\n3,4\n"), 2);
  EXPECT_EQ(gaps("day,y\nMo,1\n,\nTu,\nWe,3\n,\n"), 1);
  EXPECT_EQ(gaps("a,b\n1,2\nNA,NA\nNA,NA\n"), 4);
  EXPECT_ERROR(gaps("y\n1\n\n2\n"), "line 3: is blank, which may be a gap");
  EXPECT_ERROR(gaps("y\n\n1\n2\n"), "line 2: is blank");
}

TEST(Parsers, RefuseDamagedInputOnlyWithAnInputError) {
  std::vector<std::string> seeds = savings;
  seeds.push_back(std::string("\x93NUMPY\x01\x00\x3a\x00", 10) +
                  "{'descr': '<i1', 'fortran_order': False, 'shape': (2, 1),}ab");
  seeds.emplace_back(
      R"({"op":"distance","p":2,"a":{"points":[[0]],"weights":[1]},"b":{"points":[1],"weights":1}})");
  seeds.emplace_back(R"({"means":[[NaN]],"covs":[-Infinity],"loglik":1e999})");
  constexpr std::string_view alphabet = "\n\r\t ,;\"#.-0e[]{}\\";
  Random random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text = seeds[random.bits() % seeds.size()];
    for (auto edits = random.bits() % 5; edits > 0; --edits) {
      text.replace(random.bits() % (text.size() + 1), random.bits() % 4, random.bits() % 3,
                   alphabet[random.bits() % alphabet.size()]);
    }
    ASSERT_EQ(error_of([&] { feed_parsers(text); }), "no error") << text;
  }
}

}  // namespace
}  // namespace bayescheck
