#include "../fuzz/parsers.hpp"
#include "support.hpp"
#include <bayescheck/core/random.hpp>

namespace bayescheck {
namespace {

using table::Content;
using table::Options;
using table::Roles;
using Names = std::vector<std::string>;

Names coordinates(const std::string& text, const Options& options = {}) {
  const Roles roles = roles_of(text, options);
  return roles.names(roles.coordinates);
}

// A header, and below it rows that the format makes from their number.
std::string with_rows(std::string text, const char* format, int count = 30) {
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(format), i) + "\n";
  return text;
}

// The steps in a row, with -1 for a gap.
std::vector<double> steps(const std::string& text, Options options = {}) {
  options.content = Content::series;
  const Spool series = roles_of(text, options).series();
  const Matrix all = series.read(0, series.size(), 1);
  const Matrix marked = all.array().isNaN().select(-1, all);
  return {marked.data(), marked.data() + marked.size()};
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
    "Details,,Values,\nsite,date,x,y\nnorth,31 Jan 2020,1.5,-2\n5\" pipe,1 Feb 2020,0.25,4000\n",
    "| x | y |\n|---|---|\n| 1.5 | -2 |\n| 0.25 | 4000 |\n",
    "site,x,y\n93 North Road,1.5,-2\nMill Lane,0.25,4000\n",
    "x,y\n1.5,-2,\n#7.5,8\n0.25,4000,\n",
    "\xEF\xBB\xBF\"a,b\",x,y\nc,1.5,-2\nd,0.25,4000\n",
    "id,index,chain,draw,x,y\n7,0,0,0,1.5,-2\n3,1,0,1,0.25,4000\n",
    "x,y,.chain,.iteration,.draw,lprior\n1.5,-2,1,1,1,-0.5\n0.25,4000,1,2,2,-0.7\n",
    "x,y,weights,log_likelihood\n1.5,-2,1,-3\n0.25,4000,2,-4\n",
    "x,y,.log_weight,log_lik.1,log_lik.2\n1.5,-2,1,-3,-1\n0.25,4000,2,-4,-1\n",
    "x,y\n9,9\n# Adaptation terminated\n1.5,-2\nx,y\n8,8\n# Adaptation terminated\n0.25,4000\n",
    "# method = variational\nlp__,x,y\n# eta = 1\n0,9,9\n0,1.5,-2\n0,0.25,4000\n",
    "lp__,log_p__,log_g__,x,y\n0,0,0,9,9\n0,-1,-2,1.5,-2\n0,-3,-4,0.25,4000\n",
};

TEST(Table, ReadsOneTableHoweverItIsSaved) {
  for (const std::string& text : savings) {
    SCOPED_TRACE(text);
    EXPECT_EQ(error_of([&] {
                EXPECT_EQ(coordinates(text), (Names{"x", "y"}));
                EXPECT_CLOSE(roles_of(text).points().reshaped(), (Vector{{1.5, -2, 0.25, 4000}}),
                             0);
              }),
              "no error");
  }
}

TEST(Table, TellsAHeaderFromData) {
  EXPECT_EQ(roles_of("0,1\n2,3\n").points().size(), 4);
  EXPECT_EQ(roles_of(",0,1\n0,5.5,6\n1,7,8\n").points(), (Matrix{{5.5, 7}, {6, 8}}));
  EXPECT_EQ(roles_of("Run 3 of 4\n1 2\n3 4\n").points().size(), 4);
  EXPECT_EQ(roles_of("x\n1,5\n2\n2,25\n").points(), (Matrix{{1.5, 2, 2.25}}));
  EXPECT_EQ(roles_of("0\n3\n0\n", {.first_row = "header"}).points(), (Matrix{{3, 0}}));
  EXPECT_EQ(roles_of("1\n2\n").points(), (Matrix{{1, 2}}));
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
      {"x,y\n1,tensor(0.5)\n2,tensor(0.7)\n", "\"tensor(0.5)\" is not a number"},
      {"x,y\n1,5%\n2,6%\n", "\"5%\" is not a number"},
      {"x,y\n1.5,\"1,234\"\n",
       "line 2, column 2 (y): its comma may be a decimal mark or group thousands"},
      {"x;y\n1,5;1.234\n", "line 2, column 1 (x): its comma may be a decimal mark"},
      {"x,y\nm,s\n1,2\n", "line 2: \"m,s\" may be the header, and so may the line above"},
      {"# save_warmup = 1\nlp__,x\n1,2\n", "has saved its warm-up"},
      {"x,weight,log_weight\n1,2,3\n", "has weight, log_weight; --weight says which"},
      {"1,5\n2,05\n", "line 2: \"2,05\" may be one number with a decimal comma, or two"},
      {"0,1\n0.1234567,0.1234567\n0.2234567,0.1234567\n0.3234567,0.1234567\n",
       "the header that pandas writes"},
      {"x,y,z\n1,2\n3,4\n", "line 1: \"x,y,z\" names 3 columns, but the rows have 2"},
      {"x,x\n1,2\n", "has the column x twice"},
      {"name,x\na,1\nb,2\nTotal,3\n", "line 4, column 1 (name): this row is a total"},
      {"x\nabout 1.5\n2\n3\n", "line 2: \"about 1.5\" may be the header"},
      {"x\n1\nnot known\n3\n4\n", "line 3, column 1"},
      {"x,y\n", "has no column of numbers"},
      {"\n\n", "holds no rows"},
      {std::string("\xFF\xFEx\0", 4), "save it as CSV in UTF-8"},
      {std::string(2 << 20, '1'), "line 1: is longer than the limit of 1 MiB"}};
  for (const auto& [text, message] : cases) EXPECT_ERROR(roles_of(text).points(), message);
  EXPECT_ERROR(roles_of("x,weight\n1,0\n").weights(), "the total weight is zero");
  EXPECT_ERROR(roles_of("x,weight\n1,-1\n").weights(), "must be a weight of 0 or more, but is -1");
  EXPECT_ERROR(roles_of("x,loglik\n1,-Inf\n").loglik(), "is -inf in every row");
  EXPECT_ERROR(roles_of("x,y\n1,2\n", {.columns = {"z"}}), "has no column z; it has x, y");
}

