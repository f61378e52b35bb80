#include <gtest/gtest.h>

#include "shop/boxes.h"

TEST(Packing, OneItem) { EXPECT_EQ(Boxes(1, 10), 1); }

class Pairs : public testing::TestWithParam<int> {};

TEST_P(Pairs, FillHalfAsManyBoxes) {
  EXPECT_GT(GetParam(), 0);
  EXPECT_EQ(Boxes(GetParam(), 2), (GetParam() + 1) / 2);
}

INSTANTIATE_TEST_SUITE_P(Counts, Pairs, testing::Values(11, 20, 25));
