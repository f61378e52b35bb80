#include <gtest/gtest.h>

#include "shelf.h"

class Stocked : public testing::Test {
 protected:
  Shelf shelf;
};

TEST_F(Stocked, StartsEmpty) { EXPECT_EQ(shelf.Weight(), 0); }

TEST_F(Stocked, WhatIsAbsentWeighsNothing) {
  shelf.Put("rice", 500);
  EXPECT_EQ(shelf.WeightOf("rice"), 500);
  EXPECT_EQ(shelf.WeightOf("salt"), 0);
}

class Pairs : public testing::TestWithParam<int> {};

TEST_P(Pairs, FillHalfAsManyShelves) {
  EXPECT_GT(GetParam(), 0);
  EXPECT_EQ(ShelvesFor(GetParam(), 2), (GetParam() + 1) / 2);
}

INSTANTIATE_TEST_SUITE_P(Counts, Pairs, testing::Values(11, 20, 25));