TEST(Table, AColumnThatIsNotUsedMayHoldAnything) {
  EXPECT_EQ(roles_of("x,y\n1,2\n3,4O\n", {.columns = {"X"}}).points(), (Matrix{{1, 3}}));
  EXPECT_EQ(roles_of("1,2\n3,4\n", {.columns = {"2"}}).points(), (Matrix{{2, 4}}));
}

TEST(Table, MatchesColumnsByName) {
  const auto matched = [](const std::string& text) {
    Roles roles = roles_of(text);
    roles.match(roles_of("x,y\n0,0\n"));
    return roles.points();
  };
  EXPECT_EQ(matched("Y,x\n2,1\n"), (Vector{{1, 2}}));
  EXPECT_EQ(matched("# my draws\n1 2\n"), (Vector{{1, 2}}));
  EXPECT_ERROR(matched("x,z\n1,2\n"), "the columns have different names");
  EXPECT_ERROR(matched("1,2,3\n"), "the columns differ in number");
}

TEST(Table, EachDoubtNamesTheOptionThatSettlesIt) {
  struct Doubt {
    std::string text, option;
    Options settled;
    Index rows, columns;
  };
  const std::vector<Doubt> doubts{
      {"0,1\n0.5,0.25\n1.0,2.0\n", "--first-row header", {.first_row = "header"}, 2, 2},
      {"0\n0.5\n1.0\n", "--first-row data", {.first_row = "data"}, 3, 1},
      {with_rows("0,1\n", "{0}7,{0}3"), "--first-row", {.first_row = "header"}, 30, 2},
      {with_rows("site,1990,2000\n", "a,{0}.5,{0}.25"),
       "--first-row",
       {.first_row = "header"},
       30,
       2},
      {"name,x\na,1\n#2,2\nc,3\n", "--hash text", {.hash = "text"}, 3, 1},
      {"id,x\n1,5\n#2,6\n", "--hash comment", {.hash = "comment"}, 1, 1},
      {"name,x\n# b,2\nc,3\n", "--hash comment", {.hash = "comment"}, 1, 1},
      {"name,x\n#1,2\n#2,3\n", "--hash text", {.hash = "text"}, 2, 1},
      {"1,5\n2,05\n", "--decimal-comma", {.decimal_comma = true}, 2, 1},
      {"wind speed\n1,5\n2,5\n", "--delimiter ,", {.delimiter = ","}, 2, 2},
      {"x,y\n2,\"1,234\"\n", "--decimal-comma", {.decimal_comma = true}, 1, 2},
      {"x,w\n1,2\n", "--weight", {.weight = "w"}, 1, 1},
      {"x,w\n1,2\n", "--columns", {.columns = {"x,w"}}, 1, 2},
      {"X,a\n1,0.5\n2,0.7\n3,0.1\n", "--columns", {.columns = {"a"}}, 3, 1},
      {with_rows("obs,a\n", "{0},0.{0}"), "--columns", {.columns = {"a"}}, 30, 1},
      {with_rows("", "{0}.5 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8", 2), "--wide", {.wide = true}, 2, 17}};
  for (const auto& [text, option, settled, rows, columns] : doubts) {
    SCOPED_TRACE(text);
    EXPECT_ERROR(roles_of(text).points(), option);
    const Matrix points = roles_of(text, settled).points();
    EXPECT_EQ(std::pair(points.cols(), points.rows()), std::pair(rows, columns));
  }
}

TEST(Table, ANameAloneDoesNotTakeAwayACoordinate) {
  EXPECT_EQ(coordinates("index,x\n1.33,2\n1.5,3\n"), (Names{"index", "x"}));
  EXPECT_EQ(coordinates("draw\n3\n5\n"), Names{"draw"});
  EXPECT_EQ(coordinates("w1,weight2\n3,4\n"), (Names{"w1", "weight2"}));
  EXPECT_EQ(coordinates(with_rows("x,y\n", "{0},0.{0}")), (Names{"x", "y"}));
  EXPECT_EQ(coordinates("Na,K\n3,4\n"), (Names{"Na", "K"}));
}

TEST(Table, ReadsWeightsAndLikelihoodsUnderTheirUsualNames) {
  EXPECT_EQ(roles_of("x,Weights\n1,2\n1,6\n").weights(), (Vector{{2, 6}}));
  EXPECT_CLOSE(roles_of("x,log_weight\n1,-1001\n1,-1000\n1,-inf\n").weights(),
               (Vector{{std::exp(-1), 1, 0}}), 1e-15);
  EXPECT_EQ(roles_of("x,log_lik[1],log_lik[2]\n1,-1,-2\n").loglik(), scalar(-3));
  EXPECT_EQ(roles_of("x,loglik,log_lik.1,log_lik.2\n1,-3,-1,-2\n").loglik(), scalar(-3));
}

TEST(Table, ANameMayHoldACommaInItsBrackets) {
  for (const char* header : {"theta[1,2],b", "\"theta[1, 2]\",b", "theta.1.2,b"}) {
    EXPECT_EQ(roles_of(header + std::string("\n3,4\n"), {.columns = {"b,theta[1,2]"}}).points(),
              (Vector{{4, 3}}));
  }
}

TEST(Table, ADoubledQuoteInANameIsOneQuote) {
  const std::string text = R"("a ""b""","""c"", d")" + std::string("\n3,4\n");
  EXPECT_EQ(coordinates(text), (Names{R"(a "b")", R"("c", d)"}));
  EXPECT_EQ(coordinates("# " + text), coordinates(text));
  EXPECT_EQ(roles_of(text, {.columns = {R"("""c"", d",a "b")"}}).points(), (Vector{{4, 3}}));
}

TEST(Table, ASeriesKeepsItsGaps) {
  using Steps = std::vector<double>;
  EXPECT_EQ(steps("y\n1\nNA\n\"\"\nNaN\n2\n\n"), (Steps{1, -1, -1, -1, 2}));
  EXPECT_EQ(steps("NA\nNA\n2\n"), (Steps{-1, -1, 2}));
  EXPECT_EQ(steps("a,b\n1,\n,\n\n3,4\n"), (Steps{1, -1, -1, -1, 3, 4}));
  EXPECT_EQ(steps("a\tb\n\t2\n\t\n3\t4\n"), (Steps{-1, 2, -1, -1, 3, 4}));
  EXPECT_EQ(steps(",\n1,2\n"), (Steps{-1, -1, 1, 2}));
  EXPECT_EQ(steps("day,y\nMo,1\n,\nTu,\nWe,3\n,\n"), (Steps{1, -1, 3}));
  EXPECT_EQ(steps("day,y\nMo,\nTu,NA\nWe,3\nTh,\nFr,\n"), (Steps{-1, -1, 3, -1, -1}));
  EXPECT_EQ(steps("2024-01-01,\n2024-01-02,\n2024-01-03,5\n"), (Steps{-1, -1, 5}));
  EXPECT_EQ(steps("day,weight\n1,70.5\n2,71\n"), (Steps{70.5, 71}));
  const Steps late = steps(with_rows("date,y\n", "{}-01-01,", 1500) + "2000-01-01,5\n");
  EXPECT_EQ(std::pair(late.size(), late.back()), std::pair(std::size_t{1501}, 5.0));
  EXPECT_ERROR(steps("y\n1\n\n2\n"), "line 3: is blank, which may be a gap");
  EXPECT_ERROR(steps("y\n\n1\n2\n"), "line 2: is blank");
}

TEST(Table, ASeriesRunsForwards) {
  for (const auto& [a, b, c] : std::vector<std::array<const char*, 3>>{
           {"2023-12-31", "2024-01-01", "2024-01-02"},
           {"2024-01-01T09:30:00", "2024-01-01T10:00:00", "2024-01-01T10:00:01"},
           {"31/01/2024", "01/02/2024", "02/02/2024"},
           {"1/12/2024", "1/13/2024", "2/1/2024"},
           {"31.12.2023", "01.01.2024", "02.01.2024"},
           {"31 Jan 2024", "1 Feb 2024", "1 Apr 2024"},
           {"2023-12", "2024-01", "2024-02"},
           {"1/2/2024 11:00:00 AM", "1/2/2024 12:00:00 PM", "1/2/2024 1:00:00 PM"},
           {"2024-01-01 10:00:00.1", "2024-01-01 10:00:00.25", "2024-01-01 10:00:00.3"},
           {"2024-01-01 09:58", "2024-01-01 09:59", "2024-01-01 10:00"},
           {"1998", "1999", "2000"}}) {
    const auto series = [](auto... dates) {
      return fmt::format("time,y\n{},1\n{},2\n{},3\n", dates...);
    };
    SCOPED_TRACE(a);
    EXPECT_EQ(steps(series(a, b, c)).size(), 3);
    EXPECT_ERROR(steps(series(c, b, a)), "time goes backwards");
    EXPECT_ERROR(steps(series(a, c, b)), "line 4, column 1 (time): time goes backwards");
    EXPECT_ERROR(steps(series(a, b, b)), "line 4, column 1 (time): time stands still");
    EXPECT_EQ(steps(series(c, b, a), {.keep_order = true}).size(), 3);
  }
  EXPECT_EQ(steps("year,month,y\n2023,11,1\n2023,12,2\n2024,1,3\n").size(), 3);
  EXPECT_ERROR(steps("date,y\n2024-01-01,1\nSource: a survey,\n"),
               "line 3, column 1 (date): is no date");
}

TEST(Table, ReadsANpyHeaderAsNumpyDoes) {
  for (const std::string header :
       {"{'descr': '|i1', 'shape': (2, 2), 'fortran_order': True}",
        R"({"fortran_order" : True, "shape":(2L,2L,), "descr":"<u1"})"}) {
    const std::string file = std::string("\x93NUMPY\x01\x00", 8) +
                             static_cast<char>(header.size()) + '\0' + header + "\1\2\3\4";
    EXPECT_EQ(roles_of(file).points(), (Matrix{{1, 2}, {3, 4}}));
    EXPECT_ERROR(roles_of(file + "\5"), "goes on after its array");
    EXPECT_ERROR(roles_of(file.substr(0, file.size() - 1)), "ends before its data do");
  }
}

TEST(Spool, KeepsWhatDoesNotFitInMemory) {
  constexpr Index size = 3'000'000;
  const Vector numbers = Vector::LinSpaced(size, 0, size - 1);
  Spool spool;
  for (int k = 0; k < 3; ++k) spool.append({numbers.data(), size});
  EXPECT_EQ(spool.read(2 * size - 1, 2, 1), (Vector{{size - 1, 0}}));
  spool.truncate(size + 5);
  spool.append({{-1.0}});
  EXPECT_EQ(spool.read(spool.size() - 3, 3, 1), (Vector{{3, 4, -1}}));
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
